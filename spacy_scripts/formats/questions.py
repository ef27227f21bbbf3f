"""Questions and predictions as JSON lines."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..annotations.labels import DISCOURSE_RELATIONS, Relation
from ..atomic import write_atomic
from ..errors import InputError
from ..reasoning.sentences import Sentence, Statement, is_sentence, read_sentence
from ..scoring.answers import THRESHOLD_TASK, Answer, mark
from ..scoring.questions import (
    ChoiceQuestion,
    OrderQuestion,
    Question,
    RatingQuestion,
    SequenceQuestion,
    SimilarityQuestion,
    TripletQuestion,
)
from .stories import read_event
from .text import read_jsonl

FORMAT_VERSION = 1


def write_questions(path: Path, questions: Iterable[Question]) -> None:
    """Write a question on each line."""
    _write_lines(path, ({k: _plain(v) for k, v in vars(q).items()} for q in questions))


def write_predictions(path: Path, answers: Mapping[str, Sequence[Answer]]) -> None:
    """Write a line for each answer of each named system."""
    _write_lines(
        path,
        (
            {
                "system": system,
                "task": answer.question.task,
                "id": answer.question.id,
                "measure": answer.measure,
                "prediction": answer.prediction,
                "credit": answer.credit,
            }
            for system, found in answers.items()
            for answer in found
        ),
    )


def read_questions(path: Path) -> list[Question]:
    """A file's questions. The fields of each line tell its kind."""
    questions = list(_read(path))
    if not questions:
        raise InputError(f"{path}: the file has no questions.")
    return questions


def read_predictions(path: Path, questions: Sequence[Question]) -> dict[str, list[Answer]]:
    """Each system's predictions in a file, marked anew. It must answer every question."""
    asked = {(q.task, q.id): q for q in questions if q.task != THRESHOLD_TASK}
    answers: dict[str, dict[tuple[str, str, str], Answer]] = {}
    for number, record in read_jsonl(path):
        try:
            key = str(record["task"]), str(record["id"])
            if key not in asked:
                raise ValueError(f"there is no question '{key[1]}' of the task '{key[0]}'")
            found = mark(asked[key], record["prediction"], record.get("measure"))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"{path}, line {number}: not a prediction ({cause}).") from error
        own = answers.setdefault(str(record.get("system", path.stem)), {})
        own |= {(*key, answer.measure): answer for answer in found}
    for system, own in (answers or {path.stem: {}}).items():
        if missing := asked.keys() - {key[:2] for key in own}:
            task, id_ = min(missing)
            raise InputError(
                f"{path}: '{system}' leaves {len(missing):,} of the {len(asked):,} questions "
                f"unanswered, such as '{id_}' of the task '{task}'."
            )
    return {system: list(own.values()) for system, own in answers.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, Sentence):
        return value.text
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _write_lines(path: Path, records: Iterable[dict[str, Any]]) -> None:
    lines = (json.dumps({"version": FORMAT_VERSION, **record}) + "\n" for record in records)
    write_atomic(path, "".join(lines))


def _read(path: Path) -> Iterator[Question]:
    for number, record in read_jsonl(path):
        try:
            yield _question(record, str(number))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"{path}, line {number}: not a question ({cause}).") from error


def _question(record: dict[str, Any], default_id: str) -> Question:
    record = {key: value for key, value in record.items() if value is not None}
    if record.get("version", FORMAT_VERSION) > FORMAT_VERSION:
        raise ValueError(f"format {record['version']} is newer than this spacy-scripts")

    def names(task: str) -> dict[str, Any]:
        defaults = {"task": task, "id": default_id, "source": "", "work": ""}
        return {key: str(record.get(key, default)) for key, default in defaults.items()}

    if "candidates" in record:
        candidates, groups = _events(record["candidates"]), record.get("groups", ())
        numbered = all(type(g) is int for g in groups) and {*groups} == {*range(len({*groups}))}
        if groups and not (numbered and len(groups) == len(candidates)):
            raise ValueError("`groups` must number each candidate's choice, from 0")
        return ChoiceQuestion(
            **names("choice"),
            context=_events(record["context"]),
            candidates=candidates,
            answer=_index(record["answer"], len({*groups} or candidates)),
            relation=Relation(record.get("relation", Relation.COREF_NEXT)),
            groups=tuple(groups),
        )
    if "choices" in record:
        choices = [_events(step) for step in record["choices"]]
        if not 1 < len(choices) == len(record["answers"]):
            raise ValueError("there must be two steps or more, each with one answer")
        return SequenceQuestion(
            **names("sequence"),
            start=_event(record["start"]),
            choices=choices,
            answers=[_index(i, len(s)) for i, s in zip(record["answers"], choices, strict=True)],
        )
    if "head" in record:
        relation, true = Relation(record["relation"]), record.get("true", True)
        if relation not in DISCOURSE_RELATIONS or not isinstance(true, bool):
            raise ValueError("a triplet needs a discourse relation, and true or false in `true`")
        head, tail = _event(record["head"]), _event(record["tail"])
        return TripletQuestion(
            **names("triplet"), head=head, tail=tail, relation=relation, true=true
        )
    if "similar" in record:
        (a, b), (c, d) = _events(record["similar"]), _events(record["dissimilar"])
        return SimilarityQuestion(**names("similarity"), similar=(a, b), dissimilar=(c, d))
    if "before" in record:
        before, after = _event(record["before"]), _event(record["after"])
        relation = Relation(record.get("relation", Relation.COREF_NEXT))
        return OrderQuestion(**names("order"), before=before, after=after, relation=relation)
    if "pair" in record:
        a, b = _events(record["pair"])
        return RatingQuestion(**names("rating"), pair=(a, b), rating=float(record["rating"]))
    raise ValueError("it has none of `candidates`, `choices`, `head`, `similar`, `before`, `pair`")


def _event(value: Any) -> Statement:
    return (
        read_sentence(value) if isinstance(value, str) and is_sentence(value) else read_event(value)
    )


def _events(values: Any) -> list[Statement]:
    if not isinstance(values, list) or not values:
        raise ValueError(f"expected a list of events, not {json.dumps(values)}")
    return [_event(value) for value in values]


def _index(value: Any, count: int) -> int:
    if type(value) is not int or not 0 <= value < count:
        raise ValueError(f"an answer must be from 0 to {count - 1}, not {json.dumps(value)}")
    return value

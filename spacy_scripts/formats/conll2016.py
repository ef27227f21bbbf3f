"""Read and write the JSON of the CoNLL-2015 and 2016 tasks on shallow discourse parsing."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, Token

from ..annotations.discourse import get_discourse_relations
from ..decoding import read_text
from ..errors import InputError
from ..linguistics.discourse.senses import conll_sense
from .relations import (
    Characters,
    LabelledRelation,
    LabelledText,
    check_offsets,
    find_beside,
    join_tokens,
)
from .text import read_jsonl

_PARTS = ("Arg1", "Arg2", "Connective")


class TaskText(NamedTuple):
    """A text and, if the task gives them, the offsets of the task's own tokens."""

    id: str
    text: str
    tokens: Characters | None


class GivenRelation(NamedTuple):
    """A relation that lacks only its sense, and what its line of output copies from its own."""

    relation: LabelledRelation
    row: dict[str, Any]


def read_task_texts(folder: Path) -> list[TaskText]:
    """The files of `folder/raw` or else of `folder`, with their tokens in `parses.json`."""
    raw, parses = folder / "raw" if (folder / "raw").is_dir() else folder, folder / "parses.json"
    files = sorted(f for f in raw.glob("[!.]*") if f.is_file() and f.suffix != ".json")
    if not files:
        raise InputError(f"{folder}: expected a folder with a text in each file, or in raw/.")
    try:
        tokens = {
            id_: [
                (int(word[1]["CharacterOffsetBegin"]), int(word[1]["CharacterOffsetEnd"]))
                for sentence in parse["sentences"]
                for word in sentence["words"]
            ]
            for id_, parse in json.loads(read_text(parses) if parses.exists() else "{}").items()
        }
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError(f"{parses}: expected CoNLL-2016 parses, with offsets for words.") from None
    return [TaskText(file.name, read_text(file), tokens.get(file.name)) for file in files]


def relation_rows(doc: Doc, source: TaskText, task_senses: bool) -> Iterator[dict[str, Any]]:
    """A Doc's relations as system output, with the spans and texts that gold files have too.

    A `TokenList` counts the task's tokens or, without those, the Doc's. With `task_senses`,
    senses of the PDTB 3 become the nearest that the task's scorer accepts.
    """
    own = [(token.idx, token.idx + len(token)) for token in doc]
    offsets = source.tokens or own
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]

    def part(tokens: Sequence[Token]) -> dict[str, Any]:
        spans = join_tokens((token.i for token in _trimmed(tokens)), own)
        found = (i for a, b in spans for i in range(bisect_right(ends, a), bisect_left(starts, b)))
        return {
            "TokenList": list(dict.fromkeys(found)),
            "CharacterSpanList": spans,
            "RawText": " ".join(source.text[start:end] for start, end in spans),
        }

    for relation in get_discourse_relations(doc):
        yield {
            "DocID": source.id,
            **_labels(relation.kind, relation.sense, task_senses),
            "Arg1": part(relation.arg1_tokens),
            "Arg2": part(relation.arg2_tokens),
            "Connective": part(relation.connective),
        }


def read_given_relations(folder: Path, texts: Sequence[TaskText]) -> dict[str, list[GivenRelation]]:
    """The relations of the sense-only track, by document. Any senses in the file are ignored."""
    names = [folder / "relations-no-senses.json", folder / "relations.json"]
    path, known = find_beside(folder, names, "relations"), {text.id: text.text for text in texts}
    given: dict[str, list[GivenRelation]] = {}
    for number, row in read_jsonl(path):
        where = f"{path}, line {number}"
        id_, relation = _read_relation({**row, "Type": "", "Sense": []}, where)
        if id_ not in known:
            raise InputError(f"{where}: there is no text {id_!r} in {folder}.")
        check_offsets(relation, known[id_], where)
        try:
            copied = {"ID": row["ID"], "DocID": id_} | {
                part: row[part] | {"TokenList": [token[2] for token in row[part]["TokenList"]]}
                for part in _PARTS
            }
        except (LookupError, TypeError):
            raise InputError(f"{where}: expected an ID, and five numbers for each token.") from None
        if not all(any(known[id_][a:b].strip() for a, b in spans) for spans in relation[2:4]):
            raise InputError(f"{where}: an argument has no words.")
        given.setdefault(id_, []).append(GivenRelation(relation, copied))
    return given


def sense_row(given: GivenRelation, sense: str, task_senses: bool) -> dict[str, Any]:
    """The output for a relation of the sense-only track."""
    kind = "explicit" if given.relation.connective else "implicit"
    return given.row | _labels(kind, sense, task_senses)


def _labels(kind: str, sense: str, task_senses: bool) -> dict[str, Any]:
    return {
        "Type": "EntRel" if sense == "EntRel" else kind.title(),
        "Sense": [conll_sense(sense) if task_senses else sense],
    }


def _trimmed(tokens: Sequence[Token]) -> Sequence[Token]:
    """The task's arguments have no punctuation at their edges, but for a closing bracket."""
    words = [n for n, t in enumerate(tokens) if not (t.is_space or t.is_punct) or t.text == "%"]
    if not words:
        return tokens
    start, end = words[0], words[-1] + 1
    texts = [token.text for token in tokens[start : end + 1]]
    closes = end < len(tokens) and texts[-1] == ")" and "(" in texts
    return tokens[start : end + closes]


def read_conll2016(path: Path) -> Iterator[LabelledText]:
    """Yield the documents of a gold `relations.json`. Their texts are `raw/<DocID>`."""
    documents: dict[str, LabelledText] = {}
    for number, row in read_jsonl(path):
        where = f"{path}, line {number}"
        id_, relation = _read_relation(row, where)
        if id_ not in documents:
            raw = find_beside(path, [path.parent / "raw" / Path(id_).name], "text")
            documents[id_] = LabelledText(id_, read_text(raw))
        documents[id_].relations.append(check_offsets(relation, documents[id_].text, where))
    yield from documents.values()


def _read_relation(row: Mapping[str, Any], where: str) -> tuple[str, LabelledRelation]:
    match row:
        case {"DocID": str(id_), "Type": str(type_), "Sense": [*senses]}:
            parts = (_read_spans(row, part, where) for part in _PARTS)
            arg1, arg2, connective = parts
            inserted = str(row["Connective"].get("RawText") or "") if type_ == "Implicit" else ""
            labels = tuple(map(str, senses))
            return id_, LabelledRelation(type_, labels, arg1, arg2, connective, inserted)
    raise InputError(f"{where}: expected a CoNLL-2016 relation: DocID, Type and a list of Sense.")


def _read_spans(row: Mapping[str, Any], part: str, where: str) -> Characters:
    try:
        return sorted((int(start), int(end)) for start, end in row[part]["CharacterSpanList"])
    except (KeyError, TypeError, ValueError):
        raise InputError(
            f"{where}: expected {part} with a CharacterSpanList of [start, end] pairs."
        ) from None

"""Questions from e-CARE, proScript, InScript and KS2014."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.language import Language

from ..annotations.events import get_events
from ..annotations.labels import Relation
from ..annotations.story import Story
from ..corpus.gold.answers import Row
from ..data import FAST
from ..errors import InputError
from ..formats.text import read_jsonl
from ..pipeline.event_extractor import EventExtractor
from ..reasoning.english.conjugation import base_of, past
from ..reasoning.english.realisation import as_sentence
from ..reasoning.sentences import read_sentences
from ..scoring.cloze import CONTEXT, Distractors
from ..scoring.questions import ChoiceQuestion, OrderQuestion, Question, RatingQuestion

_QUESTIONS_PER_ROW = 6


def written_questions(
    folder: Path, names: Sequence[str], nlp: Language, size: int, seed: int = 0
) -> Iterator[Question]:
    """The questions of each named set: a seeded sample of about `size`, if it has more."""
    sets = {
        "ecare": ("dev", _ecare, 1),
        "proscript": ("dev", _proscript, _QUESTIONS_PER_ROW),
        "inscript": ("eval", _inscript, _QUESTIONS_PER_ROW),
        "ks2014": ("test", _ks2014, 1),
    }
    if unknown := set(names) - set(sets):
        raise InputError(f"Unknown set '{min(unknown)}'. Use some of: {', '.join(sets)}.")
    for name in names:
        split, make, per_row = sets[name]
        file, rng = folder / name / f"{split}.jsonl.xz", random.Random(seed)
        rows = {str(number): row for number, row in read_jsonl(file)}
        chosen = rng.sample(list(rows), min(-(-size // per_row), len(rows)))
        try:
            yield from make({key: rows[key] for key in sorted(chosen, key=int)}, nlp, rng)
        except (KeyError, IndexError, TypeError) as error:
            raise InputError(f"{file}: not a file of {name} ({error!r}).") from error


def _ecare(rows: dict[str, Row], nlp: Language, rng: random.Random) -> Iterator[Question]:
    """Which of two sentences is the cause, or the effect? (Du et al. 2022)"""
    sentences = read_sentences(
        (t for r in rows.values() for t in (r["premise"], *r["choices"])), nlp
    )
    for row in rows.values():
        yield ChoiceQuestion(
            task="ecare",
            id=row["id"],
            source="pair in train" if row.get("pair_in_train") else "new pair",
            context=[next(sentences)],
            candidates=[next(sentences) for _ in row["choices"]],
            answer=row["answer_index"],
            relation=Relation.REASON if row["ask_for"] == "cause" else Relation.RESULT,
        )


def _proscript(rows: dict[str, Row], nlp: Language, rng: random.Random) -> Iterator[Question]:
    """Which of two neighbouring steps comes first? "Open the door" is "I opened the door"."""
    for key, row in rows.items():
        words = (step.lower().partition(" ") for step in row["steps"])
        told = (f"I {past(base_of(verb) or verb)} {rest}".strip() for verb, _, rest in words)
        steps = list(read_sentences(map(as_sentence, told), nlp))
        for a, b in row["before_after_edges"]:
            yield OrderQuestion(
                task="proscript", id=f"{key}:{a}-{b}", work=key, before=steps[a], after=steps[b]
            )


def _inscript(rows: dict[str, Row], nlp: Language, rng: random.Random) -> Iterator[Question]:
    """Which is a story's next script event? The distractors are those of other scenarios."""
    extractor, stories = EventExtractor(weights=FAST), []
    for (key, row), doc in zip(
        rows.items(), nlp.pipe(r["text"] for r in rows.values()), strict=True
    ):
        starts = {event["start"] for event in row["events"] if event["is_script_event"]}
        events = [e.as_tuple() for e in get_events(extractor(doc)) if e.trigger.idx in starts]
        stories.append(Story(events, id=key, work=row["scenario"]))
    distractors = Distractors((story, story.events) for story in stories)
    for story in filter(distractors.available, stories):
        places = range(1, len(story.events))
        for place in rng.sample(places, min(_QUESTIONS_PER_ROW, len(places))):
            candidates, answer = distractors.around(story.events[place], story, rng)
            yield ChoiceQuestion(
                task="inscript",
                id=f"{story.id}:{place}",
                work=story.id,
                context=story.events[max(place - CONTEXT, 0) : place],
                candidates=candidates,
                answer=answer,
            )


def _ks2014(rows: dict[str, Row], nlp: Language, rng: random.Random) -> Iterator[Question]:
    """How alike are two events? (Kartsaklis and Sadrzadeh 2014)"""
    for key, row in rows.items():
        a, b = ((e["verb"], e["subject"], e["object"]) for e in (row["event1"], row["event2"]))
        yield RatingQuestion(task="ks2014", id=key, pair=(a, b), rating=row["similarity"])

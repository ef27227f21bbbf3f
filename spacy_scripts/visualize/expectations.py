"""Choose the events of a page that get predictions, and ask the model about them."""

from collections.abc import Sequence
from functools import cache

from tqdm import tqdm

from ..annotations.labels import Relation
from ..reasoning.english.realisation import realise
from ..reasoning.script_model import ScriptModel, load
from ..reasoning.sentences import Sentence
from .content import Json

LIKELY = 0.5
"""Like its arrows, the page's predictions are more likely right than wrong."""

_RELATIONS = (Relation.REASON, Relation.RESULT, Relation.COREF_NEXT)
_EVENTS_AT_ONCE = 128
# By default so few events are asked about that this takes a small part of annotation's time.
_LEAST_EVENTS = 30
_CHARACTERS_AN_EVENT = 1700
_bundled = cache(load)


def add_expectations(
    documents: Sequence[Json], model: ScriptModel | None, most: int | None, progress: bool
) -> None:
    """Give events `expected`: for each relation, sentences with their confidences."""
    events = _key_events(documents) if most is None else _characters_first(documents)[:most]
    hidden = None if progress and len(events) > _EVENTS_AT_ONCE else True
    with tqdm(total=len(events), desc="Predicting", leave=False, disable=hidden) as bar:
        for start in range(0, len(events), _EVENTS_AT_ONCE):
            batch = events[start : start + _EVENTS_AT_ONCE]
            _predict(batch, model or _bundled())
            bar.update(len(batch))


def _key_events(documents: Sequence[Json]) -> list[Json]:
    """The weightiest event of each stretch of text, and then the weightiest of the rest."""
    best: dict[tuple[int, int], Json] = {}
    events = [(n, event) for n, document in enumerate(documents) for event in document["events"]]
    events.sort(key=lambda item: -item[1]["weight"])
    for number, event in events:
        if event["weight"]:
            best.setdefault((number, event["trigger"][0] // _CHARACTERS_AN_EVENT), event)
    length = sum(len(document["text"]) for document in documents)
    ranked = {id(event): event for event in (*best.values(), *(event for _, event in events))}
    return list(ranked.values())[: max(_LEAST_EVENTS, length // _CHARACTERS_AN_EVENT)]


def _characters_first(documents: Sequence[Json]) -> list[Json]:
    found = []
    for document in documents:
        events = document["events"]
        theirs = [i for character in document["characters"] for i in character["events"]]
        found += [events[i] for i in dict.fromkeys([*theirs, *range(len(events))])]
    return found


def _predict(events: Sequence[Json], model: ScriptModel) -> None:
    stories = [[_statement(*event["words"])] for event in events]
    answers = model.predict_many(stories, _RELATIONS, k=3, min_confidence=LIKELY)
    for event, found in zip(events, answers, strict=True):
        event["expected"] = [
            [(p.sentence, p.confidence and round(p.confidence, 2)) for p in predictions]
            for predictions in found.values()
        ]


def _statement(subject: str | None, predicate: str, object_: str | None) -> Sentence:
    """An event as a sentence, which keeps the letter case of its names."""
    event = predicate, subject and subject.lower(), object_ and object_.lower()
    return Sentence(realise((predicate, subject, object_)), [event])

"""Causes: how they are stored, and their views."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from .records import DiscourseRecord
from .store import Layer, Stored


class Status(StrEnum):
    """How firmly a text holds that one thing caused another."""

    STATED = "stated"
    SUSPECTED = "suspected"
    DENIED = "denied"


class CauseRecord(NamedTuple):
    """A cause, its effect, its cue and who says so, each as `(start, end)`.

    The first release stored only the first three, so the rest have defaults.
    """

    cause: tuple[int, int]
    effect: tuple[int, int]
    cue: tuple[int, int]
    status: str = Status.STATED
    source: tuple[int, int] | None = None
    score: float = 1.0


@dataclass(frozen=True)
class Cause:
    """A cause, its effect, and the words that link them.

    `cue` is an empty span where the link is only implied. `source` is who says so, if it
    is not the writer and the text tells. `score` is the probability of the link.
    """

    cause: Span
    effect: Span
    cue: Span
    status: str = Status.STATED.value
    source: Span | None = None
    score: float = 1.0


def get_causes(doc: Doc) -> list[Cause]:
    """`doc._.causes`: the stated and the suspected ones, in the order of their cues."""
    return [_view(doc, row) for row in cause_records(doc) if row.status != Status.DENIED]


def get_denied_causes(doc: Doc) -> list[Cause]:
    """`doc._.denied_causes`: those that the text rules out."""
    return [_view(doc, row) for row in cause_records(doc) if row.status == Status.DENIED]


def cause_records(doc: Doc) -> list[CauseRecord]:
    """Causes of every status. An implicit relation's row may end with the one it implies."""
    rows: list[Any] = list(explicit_cause_records(doc))
    if Layer.IMPLICIT.key in doc.user_data:
        width = len(DiscourseRecord._fields)
        rows += [cause for row in Stored(doc, Layer.IMPLICIT).data for cause in row[width:]]
    return sorted((CauseRecord(*row) for row in rows), key=lambda record: tuple(record.cue))


def explicit_cause_records(doc: Doc) -> list[CauseRecord]:
    """Those that `discourse_annotator` found."""
    _, rows = Stored(doc, Layer.EXPLICIT).data
    return [CauseRecord(*row) for row in rows]


def _view(doc: Doc, record: CauseRecord) -> Cause:
    cause, effect, cue = (doc[start:end] for start, end in record[:3])
    source = None if record.source is None else doc[record.source[0] : record.source[1]]
    return Cause(cause, effect, cue, str(record.status), source, record.score)

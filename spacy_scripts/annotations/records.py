"""What the linguistic steps find, as plain data. Every position is a token index."""

from collections.abc import Sequence
from typing import NamedTuple

EventTuple = tuple[str, str | None, str | None]
"""An event as the models see it: predicate, subject, object."""

Ranges = Sequence[tuple[int, int]]
"""Tokens that may have gaps: `(start, end)` pairs in text order, `end` excluded."""


class Phrase(NamedTuple):
    """The tokens `start:end`, and the one that heads them."""

    start: int
    end: int
    head: int


class EntityRecord(NamedTuple):
    """The mentions of one entity in text order; `main` indexes the most specific."""

    mentions: Sequence[Phrase]
    main: int


class CharacterRecord(NamedTuple):
    """An entity that is a character, with its other names."""

    entity: int
    aliases: Sequence[str]
    pronouns: Sequence[str]


class QuoteRecord(NamedTuple):
    """A turn of speech. `speaker` and `addressee` are entities; `source` mentions the speaker."""

    pieces: Ranges
    speaker: int | None
    addressee: int | None
    cue: int | None
    score: float
    source: Phrase | None


class CastRecord(NamedTuple):
    """Who is who. `names` has each entity's name, or `None` if it goes by its main mention."""

    names: Sequence[str | None]
    characters: Sequence[CharacterRecord]
    quotes: Sequence[QuoteRecord]


class ArgumentRecord(NamedTuple):
    """A participant of an event.

    `entity` is the id of the chain that it mentions. `members` are the chains of its
    conjuncts, as in "Noor and Felix".
    """

    role: str
    phrase: Phrase
    entity: int | None = None
    members: Sequence[int] = ()


class EventRecord(NamedTuple):
    """One event.

    `clause` is the token that heads its clause: "was" in "she was hungry", whose
    `trigger` is "hungry". `subject` and `object` index `arguments`.
    """

    predicate: str
    trigger: int
    clause: int
    arguments: Sequence[ArgumentRecord]
    subject: int | None
    object: int | None
    negated: bool
    modality: str
    source: Phrase | None


class DiscourseRecord(NamedTuple):
    """A discourse relation; `arg1_head` and `arg2_head` head its arguments' clauses."""

    arg1: Ranges
    arg2: Ranges
    arg1_head: int
    arg2_head: int
    connective: Sequence[int]
    sense: str
    score: float


def normalise_event(value: object) -> EventTuple | None:
    """A user's triple as `Event.as_tuple` would spell it, or `None` if it is no event."""
    match value:
        case (str(predicate), str() | None as subject, str() | None as object_) if (
            predicate.strip()
        ):
            return "_".join(predicate.lower().split()), _tidy(subject), _tidy(object_)
    return None


def spell_event(event: EventTuple) -> str:
    """As in "(die, john, -)"."""
    return f"({', '.join(part or '-' for part in event)})"


def _tidy(argument: str | None) -> str | None:
    return " ".join((argument or "").lower().split()) or None

"""Views of the event layer."""

import builtins
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, Token

from .entities import EntityChain, span_text
from .labels import Modality
from .records import ArgumentRecord, EventRecord, EventTuple
from .store import Layer, Stored

PERSONAL_PRONOUNS = frozenset(
    "i me myself you yourself yourselves thou thee thyself ye he him himself she her "
    "herself we us ourselves they them themselves".split()
)
_PRONOUNS = PERSONAL_PRONOUNS | {"it", "itself"}


@dataclass(frozen=True)
class Argument:
    """A participant of an event: its `role`, its words, and the entity that it mentions."""

    role: str
    span: Span
    entity: EntityChain | None


class Event:
    """Who did what to whom. `i` is the event's index in `doc._.events`."""

    __slots__ = ("_record", "_stored", "i")

    def __init__(self, stored: Stored, i: int) -> None:
        self.i = i
        self._stored = stored
        self._record = EventRecord(*stored.data[i])

    @property
    def predicate(self) -> str:
        """The lemmas that say what happened, as in `not_go_into`."""
        return self._record.predicate

    @property
    def trigger(self) -> Token:
        """The verb, or the adjective of a state."""
        return self._stored.token(self._record.trigger)

    @property
    def subject(self) -> Span | None:
        """Who did it. In a passive clause this is the agent."""
        return self._span(self._record.subject)

    @property
    def object(self) -> Span | None:
        """To whom or what. In a passive clause this is the grammatical subject."""
        return self._span(self._record.object)

    @property
    def negated(self) -> bool:
        """Whether the text says that it did not happen."""
        return self._record.negated

    @property
    def modality(self) -> Modality:
        """Whether the event is asserted, generic, hypothetical, questioned or reported."""
        return Modality(self._record.modality)

    @property
    def source(self) -> Span | None:
        """Who says so, if it is not the writer and the text tells."""
        source = self._record.source
        return None if source is None else self._stored.span(source[0], source[1])

    @property
    def arguments(self) -> list[Argument]:
        """Every participant, the subject and the object among them."""
        return [
            Argument(role, self._stored.span(start, end), self._entity(entity))
            for role, (start, end, _), entity, _members in self._record.arguments
        ]

    @property
    def vector(self) -> NDArray[np.float32]:
        """The event's embedding."""
        return np.array(self._stored.related(Layer.VECTORS)[self.i], dtype=np.float32)

    def as_tuple(self) -> EventTuple:
        """`(predicate, subject, object)` in lower case, with `None` for no argument."""
        return self.predicate, _lower(self.subject), _lower(self.object)

    def resolved(self) -> EventTuple:
        """`as_tuple()`, with each pronoun replaced by the name of its chain."""
        record = self._record
        return self.predicate, self._resolve(record.subject), self._resolve(record.object)

    def similarity(self, other: "Event") -> float:
        """The cosine of the two events' vectors."""
        ours, theirs = self.vector, other.vector
        norm = np.linalg.norm(ours) * np.linalg.norm(theirs)
        return float(np.clip(ours @ theirs / norm, -1, 1)) if norm else 0.0

    def _span(self, index: int | None) -> Span | None:
        if index is None:
            return None
        start, end, _ = self._record.arguments[index][1]
        return self._stored.span(start, end)

    def _entity(self, id: int | None) -> EntityChain | None:
        if id is None:
            return None
        return EntityChain(self._stored, id, self._stored.related(Layer.ENTITIES)[id])

    def _resolve(self, index: int | None) -> str | None:
        text = _lower(self._span(index))
        if index is None or text not in _PRONOUNS:
            return text
        entity = self._entity(self._record.arguments[index][2])
        if entity is None:
            return text
        is_nameless = entity.main.root.pos_ == "PRON" and entity.name == span_text(entity.main)
        return text if is_nameless else entity.name.lower()

    def __eq__(self, other: builtins.object) -> bool:
        return (
            isinstance(other, Event) and self._stored.doc is other._stored.doc and self.i == other.i
        )

    def __hash__(self) -> int:
        return self.i

    def __repr__(self) -> str:
        return f"Event{self.as_tuple()}"


@dataclass(frozen=True)
class EventChain:
    """The events of one protagonist, with its slot in each: "subject" or "object"."""

    protagonist: EntityChain
    events: list[Event]
    roles: list[str]


def get_events(doc: Doc) -> list[Event]:
    """`doc._.events`"""
    stored = Stored(doc, Layer.EVENTS)
    return [Event(stored, i) for i in range(len(stored.data))]


def get_span_events(span: Span) -> list[Event]:
    """`span._.events`: the events whose trigger is in the span."""
    stored = Stored(span.doc, Layer.EVENTS, within=span)
    first, last = (
        bisect_left(stored.data, edge, key=lambda row: row[1]) for edge in (span.start, span.end)
    )
    return [Event(stored, i) for i in range(first, last)]


def get_event_chains(doc: Doc) -> list[EventChain]:
    """`doc._.event_chains`: one for each entity that is in two events or more."""
    stored = Stored(doc, Layer.EVENTS)
    entities = stored.related(Layer.ENTITIES)
    roles: dict[int, dict[int, str]] = defaultdict(dict)
    for i, record in enumerate(map(EventRecord._make, stored.data)):
        for role, index in (("subject", record.subject), ("object", record.object)):
            if index is not None:
                argument = ArgumentRecord(*record.arguments[index])
                for entity in (argument.entity, *argument.members):
                    if entity is not None:
                        roles[entity].setdefault(i, role)
    return [
        EventChain(
            EntityChain(stored, entity, entities[entity]),
            [Event(stored, i) for i in role_in],
            list(role_in.values()),
        )
        for entity, role_in in roles.items()
        if len(role_in) > 1
    ]


def get_event_vectors(doc: Doc) -> NDArray[np.float32]:
    """`doc._.event_vectors`"""
    return np.array(Stored(doc, Layer.VECTORS).data, dtype=np.float32)


def event_records(doc: Doc) -> list[EventRecord]:
    """The event layer as records, whose nested records are bare tuples."""
    return [EventRecord(*row) for row in Stored(doc, Layer.EVENTS).data]


def _lower(span: Span | None) -> str | None:
    return None if span is None else span_text(span).lower()

"""Views of the incident layer."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .causes import Cause, get_causes
from .dates import normalise, written_on
from .entities import EntityChain
from .events import Argument, Event
from .records import Phrase
from .store import Layer, Stored

_MAX_DEPTH = 4  # how far below the head of a cause or an effect its incident may be told


class MentionRecord(NamedTuple):
    """The word that tells of an incident, its lemma, and its event if it is a verb."""

    trigger: int
    lemma: str
    event: int | None


class ParticipantRecord(NamedTuple):
    """A participant, with its entity and the number that it carries."""

    role: str
    phrase: Phrase
    entity: int | None
    number: int | None


class TimeRecord(NamedTuple):
    """The tokens of a time, and whether it lies after the text was written.

    That is `None` for a time that no calendar has, such as "at dawn".
    """

    start: int
    end: int
    is_future: bool | None


class IncidentRecord(NamedTuple):
    """One incident. Every position is a token index."""

    name: str
    mentions: Sequence[MentionRecord]
    participants: Sequence[ParticipantRecord]
    happened: bool
    time: TimeRecord | None
    place: Phrase | None
    salience: float


@dataclass(frozen=True)
class Participant(Argument):
    """A participant of an incident. The `number` of "12 passengers" is 12."""

    number: int | None


@dataclass(frozen=True)
class Time:
    """The words that date an incident, and their ISO 8601 `value` if it can be known."""

    span: Span
    value: str | None


class IncidentLayer:
    """What the incidents of a Doc share: the stored data, and whose causes are whose."""

    def __init__(self, doc: Doc) -> None:
        self.stored = Stored(doc, Layer.INCIDENTS)

    def incidents(self) -> list["Incident"]:
        """A view of each incident."""
        return [Incident(self, id) for id in range(len(self.stored.data))]

    def told_in(self, span: Span) -> int | None:
        """The id of the incident whose mention is nearest to the head of a phrase or a clause."""
        triggers, ids = self._mentions
        inside = range(bisect_left(triggers, span.start), bisect_left(triggers, span.end))
        depth, nearest = min(((_depth(span, triggers[i]), i) for i in inside), default=(0, None))
        if nearest is None:
            return self._referents.get((span.start, span.end))
        return ids[nearest] if depth <= _MAX_DEPTH else None

    @cached_property
    def causes(self) -> dict[tuple[str, int | None], list[Cause]]:
        """The Doc's causes by each side, "cause" or "effect", and the incident told there."""
        links = defaultdict(list)
        for cause in get_causes(self.stored.doc):
            links["cause", self.told_in(cause.cause)].append(cause)
            links["effect", self.told_in(cause.effect)].append(cause)
        return links

    @cached_property
    def events(self) -> Stored:
        """The events that the incidents index, unless those were replaced since."""
        self.stored.related(Layer.EVENTS)
        return Stored(self.stored.doc, Layer.EVENTS)

    @cached_property
    def _mentions(self) -> tuple[list[int], list[int]]:
        pairs = sorted((m[0], id) for id, row in enumerate(self.stored.data) for m in row[1])
        return [trigger for trigger, _ in pairs], [id for _, id in pairs]

    @cached_property
    def _referents(self) -> dict[tuple[int, int], int]:
        """The incident that each pronoun stands for, as in "It was caused by ice"."""
        incident_at = dict(zip(*self._mentions, strict=True))
        found: dict[tuple[int, int], int] = {}
        for mentions, *_ in self.stored.related(Layer.ENTITIES):
            id = next((incident_at[head] for _, _, head in mentions if head in incident_at), None)
            if id is not None:
                found |= {(start, end): id for start, end, _ in mentions}
        return found


class Incident:
    """One happening, however often it is told. `id` is its index in `doc._.incidents`."""

    __slots__ = ("_layer", "_record", "_stored", "id")

    def __init__(self, layer: IncidentLayer, id: int) -> None:
        self.id = id
        self._layer, self._stored = layer, layer.stored
        self._record = IncidentRecord(*layer.stored.data[id])

    @property
    def name(self) -> str:
        """A few of the text's words for it, as in "plane crash" or "bus overturned"."""
        return self._record.name

    @property
    def mentions(self) -> list[Span]:
        """The verbs and nouns that tell of it, in text order."""
        return [self._stored.span(i, i + 1) for i, _, _ in self._record.mentions]

    @property
    def lemmas(self) -> list[str]:
        """The lemma of each mention, with any particle, as in `step_down`."""
        return [lemma for _, lemma, _ in self._record.mentions]

    @property
    def events(self) -> list[Event]:
        """The events of those mentions that are verbs."""
        ids = dict.fromkeys(event for _, _, event in self._record.mentions)
        return [Event(self._layer.events, i) for i in ids if i is not None]

    @property
    def participants(self) -> list[Participant]:
        """Who and what took part, each once, from all the mentions."""
        stored = self._stored
        entities = stored.related(Layer.ENTITIES)
        return [
            Participant(
                role,
                stored.span(start, end),
                None if entity is None else EntityChain(stored, entity, entities[entity]),
                number,
            )
            for role, (start, end, _), entity, number in self._record.participants
        ]

    @property
    def happened(self) -> bool:
        """Whether the text, or someone whom it cites, says that it took place."""
        return self._record.happened

    @property
    def time(self) -> Time | None:
        """When it was. A value such as that of "Monday" needs `doc._.date`."""
        if self._record.time is None:
            return None
        start, end, is_future = self._record.time
        span = self._stored.span(start, end)
        value = None if is_future is None else normalise(span.text, written_on(span.doc), is_future)
        return Time(span, value)

    @property
    def place(self) -> Span | None:
        """Where it was."""
        place = self._record.place
        return None if place is None else self._stored.span(place[0], place[1])

    @property
    def causes(self) -> list[Cause]:
        """Those of `doc._.causes` whose effect is this incident."""
        return list(self._layer.causes.get(("effect", self.id), ()))

    @property
    def effects(self) -> list[Cause]:
        """Those of `doc._.causes` whose cause is this incident."""
        return list(self._layer.causes.get(("cause", self.id), ()))

    @property
    def salience(self) -> float:
        """How central it is to the text, up to 1 for the most central."""
        return self._record.salience

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Incident)
            and self._stored.doc is other._stored.doc
            and self.id == other.id
        )

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"Incident({self.name!r}, mentions={len(self._record.mentions)})"


def get_incidents(doc: Doc) -> list[Incident]:
    """`doc._.incidents`, in the order of their first mentions."""
    return IncidentLayer(doc).incidents()


def _depth(span: Span, i: int) -> int:
    """How many arcs lead from token `i` out of the span. A relative clause counts as too deep."""
    token = span.doc[i]
    for depth in range(_MAX_DEPTH + 1):
        head = token.head
        if head.i == token.i or not span.start <= head.i < span.end:
            return depth
        if token.dep_ == "relcl":
            break
        token = head
    return _MAX_DEPTH + 1

"""Relations between events, derived from their order, chains and discourse relations."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from spacy.tokens import Doc

from .discourse import records_by_kind
from .events import Event, event_records, get_event_chains, get_events
from .labels import WINDOW, Relation, relation_of_sense
from .records import Ranges
from .store import Layer

Item = TypeVar("Item")


@dataclass(frozen=True)
class EventRelation:
    """A link from `head` to `tail`.

    `kind` says what gave it: "order" (`next`), "coreference" (`coref_next`), or the kind
    of a discourse relation.
    """

    head: Event
    tail: Event
    relation: Relation
    kind: str
    score: float


def get_event_relations(doc: Doc) -> list[EventRelation]:
    """`doc._.event_relations`: discourse relations, then `coref_next`, then `next`."""
    in_chains = dict.fromkeys(
        pair for chain in get_event_chains(doc) for pair in _pairs_ahead(chain.events)
    )
    return [
        *discourse_links(doc),
        *(EventRelation(*pair, Relation.COREF_NEXT, "coreference", 1.0) for pair in in_chains),
        *(
            EventRelation(*pair, Relation.NEXT, "order", 1.0)
            for pair in _pairs_ahead(get_events(doc))
        ),
    ]


def discourse_links(doc: Doc) -> list[EventRelation]:
    """A link between the head events of each discourse relation that maps to one."""
    events = get_events(doc)
    if Layer.EXPLICIT.key not in doc.user_data:
        return []
    records = event_records(doc)
    triggers = [record.trigger for record in records]
    event_at = {record.trigger: i for i, record in enumerate(records)}
    event_at |= {record.clause: i for i, record in reversed(list(enumerate(records)))}

    def head_event(ranges: Ranges, head: int) -> int | None:
        if head in event_at:
            return event_at[head]
        for start, end in ranges:
            first = bisect_left(triggers, start)
            if first < len(triggers) and triggers[first] < end:
                return first
        return None

    links: dict[tuple[int, int, Relation], tuple[str, float]] = {}
    for kind, found in records_by_kind(doc):
        mapped = relation_of_sense(found.sense)
        first = head_event(found.arg1, found.arg1_head)
        second = head_event(found.arg2, found.arg2_head)
        if mapped and first is not None and second is not None and first != second:
            relation, arg2_is_head = mapped
            link = (second, first, relation) if arg2_is_head else (first, second, relation)
            known, score = links.get(link, (kind, 0.0))
            if known == kind:  # what the text states outranks what it implies
                links[link] = kind, max(found.score, score)
    return [
        EventRelation(events[head], events[tail], relation, kind, score)
        for (head, tail, relation), (kind, score) in links.items()
    ]


def _pairs_ahead(items: Sequence[Item]) -> Iterator[tuple[Item, Item]]:
    for i, head in enumerate(items):
        for tail in items[i + 1 : i + 1 + WINDOW]:
            yield head, tail

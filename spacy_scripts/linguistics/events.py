"""Events: a predicate, its participants, and whether the text says that it happened."""

from collections.abc import Sequence

from ..annotations.records import ArgumentRecord, EntityRecord, EventRecord, Phrase
from .arguments import find_participants
from .clauses import find_clauses
from .modality import Stance, find_stances
from .negation import is_nothing
from .parse import Parse, conjuncts
from .phrases import noun_phrase, shorten
from .predicates import Predicate, find_predicates


def extract_events(
    parse: Parse,
    entities: Sequence[EntityRecord],
    *,
    headwords: bool = False,
    max_length: int = 15,
) -> list[EventRecord]:
    """The events of a parsed text, in the order of their triggers.

    An argument is its head word if `headwords`, else at most `max_length` tokens around it.
    """
    clauses = find_clauses(parse)
    stances = find_stances(parse, clauses)
    mentions = _Mentions(parse, entities, 1 if headwords else max_length)
    events = [
        _event(parse, predicate, stances, mentions) for predicate in find_predicates(parse, clauses)
    ]
    return sorted(events, key=lambda event: event.trigger)


class _Mentions:
    """Turns the head of a participant into its words and its entities."""

    def __init__(self, parse: Parse, entities: Sequence[EntityRecord], max_length: int) -> None:
        self._parse = parse
        self._max_length = max_length
        self._by_head: dict[int, list[tuple[int, int]]] = {}
        for entity, (mentions, _) in enumerate(entities):
            for _, end, head in mentions:
                self._by_head.setdefault(head, []).append((end, entity))
        self._known: dict[int, tuple[Phrase, int | None, tuple[int, ...]]] = {}

    def phrase(self, head: int) -> Phrase:
        return shorten(self._parse, noun_phrase(self._parse, head), self._max_length)

    def argument(self, role: str, head: int) -> ArgumentRecord:
        if head not in self._known:
            self._known[head] = (self.phrase(head), *self._entities(head))
        return ArgumentRecord(role, *self._known[head])

    def _entities(self, head: int) -> tuple[int | None, tuple[int, ...]]:
        """The chain of the whole phrase, and those of its conjuncts."""
        candidates = self._by_head.get(head, ())
        end = noun_phrase(self._parse, head).end
        others = (
            [i for i in conjuncts(self._parse, head) if head < i < end] if end > head + 1 else ()
        )
        if not others:
            return (min(candidates)[1] if candidates else None), ()
        # A coordination and its first conjunct share a head: only the former reaches the second.
        whole = [entity for end, entity in candidates if end > others[0]]
        members = [entity for end, entity in candidates if end <= others[0]][:1]
        members += [min(self._by_head[i])[1] for i in others if i in self._by_head]
        return (whole[0] if whole else None), tuple(dict.fromkeys(members))


def _event(
    parse: Parse, predicate: Predicate, stances: dict[int, Stance], mentions: _Mentions
) -> EventRecord:
    trigger, chain, complement, words, negated = predicate
    found = find_participants(parse, chain, complement)
    arguments: list[ArgumentRecord] = []
    slots: list[int | None] = []
    for role, head in (("subject", found.subject), ("object", found.object)):
        slots.append(None if head is None else len(arguments))
        if head is not None:
            arguments.append(mentions.argument(role, head))
            negated = negated or is_nothing(parse, head)
    arguments += [mentions.argument(role, head) for role, head in found.others]
    if found.preposition is not None:
        words = [*words, found.preposition]
    modality, source = stances[chain[0].verb]
    return EventRecord(
        predicate="_".join(["not", *words] if negated else words),
        trigger=trigger,
        clause=trigger if trigger == chain[-1].verb and chain[-1].first else chain[0].verb,
        arguments=arguments,
        subject=slots[0],
        object=slots[1],
        negated=negated,
        modality=modality,
        source=None if source is None else mentions.phrase(source),
    )

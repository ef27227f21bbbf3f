"""Events: a predicate, its participants, and whether the text says that it happened."""

from collections.abc import Sequence

from ...annotations.records import ArgumentRecord, EntityRecord, EventRecord
from ..parse import Parse
from .arguments import find_participants
from .clauses import find_clauses
from .linking import ArgumentBuilder
from .modality import Stance, find_stances
from .negation import is_nothing
from .predicates import Predicate, find_predicates
from .repairs import repair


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
    parse = repair(parse)
    clauses = find_clauses(parse)
    stances = find_stances(parse, clauses)
    builder = ArgumentBuilder(parse, entities, 1 if headwords else max_length)
    events = [
        _event(parse, predicate, stances, builder) for predicate in find_predicates(parse, clauses)
    ]
    return sorted(events, key=lambda event: event.trigger)


def _event(
    parse: Parse, predicate: Predicate, stances: dict[int, Stance], builder: ArgumentBuilder
) -> EventRecord:
    trigger, chain, complement, words, negated = predicate
    found = find_participants(parse, chain, complement)
    arguments: list[ArgumentRecord] = []
    slots: list[int | None] = []
    for role, head in (("subject", found.subject), ("object", found.object)):
        slots.append(None if head is None else len(arguments))
        if head is not None:
            arguments.append(builder.argument(role, head))
            negated = negated or is_nothing(parse, head)
    arguments += [builder.argument(role, head) for role, head in found.others]
    if found.preposition is not None:
        words = [*words, found.preposition]
    modality, source = stances[chain[0].verb]
    # A later conjunct, as in "refused to pay or leave", has a clause to itself.
    clause = chain[-1] if chain[-1].parallel else chain[0]
    return EventRecord(
        predicate="_".join(["not", *words] if negated else words),
        trigger=trigger,
        clause=clause.verb,
        arguments=arguments,
        subject=slots[0],
        object=slots[1],
        negated=negated,
        modality=modality,
        source=None if source is None else builder.phrase(source),
    )

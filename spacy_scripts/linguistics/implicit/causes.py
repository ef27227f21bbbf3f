"""The causes that implicit relations give."""

from collections.abc import Sequence

from ...annotations.causes import CauseRecord, explicit_cause_records
from ...annotations.records import DiscourseRecord
from ..causes import cause_of_relation
from ..discourse.clauses import Clauses
from .pairs import Reading

LEAST_SCORE = 0.4
"""A relation that is less sure than this gives no cause."""


def implied_causes(
    reading: Reading, relations: Sequence[DiscourseRecord]
) -> dict[int, CauseRecord]:
    """By each relation's index. Two sentences that a cause links already give no second one."""
    parse, sentences = reading.parse, reading.parse.sentences
    known = explicit_cause_records(reading.doc)
    linked = {frozenset((sentences[c.cause[0]], sentences[c.effect[0]])) for c in known}
    causes = {}
    for n, relation in enumerate(relations):
        places = frozenset((sentences[relation.arg1_head], sentences[relation.arg2_head]))
        if relation.score >= LEAST_SCORE and len(places) == 2 and places not in linked:
            causes[n] = cause_of_relation(parse.cached(Clauses), relation)
    return {n: cause for n, cause in causes.items() if cause}

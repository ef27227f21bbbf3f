"""The causes that a text gives, with their status and source."""

from collections.abc import Iterable, Sequence

from ...annotations.causes import CauseRecord
from ...annotations.records import DiscourseRecord, Ranges
from ..discourse.clauses import Clauses
from ..discourse.extents import Extent
from ..parse import Parse
from ..phrases import noun_phrase
from .cues import rule_statements
from .explanations import explanations, tolls
from .spans import statement_spans
from .statements import Statement
from .status import Stance, judge


def find_causes(
    parse: Parse,
    relations: Sequence[DiscourseRecord],
    statements: Iterable[Statement] | None = None,
) -> list[CauseRecord]:
    """The causes of every status, in the order of their cues.

    They come from causal relations, from a tagger's `statements` or else from the rules',
    and from sentences that explain a mishap or tell its toll.
    """
    clauses = parse.cached(Clauses)
    causes = [cause for r in relations if (cause := cause_of_relation(clauses, r))]
    taken = {i for r in relations if _direction(r) for i in r.connective}
    for statement in rule_statements(clauses) if statements is None else statements:
        cue = range(statement.start, statement.end)
        if taken.isdisjoint(cue):
            taken.update(cue)
            causes += filter(None, [_of_statement(clauses, statement)])
    told = {parse.sentences[i] for i in taken}
    for statement in explanations(clauses):
        if parse.sentences[statement.cause] not in told:
            causes += filter(None, [_of_statement(clauses, statement)])
    causes += filter(None, (_of_statement(clauses, statement) for statement in tolls(clauses)))
    return sorted(causes, key=lambda cause: cause.cue)


def cause_of_relation(clauses: Clauses, relation: DiscourseRecord) -> CauseRecord | None:
    """The cause that a Reason or a Result gives. An implicit one's cue is empty."""
    if (direction := _direction(relation)) is None:
        return None
    heads = relation.arg1_head, relation.arg2_head
    first = _cover(relation.arg1, *heads)
    second = _cover(relation.arg2, *heads[::-1])
    words = relation.connective
    cue = (words[0], words[-1] + 1) if words else (second[0], second[0])
    step = 1 if direction == "Result" else -1
    cause, effect = heads[::step]
    sentences = clauses.parse.sentences
    anchor = heads[1] if sentences[cause] != sentences[effect] else effect
    stance = judge(clauses, Statement(cause, [effect], *cue), anchor)
    return _record(clauses.parse, (first, second)[::step], cue, stance, relation.score)


def _direction(relation: DiscourseRecord) -> str | None:
    direction = relation.sense.rpartition(".")[2].partition("+")[0]
    return direction if direction in ("Reason", "Result") else None


def _cover(ranges: Ranges, head: int, other: int) -> Extent:
    """An argument's tokens on its head's side of the other argument."""
    side = [(start, end) for start, end in ranges if (start < other) == (head < other)] or ranges
    return side[0][0], side[-1][1]


def _of_statement(clauses: Clauses, statement: Statement) -> CauseRecord | None:
    if (spans := statement_spans(clauses, statement)) is None:
        return None
    cue = statement.start, statement.end
    return _record(clauses.parse, spans, cue, judge(clauses, statement), statement.score)


def _record(
    parse: Parse, spans: Sequence[Extent], cue: Extent, stance: Stance | None, score: float
) -> CauseRecord | None:
    if stance is None:
        return None
    source = None if stance.source is None else noun_phrase(parse, stance.source)[:2]
    return CauseRecord(spans[0], spans[1], cue, stance.status, source, score)

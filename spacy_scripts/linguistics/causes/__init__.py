"""The causes that a text gives, with their status and source."""

from collections.abc import Iterable, Sequence

from ...annotations.causes import CauseRecord
from ...annotations.records import DiscourseRecord, Phrase
from ..discourse.clauses import Clauses
from ..discourse.extents import Extent
from ..parse import Parse
from ..phrases import close_quotes, noun_phrase
from .connectives import direction, relation_statement
from .cues import rule_statements
from .explanations import explanations, tolls
from .spans import statement_spans
from .statements import Statement, with_antecedent
from .status import Stance, find_stance

_LEAST_SCORE = 0.6
"""A connective that is less surely causal is left to the tagger."""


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
    causal = [r for r in relations if direction(r) and r.score >= _LEAST_SCORE]
    causes = [cause for r in causal if (cause := cause_of_relation(clauses, r))]
    taken = {i for r in causal for i in r.connective}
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
    if (found := relation_statement(clauses, relation)) is None:
        return None
    statement, spans = found
    cause, effect, sentences = statement.cause, statement.effect[0], clauses.parse.sentences
    anchor = effect if sentences[cause] == sentences[effect] else relation.arg2_head
    return _record(clauses.parse, statement, spans, find_stance(clauses, statement, anchor))


def _of_statement(clauses: Clauses, statement: Statement) -> CauseRecord | None:
    if clauses.parse.lower[statement.cause].endswith(("self", "selves")):  # misread as a subject
        return None
    if (spans := statement_spans(clauses, with_antecedent(clauses, statement))) is None:
        return None
    return _record(clauses.parse, statement, spans, find_stance(clauses, statement))


def _record(
    parse: Parse, statement: Statement, spans: Sequence[Extent], stance: Stance | None
) -> CauseRecord | None:
    if stance is None:
        return None
    source = None if stance.source is None else noun_phrase(parse, stance.source)[:2]
    cause, effect = (close_quotes(parse, Phrase(*span, span[0]))[:2] for span in spans)
    cue = statement.start, statement.end
    return CauseRecord(cause, effect, cue, stance.status, source, statement.score)

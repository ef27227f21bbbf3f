"""Causes that have no cue: a sentence that explains a mishap, and a clause that tells its toll."""

from collections.abc import Iterator

from ..discourse.clauses import REACH, Clauses
from ..parse import Parse
from .mishaps import FAULTS, last_mishap
from .statements import Statement
from .status import REPORTING, SUSPECTING

_GUESSING = frozenset("believe think suspect speculate theorise theorize".split())
_SUSPECTS = frozenset("arson foul sabotage suicide terrorism terrorist".split()) | FAULTS
_AFTERMATH = frozenset(
    """aboard age alive board body casualty dead death die escape flee hospital hurt identify injure
    injury kill missing passenger people rescue safe survive survivor toll trap victim wound
    """.split()
)
_HARMING = frozenset(
    "cripple damage destroy disrupt hurt injure kill maim shatter strand trap wound wreck".split()
)
_SCORE = 0.6
_LONGEST_CLAUSE = 40


def explanations(clauses: Clauses) -> Iterator[Statement]:
    """As in "The bus overturned. Police believe that the brakes failed" or "suspect arson"."""
    parse = clauses.parse
    for verb in clauses.heads:
        if parse.lemmas[verb] in SUSPECTING or parse.lemmas[verb] in REPORTING:
            yield from filter(None, [_suspect(parse, verb) or _finding(clauses, verb)])


def tolls(clauses: Clauses) -> Iterator[Statement]:
    """As in "The boiler burst, killing two"."""
    parse = clauses.parse
    for verb in clauses.heads:
        if parse.lemmas[verb] in _HARMING and parse.tags[verb] == "VBG":
            head, is_adjunct = parse.heads[verb], parse.deps[verb] in ("advcl", "xcomp", "dep")
            is_bare = clauses.first[verb] >= verb - 1 and parse.lower[verb - 1] != "while"
            if is_adjunct and is_bare and head < verb - 1 and clauses.is_head[head]:
                yield Statement(head, [verb], verb, verb, verb, _SCORE)


def _suspect(parse: Parse, verb: int) -> Statement | None:
    """As in "police ruled out terrorism" and "arson is suspected"."""
    rules_out = parse.lemmas[verb] == "rule" and parse.child(verb, "prt") is not None
    cause = parse.child(verb, "dobj", "nsubjpass")
    if cause is None or not (rules_out or parse.lemmas[verb] == "suspect"):
        return None
    if _SUSPECTS.isdisjoint(parse.lemmas[max(cause - 1, 0) : cause + 1]):
        return None
    effect = last_mishap(parse, min(cause, verb), 2 * REACH)
    if effect is None or parse.child(verb, "xcomp") is not None:
        return None
    return Statement(cause, [effect], verb, verb, cause, _SCORE)


def _finding(clauses: Clauses, verb: int) -> Statement | None:
    """A guess at what went before the mishap, or a report of a fault."""
    parse = clauses.parse
    cause = parse.child(verb, "ccomp")
    if cause is None or clauses.shape(cause).negated or not _is_past(parse, cause):
        return None
    start = clauses.first[cause]
    words = set(parse.lemmas[start : min(clauses.last[cause] + 1, start + _LONGEST_CLAUSE)])
    predicate = [cause, *parse.children[cause][: 2 * REACH]]
    is_fault = any(parse.lemmas[i] in FAULTS for i in predicate)
    if not is_fault and (parse.lemmas[verb] not in _GUESSING or words & _AFTERMATH):
        return None
    opening = parse.sentence_starts[parse.sentences[verb]]
    effect = last_mishap(parse, opening, 3 if is_fault else 1)
    if effect is None or parse.lemmas[effect] in words:
        return None
    return Statement(cause, [effect], start, start, cause, _SCORE)


def _is_past(parse: Parse, verb: int) -> bool:
    auxiliaries = [i for i in parse.children[verb][:REACH] if parse.deps[i] in ("aux", "auxpass")]
    has_have = any(parse.lower[i] == "have" for i in auxiliaries[1:])  # "may have", not "have"
    return has_have or any(parse.tags[i] == "VBD" for i in (verb, *auxiliaries))

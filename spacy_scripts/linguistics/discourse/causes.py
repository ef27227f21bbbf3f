"""The causes that a text states, with a connective or another cue, as spans."""

from bisect import bisect_left
from collections.abc import Sequence

from ...annotations.records import CauseRecord, DiscourseRecord, Ranges
from ..parse import Parse
from .cause_cues import Statement, statements
from .clauses import REACH, Clauses, neighbour
from .extents import Extent, own_clause, subtree, trim

_NEGATIVES = frozenset("not n't never no neither nor none nothing nobody hardly".split())
_FOCUS = frozenset("entirely necessarily really at all so much".split())
_ADDITIVE = frozenset("only just merely simply solely least".split())
_DENYING = frozenset("deny doubt dispute fail unlikely unclear".split())
_ASIDES = frozenset("which who where when with including according".split())
_LONGEST_PHRASE = 60


def find_causes(parse: Parse, relations: Sequence[DiscourseRecord]) -> list[CauseRecord]:
    """The causes in the order of their cues. Denied and questioned ones are left out."""
    clauses = parse.cached(Clauses)
    causes = [
        cause
        for relation in relations
        if relation.sense.startswith("Contingency.Cause") and (cause := _of_relation(relation))
    ]
    taken = {i for cause in causes for i in range(*cause.cue)}
    for statement in statements(clauses):
        if statement.start not in taken and not _is_denied(clauses, statement):
            causes += filter(None, [_of_statement(clauses, statement)])
    stated = [cause for cause in causes if not _is_withheld(parse, cause.cue[0])]
    return sorted(stated, key=lambda cause: cause.cue)


def _of_relation(relation: DiscourseRecord) -> CauseRecord | None:
    first = _cover(relation.arg1, relation.arg1_head, relation.arg2_head)
    second = _cover(relation.arg2, relation.arg2_head, relation.arg1_head)
    cue = relation.connective[0], relation.connective[-1] + 1
    direction = relation.sense.rpartition(".")[2].partition("+")[0]
    if direction == "Reason":
        return CauseRecord(second, first, cue)
    return CauseRecord(first, second, cue) if direction == "Result" else None


def _cover(ranges: Ranges, head: int, other: int) -> Extent:
    """An argument's tokens on its head's side of the other argument."""
    side = [(start, end) for start, end in ranges if (start < other) == (head < other)]
    return side[0][0], side[-1][1]


def _of_statement(clauses: Clauses, statement: Statement) -> CauseRecord | None:
    cue = statement.start, statement.end
    cause = _phrase(clauses, statement.cause, cue)
    parts = [_phrase(clauses, head, cue, cause) for head in statement.effect]
    effect = parts[0][0], parts[-1][1]
    if cause[0] < effect[1] and effect[0] < cause[1]:
        cause = _phrase(clauses, statement.cause, cue, effect)
    in_order = sorted([cause, effect, cue])
    apart = in_order[0][1] <= in_order[1][0] and in_order[1][1] <= in_order[2][0]
    return CauseRecord(cause, effect, cue) if apart else None


def _phrase(clauses: Clauses, head: int, *others: Extent) -> Extent:
    """The words under `head`, up to an aside or any of the `others`."""
    parse = clauses.parse
    is_clause = clauses.is_head[head]
    start, end = own_clause(clauses, head, head) if is_clause else subtree(clauses, head)
    for other_start, other_end in others:
        if other_end <= head:
            start = max(start, other_end)
        elif other_start > head:
            end = min(end, other_start)
    for i in range(head + 1, min(end - 1, head + _LONGEST_PHRASE)):
        if _opens_aside(parse, i):
            end = i
            break
    while start < head and parse.deps[start] == "mark":
        start += 1
    while end - 1 > head and _leads_to_cue(parse, end - 1):
        end -= 1
    return trim(parse, start, end, head)


def _opens_aside(parse: Parse, i: int) -> bool:
    """As in ", which lasted", ", killing two" and "not because of the pay"."""
    word, following = parse.lower[i : i + 2]
    if word == ",":
        return following in _ASIDES or parse.tags[i + 1] == "VBG"
    return word == ";" or (word, following) == ("not", "because")


def _leads_to_cue(parse: Parse, i: int) -> bool:
    """Whether the word belongs with what follows: "a storm [that has] caused"."""
    return parse.heads[i] > i or parse.deps[i] == "prep" or parse.pos[i] == "PUNCT"


def _is_denied(clauses: Clauses, statement: Statement) -> bool:
    """As in "did not cause", "caused no harm" and "denied that it caused"."""
    parse, word = clauses.parse, statement.predicate
    if word is None:
        return False
    phrases = [i for i in (statement.cause, *statement.effect) if not clauses.is_head[i]]
    if any(_is_negated(parse, head) for head in phrases):
        return True
    for _ in range(REACH):
        if _is_negated(parse, word) or parse.lemmas[word] in _DENYING:
            return True
        if not _is_content(parse, word):
            return False
        word = parse.heads[word]
    return False


def _is_content(parse: Parse, word: int) -> bool:
    """Whether denying the word's head denies it too: "is not thought [to have caused]"."""
    dep = parse.deps[word]
    if dep in ("ccomp", "acl"):
        return parse.heads[word] < word and parse.child(word, "nsubj", "nsubjpass") is not None
    return dep in ("xcomp", "acomp", "attr", "nsubj")


def _is_negated(parse: Parse, head: int) -> bool:
    children = parse.children[head]
    near = bisect_left(children, head)
    return any(
        parse.lower[i] in _NEGATIVES
        and parse.deps[i] not in ("cc", "intj")
        and neighbour(parse, i + 1, 1)[0] not in (*_ADDITIVE, "doubt")
        for i in (head, *children[max(near - REACH, 0) : near + 1])
    )


def _is_withheld(parse: Parse, cue: int) -> bool:
    """Whether the cue follows a negation ("not because") or stands in a question."""
    before = cue - 1
    while before > 0 and (parse.lower[before] in _FOCUS or parse.pos[before] == "SPACE"):
        before -= 1
    if before >= 0 and parse.lower[before] in ("not", "n't", "never", "neither", "nor"):
        return True
    following = parse.sentence_starts[parse.sentences[cue] + 1 : parse.sentences[cue] + 2]
    end = following[0] if following else len(parse)
    return "?" in parse.lower[max(end - 3, cue) : end]

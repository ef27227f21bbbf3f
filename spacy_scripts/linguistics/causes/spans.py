"""The spans of a cause and its effect, given their heads."""

from ..discourse.clauses import REACH, Clauses
from ..discourse.extents import Extent, own_clause, subtree, trim
from ..parse import Parse
from .statements import Statement

_ASIDES = frozenset("which who where when with including according".split())
_LONGEST_PHRASE = 60
_LEANING = frozenset({"xcomp", "acomp", "oprd", "conj", "relcl", "acl"})


def statement_spans(clauses: Clauses, statement: Statement) -> tuple[Extent, Extent] | None:
    """The cause's and the effect's, unless they cannot be kept apart and clear of the cue."""
    cue = statement.start, statement.end
    cause = phrase(clauses, statement.cause, cue)
    parts = [phrase(clauses, head, cue, cause) for head in statement.effect]
    effect = parts[0][0], parts[-1][1]
    if cause[0] < effect[1] and effect[0] < cause[1]:
        heads = statement.effect[0], statement.effect[-1] + 1
        cause = phrase(clauses, statement.cause, cue, heads)
        parts = [phrase(clauses, head, cue, cause) for head in statement.effect]
        effect = parts[0][0], parts[-1][1]
    in_order = sorted([cause, effect, cue])
    apart = in_order[0][1] <= in_order[1][0] and in_order[1][1] <= in_order[2][0]
    return (cause, effect) if apart else None


def phrase(clauses: Clauses, head: int, *others: Extent) -> Extent:
    """The words under `head`, up to an aside or any of the `others`."""
    parse = clauses.parse
    is_clause = clauses.is_head[head]
    start, end = own_clause(clauses, head, head) if is_clause else subtree(clauses, head)
    if is_clause or parse.deps[head] == "acomp":
        start = max(min(start, _subject_start(clauses, head)), min(start, head - _LONGEST_PHRASE))
    for other_start, other_end in others:
        if other_end <= head:
            start = max(start, other_end)
        elif other_start > head:
            end = min(end, other_start)
    before = range(max(start, head - _LONGEST_PHRASE), head)
    start = max((i + 1 for i in before if parse.lower[i] in (";", ":")), default=start)
    for i in range(head + 1, min(end - 1, head + _LONGEST_PHRASE)):
        if _opens_aside(parse, i):
            end = i
            break
    while end - 1 > head and _leads_to_cue(parse, end - 1):
        end -= 1
    return tidy(parse, (start, end), head)


def tidy(parse: Parse, extent: Extent, head: int) -> Extent:
    """The extent without an opening "that" or "when", or an aside that it does not close."""
    start, end = extent
    while start < head and (parse.deps[start] == "mark" or parse.lower[start] == "when"):
        start += 1
    for i in reversed(range(max(head + 1, end - _LONGEST_PHRASE), end)):
        if parse.lower[i] in ("(", ")"):
            end = i if parse.lower[i] == "(" else end
            break
    return trim(parse, start, end, head)


def _subject_start(clauses: Clauses, head: int) -> int:
    """Where the words start that say who: "[the mill which] closed", "[she had to] leave"."""
    parse, top = clauses.parse, head
    for _ in range(REACH):
        subject = parse.child(top, "nsubj", "nsubjpass", "expl")
        if subject is not None and parse.tags[subject] not in ("WDT", "WP"):
            break
        if parse.deps[top] not in _LEANING or parse.heads[top] > top:
            break
        is_modifier, top = parse.deps[top] in ("relcl", "acl"), parse.heads[top]
        if is_modifier:
            break
    return subtree(clauses, top)[0] if parse.blocks[top] == parse.blocks[head] else head


def _opens_aside(parse: Parse, i: int) -> bool:
    """As in ", which lasted", ", killing two" and "not because of the pay"."""
    word, following = parse.lower[i : i + 2]
    if word == ",":
        return following in _ASIDES or parse.tags[i + 1] == "VBG"
    return word == ";" or (word, following) == ("not", "because")


def _leads_to_cue(parse: Parse, i: int) -> bool:
    """Whether the word belongs with what follows: "a storm [that has] caused"."""
    return parse.heads[i] > i or parse.deps[i] == "prep" or parse.pos[i] == "PUNCT"

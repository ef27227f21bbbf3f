"""The tokens of a relation's arguments, given their heads."""

from bisect import bisect_left, bisect_right

from ..parse import Parse
from .clauses import REACH, Clauses
from .lexicon import Match

Extent = tuple[int, int]

_BRACKET = 30
"""How many tokens back to look for the partner of a closing bracket."""


def argument_tokens(
    clauses: Clauses, match: Match, arg1: int, arg2: int
) -> tuple[list[Extent], list[Extent]]:
    """Each head's subtree, less the other's, the connective and outer punctuation."""
    parse = clauses.parse
    (start1, end1), (start2, end2) = subtree(clauses, arg1), subtree(clauses, arg2)
    syntax = match.connective.syntax
    if syntax in ("subordinator", "preposition"):
        start1, end1 = own_clause(clauses, arg1, max(arg1, arg2))
    if start2 <= arg1 < min(match.start, arg2):
        start2 = max(end1, arg1 + 1) if end1 <= min(arg2, match.start) else match.start
    if syntax != "adverbial" and match.end <= arg2:
        start2 = match.end
    if arg1 < arg2:
        start2 = min(max(start2, arg1 + 1), arg2)
    else:
        end2 = max(min(end2, start1 if start1 > arg2 else arg1), arg2 + 1)
    if arg1 < arg2 and syntax in ("coordinator", "adverbial"):
        end1 = min(end1, start2)
    words = [(i, i + 1) for i in match.tokens]
    return (
        _without(parse, (start1, end1), [(start2, end2), *words], arg1),
        _without(parse, (start2, end2), words, arg2),
    )


def subtree(clauses: Clauses, head: int) -> Extent:
    """The tokens under `head`, as far as they are in its paragraph."""
    blocks = clauses.parse.blocks
    start, end = clauses.first[head], clauses.last[head] + 1
    if blocks[start] == blocks[end - 1]:
        return start, end
    return bisect_left(blocks, blocks[head], start), bisect_right(blocks, blocks[head], start, end)


def own_clause(clauses: Clauses, head: int, through: int) -> Extent:
    """The subtree without the full clauses that are coordinated with it after `through`."""
    parse = clauses.parse
    start, end = subtree(clauses, head)
    children = parse.children[head]
    first = bisect_right(children, through)
    for child in children[first : first + REACH]:
        if parse.deps[child] == "conj" and clauses.shape(child).subject:
            return start, max(min(end, clauses.first[child]), through + 1)
    return start, end


def _without(parse: Parse, extent: Extent, holes: list[Extent], head: int) -> list[Extent]:
    start, end = extent
    pieces = []
    for hole_start, hole_end in [*sorted(holes), (end, end)]:
        piece = trim(parse, start, min(hole_start, end), head)
        if piece[0] < piece[1]:
            pieces.append(piece)
        start = max(start, hole_end)
    return pieces


def trim(parse: Parse, start: int, end: int, head: int) -> Extent:
    """Drop punctuation and stray conjunctions from both ends, but never `head`."""
    pos, loose = parse.pos, ("PUNCT", "SPACE", "CCONJ")
    while start < end and start != head and pos[start] in loose:
        start += 1
    while start < end and end - 1 != head and pos[end - 1] in loose:
        if parse.lower[end - 1] == ")" and "(" in parse.lower[max(start, end - _BRACKET) : end]:
            break
        end -= 1
    return start, end

"""The candidates for the heads of a connective's arguments, and their tokens."""

from ..parse import Parse
from .choices import Option
from .clauses import Clauses, is_word, top_word
from .lexicon import Match
from .usage import neighbour

Extent = tuple[int, int]


def arg2_options(clauses: Clauses, match: Match, attached: int) -> dict[int, Option]:
    """The tokens that may head the connective's own clause."""
    parse, connective = clauses.parse, match.connective
    routes = {attached: "attached"}
    for rank, head in enumerate([h for h in clauses.above(attached) if clauses.is_head[h]][:2]):
        if head >= match.end or connective.syntax == "adverbial":
            routes[head] = f"above{rank}"
    for rank, head in enumerate(clauses.after(match.end - 1, 3)):
        routes[head] = routes.get(head, "") + f"after{rank}"
    kind, top = f"2 {connective.syntax}", parse.deps[top_word(parse, match)]
    options = {}
    for head, route in routes.items():
        if head in match.tokens or not is_word(parse, head):
            continue
        shape, dep = clauses.shape(head), parse.deps[head]
        edge = max(min(clauses.first[head] - match.end, 2), -3)
        options[head] = Option(
            [
                f"{kind} {route} {top}",
                f"{kind} {route} {dep}",
                f"{kind} {route} {parse.pos[head]} {head > match.start}",
                f"{kind} edge {edge} {dep}",
                f"{kind} {shape.tense} {bool(shape.subject)}",
                f"{kind} marked {bool(shape.marker)} {dep}",
                f"2 {connective.text}|{route}",
                f"2 {connective.text}|{dep}",
                f"2 lemma {parse.lemmas[head]}",
            ]
        )
    return options


def arg1_options(clauses: Clauses, match: Match, arg2: int) -> dict[int, Option]:
    """The tokens that may head the other argument, in this sentence or an earlier one."""
    parse, connective = clauses.parse, match.connective
    routes = _arg1_routes(clauses, match, arg2)
    own, own_dep = clauses.shape(arg2), parse.deps[arg2]
    before = neighbour(parse, match.start - 1, -1)[1]
    place = before if before in ("", ",", "CC", ":") else "word"
    kind = f"1 {connective.syntax}"
    options = {}
    for head, route in routes.items():
        if head in match.tokens or head == arg2 or not is_word(parse, head):
            continue
        shape, dep = clauses.shape(head), parse.deps[head]
        back = parse.sentences[arg2] - parse.sentences[head]
        gap = match.start - clauses.last[head]
        touches = "over" if gap <= 0 else min(gap.bit_length(), 5)
        options[head] = Option(
            [
                f"{kind} {route} {own_dep}",
                f"{kind} {route} {dep}",
                f"{kind} {route} {place}",
                f"{kind} {back} {dep} {own_dep} {head < arg2}",
                f"{kind} {back} {touches} {dep}",
                f"{kind} {back} {shape.tense} {own.tense}",
                f"{kind} {back} subjects {bool(shape.subject)} {bool(own.subject)}"
                f" {shape.subject == own.subject}",
                f"{kind} {back} far {(head - match.start).bit_length()} {head < arg2}",
                f"1 {connective.text}|{route}",
                f"1 {connective.text}|{back} {place}",
                f"1 marker {shape.marker} {back}",
                f"1 lemma {parse.lemmas[head]}",
                f"1 alike {parse.lemmas[head] == parse.lemmas[arg2]} {parse.pos[head]}",
                f"1 block {parse.blocks[head] == parse.blocks[arg2]} {back}",
            ]
        )
    return options


def _arg1_routes(clauses: Clauses, match: Match, arg2: int) -> dict[int, str]:
    """Each candidate, with the ways in which it is reached."""
    parse = clauses.parse
    above = [
        head
        for rank, head in enumerate(clauses.above(arg2))
        if clauses.is_head[head] or (rank == 0 and head not in match.tokens)
    ]
    routes = {head: f"above{rank}" for rank, head in enumerate(above[:3])}
    for rank, head in enumerate(clauses.before(match.start, 4)):
        routes[head] = routes.get(head, "") + f"before{rank}"
    if match.connective.syntax in ("subordinator", "preposition"):
        for rank, head in enumerate(clauses.after(arg2, 2)):
            routes[head] = routes.get(head, "") + f"after{rank}"
    for child in parse.children[arg2][:2]:
        if child < match.start and clauses.is_head[child]:
            routes[child] = routes.get(child, "") + "child"
    for rank, head in enumerate(clauses.roots_before(match.start, 2)):
        routes[head] = routes.get(head, "") + f"root{rank}"
    return routes


def argument_tokens(
    clauses: Clauses, match: Match, arg1: int, arg2: int
) -> tuple[list[Extent], list[Extent]]:
    """Each head's subtree, less the other's, the connective and outer punctuation."""
    parse = clauses.parse
    start1, end1 = clauses.first[arg1], clauses.last[arg1] + 1
    start2, end2 = clauses.first[arg2], clauses.last[arg2] + 1
    syntax = match.connective.syntax
    if arg1 < match.start and start2 <= arg1:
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
        end -= 1
    return start, end

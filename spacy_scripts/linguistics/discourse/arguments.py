"""The candidates for the heads of a connective's arguments."""

from ...annotations.records import Ranges
from ..parse import Parse
from ..quotes import SPEECH_VERBS
from .choices import Feature, Option
from .clauses import Clauses, is_word, neighbour, top_word
from .lexicon import Match

_ABOVE = ("a0", "a1", "a2")
_BEFORE = ("b0", "b1")
_AFTER = ("f0", "f1", "f2")
_ROOTS = ("r0", "r1")
_BREAKS = ("", ",", "CC", ":")


def is_plain(clauses: Clauses, match: Match, attached: int) -> bool:
    """Whether the connective opens the clause that it attaches to, which is then Arg2."""
    if attached in match.tokens or attached < match.end or not clauses.is_head[attached]:
        return False
    dep = clauses.parse.deps[attached]
    return dep in ("conj", "advcl", "pcomp", "ROOT") and clauses.first[attached] >= match.start - 1


def arg2_options(clauses: Clauses, match: Match, attached: int) -> dict[int, Option]:
    """The tokens that may head the connective's own clause."""
    parse, connective = clauses.parse, match.connective
    routes = {attached: "attached"}
    above = [head for head in clauses.above(attached) if clauses.is_head[head]]
    for route, head in zip(_ABOVE[:2], above, strict=False):
        if head >= match.end or connective.syntax == "adverbial":
            routes[head] = route
    for route, head in zip(_AFTER, clauses.after(match.end - 1, len(_AFTER)), strict=False):
        routes[head] = routes.get(head, "") + route
    tables, top = (f"arg2 {connective.syntax}",), parse.deps[top_word(parse, match)]
    options = {}
    for head, route in routes.items():
        if head in match.tokens or not is_word(parse, head):
            continue
        shape, dep = clauses.shape(head), parse.deps[head]
        features: list[Feature] = [
            ("top", route, top),
            ("role", route, dep),
            ("side", route, parse.pos[head], head > match.start),
            ("edge", max(min(clauses.first[head] - match.end, 2), -3), dep),
            ("form", shape.tense, bool(shape.subject)),
            ("marked", bool(shape.marker), dep),
            ("word route", connective.text, route),
            ("word role", connective.text, dep),
            ("lemma", parse.lemmas[head]),
        ]
        options[head] = Option(tables, features, 0.0, (match.end - 1, head, attached), "arg2")
    return options


def arg1_options(clauses: Clauses, match: Match, arg2: int) -> dict[int, Option]:
    """The tokens that may head the other argument, in this sentence or an earlier one."""
    parse, text = clauses.parse, match.connective.text
    sentences, lemmas, blocks = parse.sentences, parse.lemmas, parse.blocks
    own, own_dep = clauses.shape(arg2), parse.deps[arg2]
    has_subject = bool(own.subject)
    before = neighbour(parse, match.start - 1, -1)[1]
    place = before if before in _BREAKS else "word"
    inside, outside = (f"arg1 {match.connective.syntax}",), ("arg1 earlier",)
    options = {}
    for head, route in _arg1_routes(clauses, match, arg2).items():
        if head in match.tokens or head == arg2 or not is_word(parse, head):
            continue
        shape, dep = clauses.shape(head), parse.deps[head]
        back = sentences[arg2] - sentences[head]
        gap = match.start - clauses.last[head]
        touches = 0 if gap <= 0 else min(gap.bit_length(), 5)
        features: list[Feature] = [
            ("roles", route, dep, own_dep),
            ("place", route, place),
            ("word", text, route),
            ("touches", touches, dep),
            ("subjects", route, bool(shape.subject), has_subject),
            ("same", shape.subject == own.subject, shape.tense == own.tense),
            ("lemma", lemmas[head]),
        ]
        if back:
            start = parse.sentence_starts[sentences[head]]
            following = parse.sentence_starts[sentences[head] + 1]
            features += [
                ("blocks", route, blocks[head] == blocks[arg2], blocks[start - 1] != blocks[head]),
                ("opens", parse.lower[start]),
                ("next opens", parse.lower[following] if back > 1 else ""),
                ("length", (following - start).bit_length()),
                ("from", own_dep, place, match.connective.syntax),
            ]
        else:
            features += [
                ("order", dep, own_dep, head < arg2),
                ("opens", route, shape.marker, parse.tags[clauses.first[head] - 1]),
                ("parallel", route, parse.tags[head] == parse.tags[arg2], has_subject),
            ]
        tokens = match.end - 1, head, arg2
        options[head] = Option(outside if back else inside, features, 0.0, tokens, "arg1")
    return options


def content_head(parse: Parse, head: int, tokens: Ranges) -> int:
    """The head of what is said, where `head` only attributes it: "She left, he said"."""
    if parse.lemmas[head] in SPEECH_VERBS:
        said = parse.child(head, "ccomp")
        if said is not None and any(start <= said < min(end, head) for start, end in tokens):
            return said
    return head


def _is_said(parse: Parse, head: int) -> bool:
    return parse.deps[head] == "ccomp" and parse.lemmas[parse.heads[head]] in SPEECH_VERBS


def _arg1_routes(clauses: Clauses, match: Match, arg2: int) -> dict[int, str]:
    """Each candidate, with the ways in which it is reached."""
    parse, is_head = clauses.parse, clauses.is_head
    subordinate = match.connective.syntax in ("subordinator", "preposition")
    above = [
        head
        for rank, head in enumerate(clauses.above(arg2))
        if is_head[head] or (rank == 0 and head not in match.tokens)
    ]
    if subordinate and above and _is_said(parse, above[0]):
        return {above[0]: _ABOVE[0]}
    routes = dict(zip(above, _ABOVE, strict=False))
    sentence = parse.sentences[arg2]
    near = clauses.before(match.start, len(_BEFORE))
    for route, head in zip(_BEFORE, near, strict=False):
        if parse.sentences[head] == sentence or route == _BEFORE[0]:
            routes[head] = routes.get(head, "") + route
    if subordinate:
        for route, head in zip(_AFTER, clauses.after(arg2, 1), strict=False):
            routes[head] = routes.get(head, "") + route
    for child in parse.children[arg2][:2]:
        if child < match.start and is_head[child]:
            routes[child] = routes.get(child, "") + "child"
    if not above or match.connective.syntax == "adverbial":
        roots = clauses.roots_before(match.start, len(_ROOTS))
        for route, head in zip(_ROOTS, roots, strict=False):
            routes[head] = routes.get(head, "") + route
    return routes

"""The pairs of arguments in a text between which a relation may be implied."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from ..discourse.clauses import Clauses, is_word
from ..discourse.extents import subtree, trim
from ..quotes import SPEECH_VERBS
from .pairs import Argument, Pair, Reading

_MAX_TOKENS = 200
"""Longer stretches are lists or parser failures, and would make the work quadratic."""

_ADJUNCTS = frozenset({"advcl", "conj", "parataxis", "dep"})
_INFINITIVES = frozenset({"xcomp", "acl", "relcl"})


def propose_pairs(reading: Reading) -> list[Pair]:
    """Adjacent sentences of a paragraph, and clauses of a sentence, in the order of Arg2.

    Pairs that an explicit relation links are left out.
    """
    pairs = [*_sentence_pairs(reading), *_clause_pairs(reading)]
    return sorted(pairs, key=lambda pair: (pair.arg2.tokens[0], pair.arg1.tokens[0]))


def detection_features(pair: Pair) -> list[str]:
    """What tells whether a pair is related at all, beyond its arguments' own features."""
    parse, side = pair.parse, pair.boundary
    head = pair.arg2.head
    governor, before = parse.heads[head], max(pair.arg2.tokens[0] - 1, 0)
    link = f"{parse.deps[head]} {parse.cached(Clauses).shape(head).tense}"
    opened = pair.reading.connective_at.get(pair.arg2.tokens[0], "")
    return [
        f"{side} opens={opened}",
        f"{side} before={parse.lower[before]}",
        f"{link} after={parse.tags[before]}",
        f"{link} under={parse.tags[governor]}",
        f"{link} under={parse.lemmas[governor]}",
    ]


def _sentence_pairs(reading: Reading) -> Iterator[Pair]:
    parse = reading.parse
    places = list(zip(parse.sentences, parse.blocks, strict=True))
    linked = {frozenset((places[r.arg1_head], places[r.arg2_head])) for r in reading.explicit}
    sentences = []
    for place, group in groupby(range(len(parse)), places.__getitem__):
        tokens = list(group)
        if any(is_word(parse, i) for i in tokens):
            sentences.append((place, Argument.of(parse, tokens)))
    for (here, first), (there, second) in pairwise(sentences):
        if here[1] == there[1] and frozenset((here, there)) not in linked:
            yield from _checked(reading, first, second)


def _clause_pairs(reading: Reading) -> Iterator[Pair]:
    parse = reading.parse
    clauses = parse.cached(Clauses)
    introduced = {relation.arg2_head for relation in reading.explicit}
    linked = {frozenset((r.arg1_head, r.arg2_head)) for r in reading.explicit}
    for head in clauses.heads:
        main = _main_clause(clauses, head)
        if main is None or frozenset((head, main)) in linked:
            continue
        spliced = parse.deps[head] in ("ccomp", "parataxis") and head < main
        if head in introduced and not spliced:
            continue
        (start, end), (outer_start, outer_end) = subtree(clauses, head), subtree(clauses, main)
        if outer_end - outer_start > _MAX_TOKENS or parse.blocks[head] != parse.blocks[main]:
            continue
        if head > main:
            start = max(start, main + 1)
            start -= parse.pos[start - 1] == "CCONJ" and start - 1 > main
            rest = trim(parse, outer_start, start, main)
        else:
            end = min(end, main)
            rest = trim(parse, end, outer_end, main)
        own = Argument.of(parse, range(start, end))
        other = Argument.of(parse, range(*rest))
        if own and other:
            own, other = own._replace(head=head), other._replace(head=main)
            yield from _checked(reading, *((own, other) if spliced else (other, own)))


def _main_clause(clauses: Clauses, head: int) -> int | None:
    """The clause that this one is set beside, unless it is part of what that one says."""
    parse = clauses.parse
    dep, above = parse.deps[head], parse.heads[head]
    said = parse.lemmas[above] in SPEECH_VERBS or parse.child(head, "mark") is not None
    spliced = dep == "ccomp" and head < above and not said
    if head != above and (dep in _ADJUNCTS or spliced):
        return above if clauses.is_head[above] else None
    if dep in _INFINITIVES and clauses.shape(head).tense == "TO" and head > above + 2:
        return next((i for i in clauses.above(head) if clauses.is_head[i]), None)
    return None


def _checked(reading: Reading, arg1: Argument | None, arg2: Argument | None) -> Iterator[Pair]:
    if arg1 and arg2 and max(len(arg1.tokens), len(arg2.tokens)) <= _MAX_TOKENS:
        yield Pair.of(reading, arg1, arg2)

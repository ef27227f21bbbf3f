"""Turn explicit relations into practice for implicit ones, by hiding their connectives."""

from collections.abc import Iterator

from ..discourse.clauses import Clauses
from .labelled import LabelledPair
from .pairs import Argument, Pair, Reading

_MIN_TOKENS, _MAX_TOKENS = 2, 60


def mine_pairs(reading: Reading) -> Iterator[LabelledPair]:
    """Each explicit relation whose Arg2 closely follows its Arg1, without the connective.

    Two clauses that both have a subject count as sentences, as they would without it.
    """
    parse = reading.parse
    clauses = parse.cached(Clauses)
    for relation in reading.explicit:
        arg1, arg2 = (
            Argument.of(parse, (i for run in ranges for i in range(*run)))
            for ranges in (relation.arg1, relation.arg2)
        )
        if not (arg1 and arg2 and 0 < arg2.tokens[0] - arg1.tokens[-1] <= 8):
            continue
        if all(_MIN_TOKENS <= len(argument.tokens) <= _MAX_TOKENS for argument in (arg1, arg2)):
            whole = clauses.shape(arg1.head).subject and clauses.shape(arg2.head).subject
            pair = Pair(reading, arg1, arg2, "sentence") if whole else Pair.of(reading, arg1, arg2)
            connective = " ".join(parse.lower[i] for i in relation.connective)
            yield LabelledPair(pair, [relation.sense], connective)

"""From offsets in a text to its tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable

from spacy.tokens import Doc


def token_finder(doc: Doc) -> Callable[[Iterable[tuple[int, int]]], tuple[int, ...]]:
    """A function from character spans to the tokens that overlap them, white space aside."""
    words = [token for token in doc if not token.is_space]
    starts, ends = [w.idx for w in words], [w.idx + len(w) for w in words]

    def tokens(spans: Iterable[tuple[int, int]]) -> tuple[int, ...]:
        runs = (words[bisect_right(ends, a) : bisect_left(starts, b)] for a, b in spans)
        return tuple(sorted({word.i for run in runs for word in run}))

    return tokens

"""Put a script's steps in their typical order, and find where it branches."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from .counts import Matrix
from .episodes import Action

# The model is right about order only a little more often than not, so it has one light vote.
_MODEL_VOTE = 0.5
_INDIRECT_VOTE = 3.0
_ROUNDS = 200
_FIRM, _NEARLY = 2 / 3, 0.7
_OUTCOMES = [
    pair.split("/")
    for pair in """accept/decline accept/refuse accept/reject admit/deny approve/reject
    approve/veto confirm/deny convict/acquit convict/clear convict/exonerate die/recover
    die/survive fail/pass fail/succeed find_guilty/acquit grant/deny grant/refuse lose/win
    overturn/uphold plead_guilty/acquit reject/uphold sentence/acquit""".split()
]
"""Opposite outcomes of one process. Unlike "open" and "close", neither leads to the other."""


class Arrow(NamedTuple):
    """Step `first` comes before `second`, by the share `agreement` of the signs in `chains`."""

    first: int
    second: int
    chains: int
    agreement: float


def order_steps(before: Matrix, precedence: Matrix) -> list[int]:
    """The steps' indices, earliest first: the order that the most pairs agree with.

    `before` weighs the corpus's signs, and `precedence` has the model's log odds.
    """
    votes = before + _MODEL_VOTE * expit(precedence)
    np.fill_diagonal(votes, 0)
    votes = votes + _INDIRECT_VOTE * _bradley_terry(votes)
    return _best_order(np.log(votes / votes.T))


def agreement(before: Matrix) -> float | None:
    """The share of the signs that agree with the order of the rows, if there are any."""
    forwards, backwards = np.triu(before, 1).sum(), np.tril(before, -1).sum()
    return float(forwards / (forwards + backwards)) if forwards + backwards else None


def find_alternatives(steps: Sequence[Collection[Action]]) -> Iterator[tuple[int, int]]:
    """The pairs of steps, in their order, that are opposite outcomes."""
    for (i, first), (j, second) in combinations(enumerate(steps), 2):
        pairs = ([a.predicate, b.predicate] for a, b in product(first, second) if a.role == b.role)
        if any(pair in _OUTCOMES or pair[::-1] in _OUTCOMES for pair in pairs):
            yield i, j


def find_arrows(
    before: Matrix, together: Matrix, min_count: int, alternatives: Iterable[tuple[int, int]] = ()
) -> list[Arrow]:
    """Among sorted steps, each one's best attested arrow in and out.

    Most alternatives are seldom told of one protagonist, so they end up on different branches.
    Known `alternatives` are kept apart even where a mixed verdict tells of both. An arrow that
    skips steps gives way to a path through them that is nearly as well attested.
    """
    shares = before / np.maximum(before + before.T, 1e-9)
    firm = (together >= min_count) & (shares >= _FIRM)
    margins = np.triu(together * (2 * shares - 1) * firm, 1)  # the chains for, less those against
    for first, second in alternatives:
        margins[[first, *np.flatnonzero(_widest(margins)[first])], second] = 0
    widest = _widest(margins)
    detours = np.minimum(widest[:, :, None], widest[None]).max(1)
    margins[detours >= _NEARLY * margins] = 0
    best = (margins == margins.max(0)) | (margins == margins.max(1, keepdims=True))
    return [
        Arrow(first, second, int(together[first, second]), float(shares[first, second]))
        for first, second in np.argwhere(best & (margins > 0)).tolist()
    ]


def _widest(margins: Matrix) -> Matrix:
    """The weakest arrow of the best path between each two steps."""
    for step in range(len(margins)):
        margins = np.maximum(margins, np.minimum.outer(margins[:, step], margins[step]))
    return margins


def _bradley_terry(votes: Matrix) -> Matrix:
    """The chance that `a` precedes `b`, as s[a] / (s[a] + s[b]) with a strength for each step.

    By this, steps that are seldom told together are ordered through the others.
    """
    strengths = np.ones(len(votes))
    for _ in range(_ROUNDS):
        strengths = votes.sum(1) / ((votes + votes.T) / np.add.outer(strengths, strengths)).sum(1)
        strengths /= strengths.mean()
    return np.asarray(strengths[:, None] / np.add.outer(strengths, strengths))


def _best_order(gains: Matrix) -> list[int]:
    """The order with the highest sum of `gains[earlier, later]`, built up from every subset's."""
    best: dict[frozenset[int], tuple[float, list[int]]] = {frozenset(): (0.0, [])}
    for size in range(1, len(gains) + 1):
        for subset in map(frozenset, combinations(range(len(gains)), size)):
            endings = ((last, *best[subset - {last}]) for last in subset)
            best[subset] = max(
                (score + float(gains[order, last].sum()), [*order, last])
                for last, score, order in endings
            )
    return best[frozenset(range(len(gains)))][1]

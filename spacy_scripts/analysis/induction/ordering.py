"""Put a script's steps in their typical order, and find where it branches."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from .counts import Matrix

# The model is right about order only a little more often than not, so it has one light vote.
_MODEL_VOTE = 0.5
_INDIRECT_VOTE = 3.0
_ROUNDS = 200
_FIRM, _NEARLY = 2 / 3, 0.7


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


def find_arrows(before: Matrix, together: Matrix, min_count: int) -> list[Arrow]:
    """Among sorted steps, each one's best attested arrow in and out.

    Alternatives are seldom told of one protagonist, so they end up on different branches.
    An arrow that skips steps gives way to a path through them that is nearly as well attested.
    """
    shares = before / np.maximum(before + before.T, 1e-9)
    firm = (together >= min_count) & (shares >= _FIRM)
    margins = np.triu(together * (2 * shares - 1) * firm, 1)  # the chains for, less those against
    widest = margins.copy()  # the weakest arrow of the best path between two steps
    for step in range(len(margins)):
        widest = np.maximum(widest, np.minimum.outer(widest[:, step], widest[step]))
    detours = np.minimum(widest[:, :, None], widest[None]).max(1)
    margins[detours >= _NEARLY * margins] = 0
    best = (margins == margins.max(0)) | (margins == margins.max(1, keepdims=True))
    return [
        Arrow(first, second, int(together[first, second]), float(shares[first, second]))
        for first, second in np.argwhere(best & (margins > 0)).tolist()
    ]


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

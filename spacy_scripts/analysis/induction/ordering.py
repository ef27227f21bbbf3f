"""Put a script's steps in their typical order."""

from itertools import combinations

import numpy as np
from scipy.special import expit

from .counts import Matrix

# The model is right about order only a little more often than not, so it has one light vote.
_MODEL_VOTE = 0.5
_INDIRECT_VOTE = 3.0
_ROUNDS = 200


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

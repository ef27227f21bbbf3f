"""How much some actions of a chain lead one to expect another."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from .counts import Matrix
from .episodes import Action

# The weights of the four terms of an association.
_SEEN, _SEEN_ALIKE, _ALIKE, _SAME_ROLE = 0.8, 1.0, 1.0, 0.25
# Only near-synonyms lend each other much of their counts.
_SHARPNESS = 4
# The share of an expectation that is read straight off the counts.
_COUNTED = 0.25


class Expectation:
    """P(b | A) is proportional to count(b) exp(sum over a in A of association(a, b) / sqrt |A|).

    Most pairs are too rare to count. So an association adds to a pair's own log lift that of the
    pairs whose vectors are like it, the cosine of its vectors, and whether its roles agree.
    """

    def __init__(self, actions: Sequence[Action], together: Matrix, similarity: Matrix) -> None:
        self._counts = together.diagonal()
        self._seen, cosines = together.copy(), np.maximum(similarity, 0)
        for table in (self._seen, cosines):
            np.fill_diagonal(table, 0)
        totals, alike = self._seen.sum(1), cosines**_SHARPNESS
        shares = totals / max(totals.sum(), 1)
        lent, by_chance = alike @ self._seen, np.outer(alike @ totals, shares)
        acts = np.array([action.role == "subject" for action in actions])
        self._association = (
            _SEEN * _log_lift(self._seen, np.outer(totals, shares), prior=4)
            + _SEEN_ALIKE * _log_lift(lent + lent.T, by_chance + by_chance.T, prior=1)
            + _ALIKE * cosines
            + _SAME_ROLE * (acts[:, None] == acts)
        )

    def given(self, told: Sequence[int]) -> Matrix:
        """The probability of each action, given the indices of those that a chain has."""
        return self._mix(told, self._association[told].sum(0) / np.sqrt(len(told)))

    def beside(self, steps: Sequence[int]) -> Matrix:
        """The probability of each action in a chain that has any one of these."""
        return self._mix(steps, np.average(self._association[steps], 0, self._counts[steps]))

    def _mix(self, told: Sequence[int], association: Matrix) -> Matrix:
        counted = self._seen[told].sum(0)
        smoothed = softmax(np.log(self._counts) + association)
        return np.asarray(_COUNTED * counted / max(counted.sum(), 1) + (1 - _COUNTED) * smoothed)


def _log_lift(seen: Matrix, chance: Matrix, prior: float) -> Matrix:
    return np.asarray(np.log((seen + prior) / (chance + prior)))

"""Group the steps that the corpus and the model put in the same chains."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from .counts import Matrix

MIN_STEPS = 3
_MAX_STEPS = 8
_MAX_GROWN = 12
_MAX_SEEDS = 2000

# In a corpus that tells one script over and over, no pair would be commoner than chance. So
# chance never explains more than this share of the commoner step's pairs.
_MAX_CHANCE = 0.04
# A step joins if the corpus shows that it belongs, or the model knows and the corpus allows it.
_MIN_LIFT, _MIN_SURPRISE = 2.5, 4.0
_MIN_ASSOCIATION, _KNOWN = 0.8, 1.2
# It must also be told with this share of the steps so far, lest one step join two scripts.
_MIN_MET = 0.6
# The corpus needs no help from the model about a pair that it has many more times than this.
_FEW = 5
# Two groups are one script if they are this associated, and the corpus does not keep them apart.
_SAME_ASSOCIATION, _SAME_LIFT, _SAME_MET = 1.0, 0.9, 0.5
# The model alone makes no script: the corpus must show this much of the whole.
_SCRIPT_LIFT, _SCRIPT_SURPRISE = 1.5, 8.0
# A step goes if it is tied to the others by less than this share of the best step's ties.
_MIN_TIES = 0.08
# A branch is told with one of the script's steps in at least this share of its episodes.
_MIN_BRANCH, _MAX_BRANCHES = 0.25, 3


class Group(NamedTuple):
    """The indices of a script's steps, and the mean association of their pairs."""

    steps: list[int]
    cohesion: float


class Grouper:
    """Grows scripts from the strongest pairs, a step at a time.

    A pair that is seen in c episodes, where chance gives e, has the lift c / e and the
    surprise c log(c / e) - c + e. Its association is the mean of its log lift and the
    model's `affinity`, or its log lift if that is higher and c is large. Steps with the
    same verb never share a script.
    """

    def __init__(
        self, together: Matrix, affinity: Matrix, verbs: Sequence[str], min_count: int
    ) -> None:
        self._min_count = min_count
        kinds = np.unique(verbs, return_inverse=True)[1]
        self._rivals = kinds[:, None] == kinds
        self._episodes = together.diagonal()
        self._weights = np.sqrt(self._episodes)
        self._seen = seen = np.where(self._rivals, 0, together)
        totals = seen.sum(1)
        chance = np.outer(totals, totals) / max(totals.sum(), 1)
        self._chance = np.minimum(chance, _MAX_CHANCE * np.maximum.outer(totals, totals)) + 1e-6
        lift = np.log((seen + 1) / (self._chance + 1))
        self._association = np.maximum((lift + affinity) / 2, lift * seen / (seen + _FEW))

    def groups(self) -> list[Group]:
        """The scripts, in the order in which they were found. No step is in two."""
        free = np.ones(len(self._seen), dtype=bool)
        found: list[list[int]] = []
        for seed in self._seeds():
            if not free[seed].all():
                continue
            steps = self._core(self._grow(seed, free))
            if same := [other for other in found if self._are_one(steps, other)]:
                script = max(same, key=lambda other: self._between(steps, other))
                if len(joined := self._core(script + steps)) >= MIN_STEPS:
                    script[:] = joined
            elif len(steps) >= MIN_STEPS:
                found.append(steps)
            else:
                continue
            free[steps] = False
        shown = [steps for steps in found if self._is_shown(steps)]
        free[:] = True
        free[[step for steps in shown for step in steps]] = False
        return [
            Group(steps + self._branches(steps, free), self._between(steps, steps))
            for steps in shown
        ]

    def _branches(self, steps: list[int], free: NDArray[np.bool_]) -> list[int]:
        """Take the free steps that go with a part of a script only, as "acquit" does."""
        gains = self._gains(self._seen[steps], self._chance[steps], self._association[steps]).sum(0)
        mostly_here = self._seen[steps].max(0) >= np.maximum(_MIN_BRANCH * self._episodes, _FEW)
        gains *= free & mostly_here & ~self._rivals[steps].any(0)
        best = [int(i) for i in np.argsort(-gains, kind="stable")[:_MAX_BRANCHES] if gains[i]]
        free[best] = False
        return best

    def _seeds(self) -> list[list[int]]:
        gains = np.triu(self._gains(self._seen, self._chance, self._association))
        best = np.argsort(-gains[gains > 0], kind="stable")[:_MAX_SEEDS]
        return list(np.argwhere(gains)[best].tolist())

    def _grow(self, seed: list[int], free: NDArray[np.bool_]) -> list[int]:
        steps = list(seed)
        while len(steps) < _MAX_GROWN:
            seen = self._seen[steps]
            association = np.average(self._association[steps], 0, self._weights[steps])
            # An episode with several of the steps is still one piece of evidence.
            once = np.minimum(self._episodes / np.maximum(seen.sum(0), 1), 1)
            gains = self._gains(once * seen.sum(0), once * self._chance[steps].sum(0), association)
            met = np.average(seen > 0, 0, self._weights[steps])
            gains *= (
                free & ~self._rivals[steps].any(0) & ((seen > 0).sum(0) > 1) & (met >= _MIN_MET)
            )
            if not gains.any():
                break
            steps.append(int(gains.argmax()))
        return steps

    def _gains(self, seen: Matrix, chance: Matrix, association: Matrix) -> Matrix:
        shown = (seen >= _MIN_LIFT * chance) & (_surprise(seen, chance) >= _MIN_SURPRISE)
        known = (seen >= chance) & (association >= _KNOWN)
        enough = (seen >= self._min_count) & (association >= _MIN_ASSOCIATION)
        return np.where(enough & (shown | known), seen * association**2, 0)

    def _is_shown(self, steps: list[int]) -> bool:
        pairs = np.ix_(steps, steps)
        seen, chance = (np.triu(table[pairs], 1).sum() for table in (self._seen, self._chance))
        return bool(seen >= _SCRIPT_LIFT * chance and _surprise(seen, chance) >= _SCRIPT_SURPRISE)

    def _are_one(self, ours: list[int], theirs: list[int]) -> bool:
        """The model half forgets roles: only the corpus tells "arrest X" from "X arrest"."""
        pairs = np.ix_(ours, theirs)
        meet = self._seen[pairs].sum() >= _SAME_LIFT * self._chance[pairs].sum()
        meet &= self._mean(self._seen[pairs] > 0, ours, theirs) >= _SAME_MET
        return bool(meet) and self._between(ours, theirs) >= _SAME_ASSOCIATION

    def _between(self, ours: list[int], theirs: list[int]) -> float:
        return self._mean(self._association[np.ix_(ours, theirs)], ours, theirs)

    def _mean(self, values: NDArray[Any], ours: list[int], theirs: list[int]) -> float:
        """The mean over the pairs of two lists of steps, in which common steps count for more."""
        weights = np.outer(self._weights[ours], self._weights[theirs])
        weights *= ~self._rivals[np.ix_(ours, theirs)]
        return float((values * weights).sum() / max(weights.sum(), 1))

    def _core(self, steps: list[int]) -> list[int]:
        """Drop the step that is least tied to the others, until the script is short and firm."""
        steps = list(steps)
        while len(steps) >= MIN_STEPS:
            pairs = np.ix_(steps, steps)
            ties = (self._seen[pairs] * self._association[pairs]).sum(1)
            clashing = self._rivals[pairs].sum(1) > 1
            if clashing.any():
                ties[~clashing] = np.inf
            elif len(steps) <= _MAX_STEPS and ties.min() >= _MIN_TIES * ties.max():
                break
            del steps[int(ties.argmin())]
        return steps


def _surprise(seen: Matrix, chance: Matrix) -> Matrix:
    return np.asarray(xlogy(seen, seen / chance) - seen + chance)

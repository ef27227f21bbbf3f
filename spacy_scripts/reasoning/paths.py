"""The best path through lists of choices."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..annotations.labels import Relation
from .scorer import Item, Scorer


def transition_scores(scorer: Scorer[Item], steps: Sequence[Sequence[Item]]) -> list[np.ndarray]:
    """For each two neighbouring steps, the `coref_next` score of every pair of choices."""
    return [scorer.pair_scores(a, b, Relation.COREF_NEXT) for a, b in pairwise(steps)]


def viterbi(transitions: Sequence[np.ndarray]) -> list[int]:
    """The choice at each step after the first, on the path with the highest total."""
    best = np.zeros(len(transitions[0]))
    came_from = []
    for scores in transitions:
        totals = best[:, None] + scores
        came_from.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    path = [int(best.argmax())]
    for sources in reversed(came_from[1:]):
        path.append(int(sources[path[-1]]))
    return path[::-1]


def greedy(transitions: Sequence[np.ndarray]) -> list[int]:
    """The choice at each step that best follows the one just made."""
    path = [0]
    for scores in transitions:
        path.append(int(scores[path[-1]].argmax()))
    return path[1:]

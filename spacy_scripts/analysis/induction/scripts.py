"""Induce scripts: count actions, join synonyms into steps, group the steps, order each group."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .counts import common_actions, count_pairs
from .episodes import Action, Episode
from .grouping import MIN_STEPS, Grouper
from .knowledge import bundled_knowledge
from .ordering import agreement, order_steps
from .synonyms import join_synonyms

MIN_COUNT = 3


class Script(NamedTuple):
    """Steps in their typical order. A step is near-synonymous actions, commonest first.

    `cohesion` is the mean association of the steps, and `agreement` the share of the
    corpus's signs of order that agree with theirs.
    """

    steps: Sequence[Sequence[Action]]
    cohesion: float
    agreement: float | None


def induce_scripts(episodes: Iterable[Episode], min_count: int = MIN_COUNT) -> list[Script]:
    """The scripts whose steps are told with each other at least `min_count` times.

    `episodes` is read twice, so it cannot be an iterator.
    """
    actions = common_actions(episodes)
    if len(actions) < MIN_STEPS:
        return []
    knowledge = bundled_knowledge()
    counts = count_pairs(episodes, actions)
    synonyms = join_synonyms(actions, knowledge.similarity(actions), counts)
    edges = np.cumsum([0, *map(len, synonyms)])
    counts = counts.pooled(
        csr_array((np.ones(len(actions), dtype=np.float32), np.concatenate(synonyms), edges))
    )
    steps = [[actions[i] for i in members] for members in synonyms]
    leaders = [step[0] for step in steps]
    verbs = [leader.verb for leader in leaders]
    scripts = []
    for group in Grouper(counts.together, knowledge.affinity(leaders), verbs, min_count).groups():
        precedence = knowledge.precedence([leaders[i] for i in group.steps])
        order = order_steps(counts.before[np.ix_(group.steps, group.steps)], precedence)
        ordered = [group.steps[i] for i in order]
        agreeing = agreement(counts.before[np.ix_(ordered, ordered)])
        scripts.append(Script([steps[i] for i in ordered], group.cohesion, agreeing))
    return scripts


class Matcher:
    """Finds the script that some actions follow."""

    def __init__(self, scripts: Sequence[Script]) -> None:
        self._places = {
            action: (number, place)
            for number, script in enumerate(scripts)
            for place, step in enumerate(script.steps)
            for action in step
        }

    def __call__(self, actions: Iterable[Action]) -> tuple[int, dict[Action, int]] | None:
        """The index of the script with the most of their steps, and each one's step in it."""
        found: dict[int, dict[Action, int]] = defaultdict(dict)
        for action in actions:
            if action in self._places:
                number, place = self._places[action]
                found[number][action] = place
        return max(sorted(found.items()), key=lambda f: len({*f[1].values()}), default=None)

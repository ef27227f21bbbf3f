"""Induce scripts: count actions, join synonyms into steps, group the steps, order each group."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .counts import common_actions, count_pairs
from .episodes import Action, Episode
from .expectation import Expectation
from .grouping import MIN_STEPS, Grouper
from .knowledge import bundled_knowledge
from .ordering import Arrow, agreement, find_alternatives, find_arrows, order_steps
from .synonyms import join_synonyms

MIN_COUNT = 3
_OPTIONAL = 20


class Script(NamedTuple):
    """Steps in their likeliest order. A step is near-synonymous actions, commonest first.

    `arrows` are the orders that the corpus shows, and `optional` the other actions that are
    most expected beside the steps. `cohesion` is the mean association of the steps, and
    `agreement` the share of the corpus's signs of order that agree with theirs.
    """

    steps: Sequence[Sequence[Action]]
    arrows: Sequence[Arrow]
    optional: Sequence[Action]
    cohesion: float
    agreement: float | None


class Induction:
    """The `scripts` whose steps are told with each other at least `min_count` times.

    `episodes` is read twice, so it cannot be an iterator.
    """

    def __init__(self, episodes: Iterable[Episode], min_count: int = MIN_COUNT) -> None:
        self.actions = common_actions(episodes)
        self.index = {action: i for i, action in enumerate(self.actions)}
        self.counts = count_pairs(episodes, self.actions)
        self.scripts = list(self._induce(min_count)) if len(self.actions) >= MIN_STEPS else []
        members = (a for script in self.scripts for a in chain(*script.steps, script.optional))
        self._in_scripts = np.unique([self.index[action] for action in members])

    def guess(self, told: Iterable[Action], count: int) -> list[Action]:
        """The scripts' actions, optional ones too, that a chain with `told` most likely lacks."""
        known = [self.index[action] for action in told if action in self.index]
        others = np.setdiff1d(self._in_scripts, known)
        best = np.argsort(-self._expectation.given(known)[others], kind="stable")[:count]
        return [self.actions[i] for i in others[best]]

    def _induce(self, min_count: int) -> Iterator[Script]:
        actions, knowledge = self.actions, bundled_knowledge()
        similarity = knowledge.similarity(actions)
        both = (similarity + knowledge.likeness(actions)) / 2
        self._expectation = Expectation(actions, self.counts.together, both)
        steps = join_synonyms(actions, similarity, self.counts)
        edges = np.cumsum([0, *map(len, steps)])
        counts = self.counts.pooled(
            csr_array((np.ones(len(actions), dtype=np.float32), np.concatenate(steps), edges))
        )
        leaders = [actions[step[0]] for step in steps]
        verbs = [leader.verb for leader in leaders]
        grouper = Grouper(counts.together, knowledge.affinity(leaders), verbs, min_count)
        for group in grouper.groups():
            precedence = knowledge.precedence([leaders[i] for i in group.steps])
            order = order_steps(counts.before[np.ix_(group.steps, group.steps)], precedence)
            ordered = [group.steps[i] for i in order]
            pairs = np.ix_(ordered, ordered)
            named = [[actions[member] for member in steps[i]] for i in ordered]
            yield Script(
                steps=named,
                arrows=find_arrows(
                    counts.before[pairs],
                    counts.together[pairs],
                    min_count,
                    find_alternatives(named),
                ),
                optional=self._optional([member for i in ordered for member in steps[i]]),
                cohesion=group.cohesion,
                agreement=agreement(counts.before[pairs]),
            )

    def _optional(self, members: list[int]) -> list[Action]:
        ranked = np.argsort(-self._expectation.beside(members), kind="stable").tolist()
        return [self.actions[i] for i in ranked if i not in members][:_OPTIONAL]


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

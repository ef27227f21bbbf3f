"""Count a corpus's pairs of actions, in memory that does not grow with it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .episodes import Action, Episode, Tense

Matrix = NDArray[np.floating]

_MAX_ACTIONS = 2000
_MAX_COUNTED = 200_000

# The weights of the signs that one action came before another.
_STATED, _JOINED, _TENSE = 4.0, 3.5, 2.5
_TOLD_NEXT, _TOLD_NEAR, _TOLD_FAR = 1.5, 0.75, 0.25
# How many events apart two may be, to be next to or near each other.
_NEXT, _NEAR = 2, 5
# News tells the latest event first, so a text's opening events do not precede the rest.
_OPENING = 3


@dataclass(frozen=True)
class Counts:
    """Square tables over actions, or over steps.

    `together` counts the episodes with both, and `linked` the connectives between them.
    `before[a, b]` weighs the signs that `a` happened before `b`.
    """

    together: Matrix
    linked: Matrix
    before: Matrix

    def pooled(self, members: csr_array) -> "Counts":
        """The tables over groups, given a row of 0s and 1s for each group."""
        return Counts(*(members @ table @ members.T for table in vars(self).values()))


def common_actions(episodes: Iterable[Episode]) -> list[Action]:
    """The actions that recur, commonest first."""
    counts: Counter[Action] = Counter()
    for episode in episodes:
        counts.update({occurrence.action for occurrence in episode.occurrences})
        if len(counts) > _MAX_COUNTED:
            counts = Counter(dict(_commonest(counts)[: _MAX_COUNTED // 2]))
    return [action for action, count in _commonest(counts)[:_MAX_ACTIONS] if count > 1]


def count_pairs(episodes: Iterable[Episode], actions: Sequence[Action]) -> Counts:
    """The tables over `actions`. An episode counts once for a pair."""
    index = {action: i for i, action in enumerate(actions)}
    counts = Counts(*np.zeros((3, len(actions), len(actions)), dtype=np.float32))
    for episode in episodes:
        ids = [index.get(occurrence.action) for occurrence in episode.occurrences]
        known = np.array(sorted({i for i in ids if i is not None}), dtype=int)
        counts.together[known[:, None], known] += 1
        for first, second in (*episode.stated, *episode.joined):
            if (a := ids[first]) is not None and (b := ids[second]) is not None:
                counts.linked[[a, b], [b, a]] += 1
        for first, second, weight in _signs(episode):
            if (a := ids[first]) is not None and (b := ids[second]) is not None:
                counts.before[a, b] += weight
    return counts


def _signs(episode: Episode) -> Iterator[tuple[int, int, float]]:
    """The best sign of order for each pair of actions: two positions, and a weight."""
    occurrences = episode.occurrences
    signs = [(*pair, _STATED) for pair in (*episode.stated, *episode.dated)]
    signs += [(*pair, _JOINED) for pair in episode.joined]
    for (i, first), (j, second) in combinations(enumerate(occurrences), 2):
        distance = second.event - first.event
        # "Had left" is earlier only than what is told around it, and mostly before it.
        reach = _NEAR if second.tense == Tense.EARLIER else _NEXT
        tense_tells = distance <= reach or Tense.LATER in (first.tense, second.tense)
        if first.tense != second.tense and tense_tells:
            signs.append((i, j, _TENSE) if first.tense < second.tense else (j, i, _TENSE))
        elif distance <= _NEXT:
            signs.append((i, j, _TOLD_NEXT))
        elif first.event >= _OPENING:
            signs.append((i, j, _TOLD_NEAR if distance <= _NEAR else _TOLD_FAR))
    seen = set()
    for i, j, weight in sorted(signs, key=lambda sign: -sign[2]):
        pair = frozenset((occurrences[i].action, occurrences[j].action))
        if len(pair) == 2 and pair not in seen:
            seen.add(pair)
            yield i, j, weight


def _commonest(counts: Counter[Action]) -> list[tuple[Action, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

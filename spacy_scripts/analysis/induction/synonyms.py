"""Join actions that mean nearly the same into one step.

Vectors alone would join "buy" with "sell" and "convict" with "sentence", and a thesaurus
alone would join verbs in senses that the text does not use. So both have to agree.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from ...linguistics.incidents.words import kind_of
from ...linguistics.thesaurus import read_thesaurus
from .counts import Counts, Matrix
from .episodes import OWNER, ROLES, Action

# The least similarity of synonyms, of a verb and a narrower one, and of any two predicates.
_SYNONYM, _NARROWER, _ANY = 0.65, 0.8, 0.97
# "Shot and killed" are two steps: so is any pair that connectives link this often.
_LINKED_SHARE = 0.03


def join_synonyms(actions: Sequence[Action], similarity: Matrix, counts: Counts) -> list[list[int]]:
    """Groups of indices into `actions`, which come commonest first. Each group's first leads it."""
    groups: dict[int, list[int]] = {}
    for i, action in enumerate(actions):
        if action.role == ROLES[OWNER]:
            continue
        near = np.flatnonzero(similarity[i, :i] >= _SYNONYM)
        leaders = [
            leader
            for leader in near.tolist()
            if leader in groups
            and similarity[i, leader] >= _least_similarity(action, actions[leader])
            and counts.linked[i, leader] <= _LINKED_SHARE * counts.together[i, i]
        ]
        best = max(leaders, key=lambda leader: similarity[i, leader], default=i)
        groups.setdefault(best, []).append(i)
    _join_nouns(groups, actions, counts.together)
    return list(groups.values())


def _join_nouns(groups: dict[int, list[int]], actions: Sequence[Action], together: Matrix) -> None:
    """Put "his arrest" with "arrest X" or "X arrest": whichever keeps the same company."""
    verbs = defaultdict(list)
    for leader in groups:
        verbs[kind_of(actions[leader].predicate)].append(leader)
    for i, action in enumerate(actions):
        if action.role == ROLES[OWNER]:
            candidates = verbs[kind_of(action.predicate)] or [i]
            company = together[candidates] @ together[i] / together[candidates].sum(1)
            groups.setdefault(candidates[int(company.argmax())], []).append(i)


def _least_similarity(first: Action, second: Action) -> float:
    negated = {action.predicate.startswith("not_") for action in (first, second)}
    if first.role != second.role or len(negated) > 1:
        return np.inf
    if first.verb == second.verb:
        return _NARROWER
    table = _thesaurus()
    ours, theirs = ({a.predicate.removeprefix("not_"), a.verb} for a in (first, second))
    return min(table.get(frozenset((a, b)), _ANY) for a in ours for b in theirs)


@cache
def _thesaurus() -> dict[frozenset[str], float]:
    table: dict[frozenset[str], float] = {}
    for verb, synonyms, broader in read_thesaurus():
        table |= {frozenset((verb, other)): _NARROWER for other in broader}
        table |= {frozenset((verb, other)): _SYNONYM for other in synonyms}
    return table

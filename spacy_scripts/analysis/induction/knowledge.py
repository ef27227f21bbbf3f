"""What a script model believes of actions, before the corpus is consulted."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...annotations.labels import Relation
from ...annotations.records import EventTuple
from ...data import FAST
from ...models.checkpoint import read_network
from ...models.network import ScriptNetwork
from ...reasoning.scorer import NetworkScorer, cosines
from ...reasoning.script_model import ScriptModel, load
from .counts import Matrix
from .episodes import ROLES, Action

# A corpus may be all about one thing, so "usual" is judged on the model's own common predicates.
_BACKGROUND = 300


class Knowledge:
    """Square tables over any list of actions."""

    def __init__(self, network: ScriptNetwork, meanings: ScriptModel) -> None:
        self._meanings = meanings
        self._model, self._scorer = ScriptModel(network), NetworkScorer(network)
        predicates = network.vocabulary.predicates[:_BACKGROUND]
        self._usual = {
            role: _events([Action(predicate, role) for predicate in predicates])
            for role in ROLES.values()
        }

    def similarity(self, actions: Sequence[Action]) -> Matrix:
        """How alike their contexts are, which is high for synonyms and for opposites."""
        return self._cosines(self._model, actions)

    def likeness(self, actions: Sequence[Action]) -> Matrix:
        """How alike their meanings are, by vectors that keep opposites and roles apart."""
        return self._cosines(self._meanings, actions)

    def _cosines(self, model: ScriptModel, actions: Sequence[Action]) -> Matrix:
        """Of their vectors, less what all actions of a role have in common."""
        centres = {role: model.embed(usual).mean(0) for role, usual in self._usual.items()}
        vectors = model.embed(_events(actions)) - [centres[a.role] for a in actions]
        return cosines(vectors, vectors)

    def affinity(self, actions: Sequence[Action]) -> Matrix:
        """The log of how much likelier than by chance two are in one chain."""
        events = [*_events(actions), *self._usual["subject"], *self._usual["object"]]
        scores = self._scorer.pair_scores(events, events, Relation.COREF_NEXT)
        scores = (scores + scores.T) / 2
        n = len(actions)
        usual = scores[:n, n:].mean(1)
        return np.asarray(scores[:n, :n] - usual - usual[:, None] + scores[n:, n:].mean())

    def precedence(self, actions: Sequence[Action]) -> Matrix:
        """The log odds that the row's action happens before the column's."""
        events = _events(actions)
        relations = (Relation.ASYNCHRONOUS, Relation.COREF_NEXT)
        scores = np.sum([self._scorer.pair_scores(events, events, r) for r in relations], axis=0)
        return np.asarray(scores - scores.T)


@cache
def bundled_knowledge() -> Knowledge:
    """That of the bundled weights, on whose scale the thresholds of induction are set."""
    return Knowledge(read_network(FAST), load())


def _events(actions: Sequence[Action]) -> list[EventTuple]:
    return [(p, "he", None) if role == "subject" else (p, None, "he") for p, role in actions]

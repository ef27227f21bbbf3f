"""Ask a trained model what happens next, and why."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from ..annotations.events import Event
from ..annotations.labels import DISCOURSE_RELATIONS, Relation
from ..annotations.records import EventTuple, normalise_event
from ..data import BUNDLED
from ..errors import ScriptsError
from ..models.checkpoint import read_network
from ..models.network import ScriptNetwork
from .paths import transition_scores, viterbi
from .prediction import Predictor
from .scorer import NetworkScorer

EventLike = Event | EventTuple
Candidate = TypeVar("Candidate", bound=EventLike)
Item = TypeVar("Item")


class ScriptModel:
    """Script knowledge. Get one from `spacy_scripts.load()` or an embedder's `scripts`.

    An event is an `Event` or a `(predicate, subject, object)` tuple; a story is a list of
    events in order; a relation is a `Relation` or its name.
    """

    def __init__(self, network: ScriptNetwork) -> None:
        self._network = network
        self._scorer = NetworkScorer(network)
        self._predictor = Predictor(network)

    def embed(self, events: Iterable[EventLike]) -> NDArray[np.float32]:
        """One vector for each event, as the rows of an array."""
        with torch.no_grad():
            return np.asarray(self._network(_tuples(events)).cpu(), dtype=np.float32)

    def energy(self, head: EventLike, tail: EventLike, relation: Relation | str) -> float:
        """How implausible it is that `relation` links `head` to `tail`."""
        scores = self._scorer.pair_scores([_tuple(head)], [_tuple(tail)], Relation(relation))
        return -float(scores[0, 0])

    def rank(
        self,
        story: Iterable[EventLike],
        candidates: Iterable[Candidate],
        relation: Relation | str = Relation.COREF_NEXT,
    ) -> list[tuple[Candidate, float]]:
        """The candidates with their scores as tails of `relation`, best first."""
        heads, given, relation = _story(story), _listed(candidates), Relation(relation)
        if not given:
            return []
        scores = self._scorer.story_scores(heads, _tuples(given), relation)
        return [(given[i], float(scores[i])) for i in np.argsort(-scores, kind="stable")]

    def predict(
        self,
        story: Iterable[EventLike],
        relation: Relation | str = Relation.COREF_NEXT,
        k: int = 5,
    ) -> list[tuple[EventTuple, float]]:
        """The `k` best tails among all known events, cast with the story's participants."""
        return self.predict_many([story], [relation], k)[0][Relation(relation)]

    def predict_many(
        self,
        stories: Iterable[Iterable[EventLike]],
        relations: Iterable[Relation | str] = (Relation.COREF_NEXT,),
        k: int = 5,
    ) -> list[dict[Relation, list[tuple[EventTuple, float]]]]:
        """`predict` for each story and relation, several times faster than one by one."""
        if not isinstance(k, int | np.integer) or k < 0:
            raise ScriptsError(f"`k` must be a whole number, 0 or more, but it is {k!r}.")
        named = [
            _story([e.resolved() if isinstance(e, Event) else e for e in _listed(story)])
            for story in _listed(stories)
        ]
        wanted = [relations] if isinstance(relations, str) else relations
        return self._predictor(named, [Relation(relation) for relation in wanted], k)

    def relation(self, head: EventLike, tail: EventLike) -> dict[Relation, float]:
        """The probability of each discourse relation, likeliest first.

        It assumes that one of the nine holds, and that all are equally common.
        """
        energies = torch.tensor([self.energy(head, tail, r) for r in DISCOURSE_RELATIONS])
        found = zip(DISCOURSE_RELATIONS, (-energies.double()).softmax(0).tolist(), strict=True)
        return dict(sorted(found, key=lambda item: -item[1]))

    def complete(
        self,
        start: EventLike,
        choices: Iterable[Iterable[Candidate]],
        end: EventLike | None = None,
    ) -> list[Candidate]:
        """One event from each list of choices: the best path from `start` to `end`."""
        given = [_listed(step) for step in _listed(choices)]
        if not all(given):
            raise ScriptsError("Each list of choices needs at least one event.")
        steps = [[_tuple(start)], *map(_tuples, given), *([] if end is None else [[_tuple(end)]])]
        path = viterbi(transition_scores(self._scorer, steps)) if given else []
        return [step[choice] for step, choice in zip(given, path, strict=False)]


def load(path: str | Path | None = None) -> ScriptModel:
    """Load the bundled model, or a folder of weights, or a trained pipeline's."""
    return ScriptModel(read_network(BUNDLED if path is None else Path(path)))


def _tuple(event: Any) -> EventTuple:
    if isinstance(event, Event):
        return event.as_tuple()
    if (found := normalise_event(event)) is None:
        raise ScriptsError(
            'Expected an Event or a tuple such as ("die", "john", None), but got '
            f"{event!r}. A story is a list of these, even if it has only one."
        )
    return found


def _listed(items: Iterable[Item]) -> list[Item]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise ScriptsError(
            f"Expected a list of events, even if it has only one, but got {items!r}."
        )
    return list(items)


def _tuples(events: Iterable[EventLike]) -> list[EventTuple]:
    return [_tuple(event) for event in _listed(events)]


def _story(events: Iterable[EventLike]) -> Sequence[EventTuple]:
    if not (story := _tuples(events)):
        raise ScriptsError("The story is empty. Give at least one event.")
    return story

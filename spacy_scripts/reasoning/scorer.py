"""What a system must do to answer questions about scripts, and how a network does it."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

import numpy as np
import torch

from ..annotations.labels import DISCOURSE_RELATIONS, Relation
from ..annotations.records import EventTuple
from ..models.network import Encoded, ScriptNetwork

Events = Sequence[EventTuple]
Item = TypeVar("Item", contravariant=True)

_BATCH_SIZE = 4096


class Scorer(Protocol[Item]):
    """Scores events, or sentences too, against each other. Higher is more plausible."""

    def pair_scores(
        self, heads: Sequence[Item], tails: Sequence[Item], relation: Relation
    ) -> np.ndarray:
        """(H, T): each tail after each head."""

    def story_scores(
        self, story: Sequence[Item], tails: Sequence[Item], relation: Relation
    ) -> np.ndarray:
        """(T,): each tail after the whole story."""
        return np.asarray(self.pair_scores(story, tails, relation).mean(axis=0))

    def relation_scores(self, head: Item, tail: Item) -> np.ndarray:
        """(9,): each discourse relation as the link between two events."""
        return np.array([self.pair_scores([head], [tail], r)[0, 0] for r in DISCOURSE_RELATIONS])

    def similarity(self, first: Item, second: Item) -> float:
        """How alike two events are."""
        return float(self.pair_scores([first], [second], Relation.COREF_NEXT)[0, 0])


def cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The cosine of each row of `left` with each row of `right`; 0 for a zero row."""
    norms = np.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=1))
    return np.asarray(left @ right.T / np.maximum(norms, 1e-12))


class NetworkScorer(Scorer[EventTuple]):
    """A network's negated energies."""

    def __init__(self, network: ScriptNetwork) -> None:
        self.network = network

    @torch.no_grad()
    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        parts = [self.network.energies(*part, relation) for part in self._encode(heads, tails)]
        return -torch.cat(parts, dim=1).cpu().numpy()

    @torch.no_grad()
    def story_scores(self, story: Events, tails: Events, relation: Relation) -> np.ndarray:
        parts = [self.network.story_energies(*p, relation) for p in self._encode(story, tails)]
        return -torch.cat(parts).cpu().numpy()

    @torch.no_grad()
    def relation_scores(self, head: EventTuple, tail: EventTuple) -> np.ndarray:
        [pair] = self._encode([head], [tail])
        return np.array([-float(self.network.energies(*pair, r)) for r in DISCOURSE_RELATIONS])

    @torch.no_grad()
    def similarity(self, first: EventTuple, second: EventTuple) -> float:
        vectors = self._encoded([first, second]).vectors.cpu().numpy()
        return float(cosines(vectors, vectors)[0, 1])

    def _encode(
        self, heads: Events, tails: Events
    ) -> Iterator[tuple[Encoded, torch.Tensor, torch.Tensor]]:
        for start in range(0, len(tails), _BATCH_SIZE):
            events = [*heads, *tails[start : start + _BATCH_SIZE]]
            rows = torch.arange(len(events), device=self.network.device)
            yield self._encoded(events), rows[: len(heads)], rows[len(heads) :]

    def _encoded(self, events: Events) -> Encoded:
        return self.network.encode(events)

"""What a system must do to answer questions about scripts, and how a network does it."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
import torch

from ..annotations.labels import Relation
from ..annotations.records import EventTuple
from ..models.network import Encoded, ScriptNetwork

Events = Sequence[EventTuple]

_BATCH_SIZE = 4096


class Scorer(Protocol):
    """Scores events against each other. Higher is more plausible."""

    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        """(H, T): each tail after each head."""

    def story_scores(self, story: Events, tails: Events, relation: Relation) -> np.ndarray:
        """(T,): each tail after the whole story."""
        return np.asarray(self.pair_scores(story, tails, relation).mean(axis=0))


class NetworkScorer(Scorer):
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

    def _encode(
        self, heads: Events, tails: Events
    ) -> Iterator[tuple[Encoded, torch.Tensor, torch.Tensor]]:
        for start in range(0, len(tails), _BATCH_SIZE):
            events = [*heads, *tails[start : start + _BATCH_SIZE]]
            rows = torch.arange(len(events), device=self.network.device)
            yield self.network.encode(events), rows[: len(heads)], rows[len(heads) :]

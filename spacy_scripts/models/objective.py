"""The training objective: a sampler, a loss, and how much each relation counts."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ..annotations.story import Story
from .losses import Ranking
from .network import Encoded, ScriptNetwork
from .triplets import Triplets, make_triplets

Loss = Callable[[Ranking], Tensor]
Sampler = Callable[[ScriptNetwork, Encoded, Triplets], Iterable[Ranking]]


@dataclass(frozen=True)
class Objective:
    """The loss of a batch of stories, per event.

    In a share `masking` of the batches, one mention stands for every protagonist. Names
    then tell nothing, and the network has to learn what follows what. With
    `mixed_precision`, matrix products on a GPU are in bfloat16.
    """

    loss: Loss
    sampler: Sampler
    weights: Mapping[str, float]
    masking: float
    mixed_precision: bool

    def __call__(self, network: ScriptNetwork, stories: Sequence[Story]) -> Tensor | None:
        """The loss, or `None` if the stories have no triplet."""
        mention = _random_mention(stories) if random.random() < self.masking else None
        triplets = make_triplets(stories, network.device, mention)
        if not triplets.pairs:
            return None
        device = network.device
        half = self.mixed_precision and device.type == "cuda"
        with torch.autocast(device.type, torch.bfloat16, enabled=half):
            rankings = list(self.sampler(network, network.encode(triplets.events), triplets))
        total = torch.zeros((), device=device)
        for ranking in rankings:
            total = total + self.weights.get(ranking.name, 1.0) * self.loss(ranking)
        return total / len(triplets.events)


def _random_mention(stories: Sequence[Story]) -> str | None:
    mentions = [s.events[i][slot] for s in stories for chain in s.chains for i, slot in chain]
    return random.choice(mentions) if mentions else None

"""A trained classifier as one member of another."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from ...linguistics.implicit.pairs import Pair
from .checkpoint import read_network
from .scorer import Labels, PairScorer
from .words import WordVectors

_UNKNOWN = 1e-3
"""The probability that it gives to a sense that it lacks."""


class FrozenScorer(PairScorer):
    """The log-probabilities of the classifier that `weights` names. It learns nothing."""

    def __init__(self, labels: Labels, *, weights: str) -> None:
        super().__init__(Labels(labels.senses, ()))
        self.network = read_network(weights).requires_grad_(False)
        theirs = list(self.network.labels.senses)
        self._columns = [[*theirs, sense].index(sense) for sense in labels.senses]

    def start(self, pairs: Sequence[Pair], vectors: Callable[[], WordVectors]) -> None:
        pass

    def describe(self) -> Any:
        return None

    def restore(self, description: Any, state: dict[str, Tensor]) -> None:
        pass

    def read(self, pair: Pair) -> Pair:
        return pair

    def forward(self, features: Sequence[Pair]) -> Tensor:
        chances = self.network.eval()(features).softmax(1).clamp(min=1e-6)
        return torch.nn.functional.pad(chances, (0, 1), value=_UNKNOWN)[:, self._columns].log()

    def borrowed(self) -> set[str]:
        return set(self.state_dict())

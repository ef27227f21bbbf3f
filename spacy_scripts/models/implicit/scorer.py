"""What every architecture for implicit relations provides."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ...linguistics.implicit.pairs import Pair
from .words import WordVectors


class Labels(NamedTuple):
    """The senses to tell apart, and the connectives that a second task predicts."""

    senses: Sequence[str]
    connectives: Sequence[str]

    @property
    def width(self) -> int:
        """The number of scores for a pair: the senses', then the connectives'."""
        return len(self.senses) + len(self.connectives)


class PairScorer(nn.Module):
    """Pairs of arguments in, a score for each label out: `(n_pairs, labels.width)`.

    A scorer is usable after `start`, which readies it for training, or after `restore`.
    """

    def __init__(self, labels: Labels) -> None:
        super().__init__()
        self.labels = labels

    def start(self, pairs: Sequence[Pair], vectors: Callable[[], WordVectors]) -> None:
        """Choose vocabularies from the training pairs, and fetch what is pretrained."""
        raise NotImplementedError

    def describe(self) -> Any:
        """What `start` chose, as plain data."""
        raise NotImplementedError

    def restore(self, description: Any, state: dict[str, Tensor]) -> None:
        """Take the shape that `describe` gave. The caller then loads `state`."""
        raise NotImplementedError

    def read(self, pair: Pair) -> Any:
        """What `forward` needs of a pair. Training reads each pair once."""
        raise NotImplementedError

    def penalty(self) -> Tensor | float:
        """What is added to the mean loss, to keep the weights small."""
        return 0.0

    def borrowed(self) -> set[str]:
        """The names of the weights that are fetched, and so are not saved."""
        return set()

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return next(self.parameters()).device

    def ids(self, values: Any) -> Tensor:
        """Whole numbers as a tensor on the scorer's device."""
        return torch.as_tensor(values, dtype=torch.long, device=self.device)

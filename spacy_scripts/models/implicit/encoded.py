"""A small network over the shared encoder's vectors of the arguments."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ...linguistics.implicit.pairs import Pair
from .scorer import Labels, PairScorer
from .words import WordVectors


class EncodedScorer(PairScorer):
    """scores = MLP([m1; m2; m1 * m2; h1; h2; h1 * h2; f2]), each projected to `width`.

    m is the mean vector of an argument's tokens, h its head's and f its first token's.
    """

    def __init__(self, labels: Labels, *, width: int, hidden: int, dropout: float) -> None:
        super().__init__(labels)
        self.width, self.hidden, self.dropout = width, hidden, dropout

    def start(self, pairs: Sequence[Pair], vectors: Callable[[], WordVectors]) -> None:
        self.restore({"encoder_width": self.read(pairs[0]).shape[1] if pairs else 0}, {})

    def describe(self) -> Any:
        return {"encoder_width": self.means.in_features}

    def restore(self, description: Any, state: dict[str, Tensor]) -> None:
        self.drop = nn.Dropout(self.dropout)
        self.means = nn.Linear(description["encoder_width"], self.width)
        self.words = nn.Linear(description["encoder_width"], self.width)
        self.output = nn.Sequential(
            nn.Linear(7 * self.width, self.hidden),
            nn.GELU(),
            self.drop,
            nn.Linear(self.hidden, self.labels.width),
        )

    def read(self, pair: Pair) -> Tensor:
        """`(5, encoder width)`: m1, m2, h1, h2 and f2."""
        vectors, (first, second) = pair.reading.vectors, pair.arguments
        rows = vectors[[first.head, second.head, second.tokens[0], *first.tokens, *second.tokens]]
        words, *arguments = rows.float().split([3, len(first.tokens), len(second.tokens)])
        return torch.cat([*(own.mean(0, keepdim=True) for own in arguments), words]).half()

    def forward(self, features: Sequence[Tensor]) -> Tensor:
        rows = self.drop(torch.stack(list(features)).to(self.device).float())
        m1, m2 = self.means(rows[:, :2]).unbind(1)
        h1, h2, f2 = self.words(rows[:, 2:]).unbind(1)
        scores: Tensor = self.output(torch.cat([m1, m2, m1 * m2, h1, h2, h1 * h2, f2], dim=1))
        return scores

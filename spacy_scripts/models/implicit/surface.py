"""A linear model over surface features."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...errors import PipelineError
from ...linguistics.implicit.pairs import Pair
from ...linguistics.implicit.proposals import detection_features
from ...linguistics.implicit.surface import layout_features, word_features, word_pairs
from .scorer import Labels, PairScorer
from .words import WordVectors

_GROUPS: dict[str, Callable[[Pair], list[str]]] = {
    "layout": layout_features,
    "words": word_features,
    "word_pairs": word_pairs,
    "detection": detection_features,
}


class SurfaceScorer(PairScorer):
    """scores[y] = beta_y . phi + b_y

    `features` maps each group of features to the value that its members have in phi.
    Those seen in fewer than `min_count` training pairs are dropped.
    """

    def __init__(
        self, labels: Labels, *, features: dict[str, float], min_count: int, l2: float
    ) -> None:
        super().__init__(Labels(labels.senses, ()))
        if unknown := features.keys() - _GROUPS.keys():
            raise PipelineError(
                f"Unknown features {', '.join(sorted(unknown))}. Use: {', '.join(_GROUPS)}."
            )
        self.groups, self.min_count, self.l2 = dict(sorted(features.items())), min_count, l2

    def start(self, pairs: Sequence[Pair], vectors: Callable[[], WordVectors]) -> None:
        description = {}
        for group in self.groups:
            counts = Counter(name for pair in pairs for name in pair.cached(_GROUPS[group]))
            description[group] = sorted(f for f, n in counts.items() if n >= self.min_count)
        self.restore(description, {})

    def describe(self) -> Any:
        return {group: list(rows) for group, rows in self._rows.items()}

    def restore(self, description: Any, state: dict[str, Tensor]) -> None:
        self._rows: dict[str, dict[str, int]] = {}
        values: list[float] = []
        for group, value in self.groups.items():
            self._rows[group] = {f: i for i, f in enumerate(description[group], len(values))}
            values += [value] * len(self._rows[group])
        self.register_buffer("values", torch.tensor(values), persistent=False)
        self.beta = nn.Parameter(torch.zeros(len(values), self.labels.width))
        self.bias = nn.Parameter(torch.zeros(self.labels.width))

    def read(self, pair: Pair) -> np.ndarray:
        """The rows of the pair's features."""
        found = (map(rows.get, pair.cached(_GROUPS[group])) for group, rows in self._rows.items())
        return np.array([row for rows in found for row in rows if row is not None], np.int64)

    def forward(self, features: Sequence[np.ndarray]) -> Tensor:
        rows = self.ids(np.concatenate(features))
        offsets = self.ids(np.cumsum([0, *map(len, features[:-1])]))
        values = self.get_buffer("values")[rows]
        scores = functional.embedding_bag(
            rows, self.beta, offsets, mode="sum", per_sample_weights=values
        )
        return scores + self.bias

    def penalty(self) -> Tensor | float:
        return self.l2 * self.beta.square().sum()

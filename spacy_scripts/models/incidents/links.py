"""Whether two mentions tell of one happening."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from ..heads import Head, wrap_head
from .calibration import best_threshold, f1

_CONTEXT = 7  # tokens on each side


class Pairs(NamedTuple):
    """P pairs among the M mentions of one text.

    vectors (M, 2, width): see `mention_vectors`. pairs (P, 2): rows of `vectors`. features (P, F).
    labels (P,): whether each is one happening. is_gold: whether people said so.
    """

    vectors: Tensor
    pairs: Tensor
    features: Tensor
    labels: Tensor | None = None
    is_gold: bool = False


def mention_vectors(tokens: Tensor, triggers: Sequence[int]) -> Tensor:
    """(M, 2, width): the vector of each trigger, and the mean of those around it."""
    places = torch.tensor(triggers, dtype=torch.long)
    around = torch.zeros(len(places), tokens.shape[1])
    for offset in range(-_CONTEXT, _CONTEXT + 1):
        around += tokens[(places + offset).clamp(0, len(tokens) - 1)]
    return torch.stack([tokens[places].float(), around / (2 * _CONTEXT + 1)], 1)


class PairScorer(Head):
    """An MLP over a pair's features, and its cosines: of words, contexts and a projection."""

    threshold: Tensor

    def __init__(
        self, *, width: int, features: int, rank: int, hidden: int, dropout: float
    ) -> None:
        super().__init__()
        self.projection = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, rank, bias=False))
        self.layers = nn.Sequential(
            nn.Linear(features + 3, hidden), nn.ReLU(), nn.Linear(hidden, 1)
        )
        self.register_buffer("threshold", torch.zeros(()))

    @classmethod
    def survey(cls, examples: Sequence[Pairs]) -> dict[str, Any]:
        return {"width": examples[0].vectors.shape[2], "features": examples[0].features.shape[1]}

    def forward(self, text: Pairs) -> Tensor:
        """(P,): the log odds that each pair is one happening."""
        (words, contexts), (first, second) = text.vectors.unbind(1), text.pairs.T
        cosines = [
            4 * (units[first] * units[second]).sum(1, keepdim=True) - 2
            for units in map(nn.functional.normalize, (words, contexts, self.projection(words)))
        ]
        return self.layers(torch.cat([text.features, *cosines], 1))[:, 0]

    def margins(self, text: Pairs) -> Tensor:
        """(P,): how far each logit is above the calibrated threshold."""
        return self(text) - self.threshold

    def loss(self, examples: Sequence[Pairs]) -> Tensor:
        logits, labels = self._run(examples)
        return nn.functional.binary_cross_entropy_with_logits(logits, labels.float())

    def score(self, examples: Sequence[Pairs]) -> float:
        """Pairwise F1 among the gold mentions."""
        logits, labels = self._run([text for text in examples if text.is_gold])
        return f1(logits > best_threshold(logits, labels), labels)

    def calibrate(self, examples: Sequence[Pairs]) -> None:
        self.threshold.fill_(best_threshold(*self._run([t for t in examples if t.is_gold])))

    def _run(self, examples: Sequence[Pairs]) -> tuple[Tensor, Tensor]:
        labels = [text.labels for text in examples if text.labels is not None]
        return torch.cat([self(text) for text in examples]), torch.cat(labels)


@registry.architectures("spacy_scripts.MentionPairScorer.v1")
def mention_pair_scorer(rank: int, hidden: int, dropout: float) -> Model:
    """A head that joins the mentions of an incident."""
    return wrap_head(PairScorer, rank=rank, hidden=hidden, dropout=dropout)

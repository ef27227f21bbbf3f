"""Which words tell of a happening, and whether it took place."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import torch
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from ..heads import Head, wrap_head
from .calibration import best_threshold, f1

TRIGGER, HAPPENED = range(2)
_LEAST_COUNT = 5


class Words(NamedTuple):
    """N candidate words of one text.

    vectors, heads (N, width): the encoder's vectors of the words and of their heads.
    labels (N, 2): 1 or 0 for TRIGGER and for HAPPENED, or -1 where that is unknown.
    is_gold (2,): whether people gave each label. The others are inferred, and are not scored.
    """

    vectors: Tensor
    heads: Tensor
    features: Sequence[Sequence[str]]
    labels: Tensor | None = None
    is_gold: tuple[bool, bool] = (False, False)


class TriggerTagger(Head):
    """`W relu(A word + B head + features) + wide(features)`: two logits a word."""

    thresholds: Tensor

    def __init__(self, *, width: int, features: Sequence[str], hidden: int, dropout: float) -> None:
        super().__init__()
        self._ids = {feature: i for i, feature in enumerate(features)}
        self.word = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, hidden))
        self.head = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, hidden, bias=False))
        self.features = nn.EmbeddingBag(len(features), hidden + 2, mode="sum")
        nn.init.normal_(self.features.weight, std=0.02)
        self.output = nn.Sequential(nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, 2))
        self.register_buffer("thresholds", torch.zeros(2))

    @classmethod
    def survey(cls, examples: Sequence[Words]) -> dict[str, Any]:
        counts = Counter(name for words in examples for row in words.features for name in row)
        features = sorted(name for name, count in counts.items() if count >= _LEAST_COUNT)
        return {"width": examples[0].vectors.shape[1], "features": features}

    def forward(self, words: Words) -> Tensor:
        """(N, 2): the log odds that each word is a trigger, and that it happened."""
        known = self._ids
        rows = [[known[name] for name in row if name in known] for row in words.features]
        offsets = torch.tensor([0, *accumulate(map(len, rows))][:-1], dtype=torch.long)
        bags = self.features(
            torch.tensor([i for row in rows for i in row], dtype=torch.long), offsets
        )
        hidden = self.word(words.vectors.float()) + self.head(words.heads.float()) + bags[:, 2:]
        return self.output(hidden) + bags[:, :2]

    def margins(self, words: Words) -> Tensor:
        """(N, 2): how far each logit is above its calibrated threshold."""
        return self(words) - self.thresholds

    def loss(self, examples: Sequence[Words]) -> Tensor:
        logits, labels = self._run(examples)
        known = labels >= 0
        return nn.functional.binary_cross_entropy_with_logits(logits[known], labels[known].float())

    def score(self, examples: Sequence[Words]) -> float:
        """The mean of the two outputs' F1."""
        scores = [f1(logits > 0, labels) for _, logits, labels in self._gold(examples)]
        return sum(scores) / len(scores)

    def calibrate(self, examples: Sequence[Words]) -> None:
        for output, logits, labels in self._gold(examples):
            self.thresholds[output] = best_threshold(logits, labels)

    def _run(self, examples: Sequence[Words]) -> tuple[Tensor, Tensor]:
        batch = Words(
            torch.cat([words.vectors for words in examples]),
            torch.cat([words.heads for words in examples]),
            [row for words in examples for row in words.features],
        )
        return self(batch), torch.cat([w.labels for w in examples if w.labels is not None])

    def _gold(self, examples: Sequence[Words]) -> list[tuple[int, Tensor, Tensor]]:
        """Each output that has gold labels, with its logits and those labels."""
        found = []
        for output in (TRIGGER, HAPPENED):
            if gold := [words for words in examples if words.is_gold[output]]:
                logits, labels = (values[:, output] for values in self._run(gold))
                found.append((output, logits[labels >= 0], labels[labels >= 0] == 1))
        return found


@registry.architectures("spacy_scripts.TriggerTagger.v1")
def trigger_tagger(hidden: int, dropout: float) -> Model:
    """A head that finds triggers, and tells whether each happened."""
    return wrap_head(TriggerTagger, hidden=hidden, dropout=dropout)

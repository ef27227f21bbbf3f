"""The light connective classifier: a log-linear model over options and their features."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count, product
from typing import Any

import numpy as np
import torch
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn
from torch.nn import functional

from ..linguistics.discourse.choices import Decision, Feature, Option
from .heads import Head, wrap_head

PENALTIES = {"usage": 2.0, "arguments": 3.0, "sense": 6.0}
"""The strength of the L2 penalty for each kind of decision, chosen on GUM."""

_MIN_COUNT = 2


class ConnectiveClassifier(Head):
    """P(option) is proportional to exp(prior + the sum of its features' weights).

    An example is one document's decisions.

    features: the features that each table has weights for.
    penalties: each weight's L2 penalty, for one example.
    """

    def __init__(self, *, features: Mapping[str, Sequence[Feature]], penalties: Tensor) -> None:
        super().__init__()
        rows = count()
        self.rows = {name: {tuple(f): next(rows) for f in features[name]} for name in features}
        self.weight = nn.Parameter(torch.zeros(next(rows)))
        self.penalties = penalties

    @classmethod
    def survey(cls, examples: Sequence[Sequence[Decision]]) -> dict[str, Any]:
        counts = Counter(
            (decision.kind, *key)
            for example in examples
            for decision in example
            for option in decision.options
            for key in product(option.tables, option.features)
        )
        tables: dict[str, dict[Feature, float]] = {}
        for (kind, name, feature), seen in counts.items():
            if seen >= _MIN_COUNT:
                tables.setdefault(name, {})[feature] = PENALTIES[kind] / len(examples)
        return {
            "features": {name: list(table) for name, table in tables.items()},
            "penalties": torch.tensor([p for table in tables.values() for p in table.values()]),
        }

    def forward(self, options: Sequence[Option]) -> Tensor:
        """Each option's log-odds against one with no features and no prior."""
        rows: list[int] = []
        starts = []
        for names, features, *_ in options:
            starts.append(len(rows))
            for table in filter(None, map(self.rows.get, names)):
                rows += [row for row in map(table.get, features) if row is not None]
        bags, offsets = (torch.from_numpy(np.array(ids, dtype=np.int64)) for ids in (rows, starts))
        sums = functional.embedding_bag(bags, self.weight[:, None], offsets, mode="sum")
        return sums[:, 0] + torch.tensor([option.prior for option in options])

    def loss(self, examples: Sequence[Sequence[Decision]]) -> Tensor:
        """The mean, for an example, of -sum(log P(a right option)) + penalty * |w|^2 / 2."""
        penalty = (self.penalties * self.weight.square()).sum() / 2
        return penalty - self._chances(examples).log().sum() / len(examples)

    def score(self, examples: Sequence[Sequence[Decision]]) -> float:
        """The share of decisions in which the right options have most of the probability."""
        return (self._chances(examples) > 0.5).float().mean().item()

    @torch.no_grad()
    def scores(self, kind: str, options: Sequence[Option]) -> list[float]:
        """The log-odds of each option, whose tables already tell its kind."""
        return self(options).tolist() if options else []

    def _chances(self, examples: Sequence[Sequence[Decision]]) -> Tensor:
        decisions = [decision for example in examples for decision in example]
        odds = self([option for d in decisions for option in d.options]).clamp(-30, 30).exp()
        right = torch.tensor([is_right for d in decisions for is_right in d.right])
        owners = torch.repeat_interleave(torch.tensor([len(d.options) for d in decisions]))
        zeros = torch.zeros(len(decisions))
        return zeros.index_add(0, owners, odds * right) / zeros.index_add(0, owners, odds)


@registry.architectures("spacy_scripts.ConnectiveClassifier.v1")
def connective_classifier() -> Model:
    """It decides whether words are a connective, and chooses their arguments and sense."""
    return wrap_head(ConnectiveClassifier)

"""Losses: how much worse true triplets should have done against false ones."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor
from torch.nn import functional as F

EXCLUDED = 1e4


class Ranking(NamedTuple):
    """The energies of P true triplets and of their negatives.

    name: a relation, "context" or "relation"; the objective weights rankings by it.
    positives (P,).
    negatives (G, K): in groups. One with the energy `EXCLUDED` takes no part.
    groups (P,): the group that each positive competes with.
    """

    name: str
    positives: Tensor
    negatives: Tensor
    groups: Tensor


@dataclass(frozen=True)
class MarginLoss:
    """sum of max(0, margin + f(t) - f(t*))"""

    margin: float

    def __call__(self, ranking: Ranking) -> Tensor:
        negatives = F.embedding(ranking.groups, ranking.negatives)
        return (self.margin + ranking.positives.unsqueeze(1) - negatives).relu().sum()


@dataclass(frozen=True)
class SoftmaxLoss:
    """sum of -log(exp(-f(t)) / (exp(-f(t)) + sum of exp(-f(t*))))"""

    def __call__(self, ranking: Ranking) -> Tensor:
        negatives = (-ranking.negatives).logsumexp(1).index_select(0, ranking.groups)
        return F.softplus(ranking.positives + negatives).sum()

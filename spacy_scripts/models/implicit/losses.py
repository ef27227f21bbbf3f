"""What a pair scorer is trained to minimise."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .scorer import PairScorer

Loss = Callable[[Tensor, Tensor], Tensor]
"""Scores and target distributions, both `(n_pairs, n_senses)`, to a loss for each pair."""

NO_CONNECTIVE = -1


class Instance(NamedTuple):
    """A pair as a scorer has read it, its distribution over senses, and its connective's id.

    The distribution is all zeros where only the connective is known.
    """

    features: Any
    senses: Tensor
    connective: int = NO_CONNECTIVE


def cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    """- sum_y p(y) log softmax(scores)[y]"""
    return -(targets * scores.log_softmax(1)).sum(1)


def hinge(scores: Tensor, targets: Tensor) -> Tensor:
    """sum over wrong y of max(0, 1 - scores[right] + scores[y])"""
    right = scores.gather(1, targets.argmax(1, keepdim=True))
    wrong = targets < targets.amax(1, keepdim=True)
    return ((1 - right + scores).relu() * wrong).sum(1)


def pair_loss(
    scorer: PairScorer, instances: Sequence[Instance], *, loss: Loss, connectives: float = 0.0
) -> Tensor:
    """The mean loss on senses, plus `connectives` times the cross-entropy of connectives."""
    scores = scorer([instance.features for instance in instances]).float()
    targets = torch.stack([instance.senses for instance in instances]).to(scores.device)
    total = loss(scores[:, : targets.shape[1]], targets).sum()
    if connectives and scorer.labels.connectives:
        total = total + connectives * functional.cross_entropy(
            scores[:, targets.shape[1] :],
            scorer.ids([instance.connective for instance in instances]),
            ignore_index=NO_CONNECTIVE,
            reduction="sum",
        )
    return total / len(instances) + scorer.penalty()

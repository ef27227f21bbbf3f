"""Fit, on held-out pairs, the few numbers that make a network's scores probabilities."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ...linguistics.implicit.labelled import LabelledDoc
from .losses import cross_entropy
from .network import PairNetwork


@torch.no_grad()
def calibrate(network: PairNetwork, docs: Sequence[LabelledDoc]) -> None:
    """Set `mix` and `platt` to the values under which the labels are likeliest."""
    senses = list(network.labels.senses)
    known = [e for doc in docs for e in doc.labelled if e.senses[0] in senses]
    if known:
        scores = network.member_scores([example.pair for example in known])
        labels = [senses.index(example.senses[0]) for example in known]
        network.mix.copy_(
            _weigh(scores, labels, torch.full([len(scores)], 1 / len(scores)), lowest=0.0)
        )
    if proposed := [pair for doc in docs for pair in doc.proposed]:
        terms = network.margins(proposed)
        scores = torch.stack([torch.zeros_like(terms), terms], dim=2)
        labels = [int(related) for doc in docs for related in doc.related]
        start = torch.tensor([*[1 / len(network.detectors)] * len(network.detectors), 0.0])
        network.platt.copy_(_weigh(scores, labels, start, lowest=None))


def _weigh(scores: Tensor, labels: list[int], start: Tensor, lowest: float | None) -> Tensor:
    """The best weights for `(n_terms, n_pairs, n_labels)` scores.

    A weak pull towards `start` keeps them finite where the pairs are few.
    """
    from scipy.optimize import minimize

    scores, start = scores.cpu().double(), start.cpu().double()
    targets = torch.eye(scores.shape[2])[labels]

    def loss(values: Sequence[float]) -> float:
        weights = torch.tensor(values)
        logits = torch.einsum("k,kps->ps", weights, scores)
        return float(cross_entropy(logits, targets).sum() + (weights - start).square().sum())

    return torch.tensor(minimize(loss, start.numpy(), bounds=[(lowest, None)] * len(start)).x)

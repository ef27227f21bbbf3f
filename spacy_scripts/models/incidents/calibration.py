"""F1, and the threshold that is best for it."""

import torch
from torch import Tensor

_THRESHOLDS = torch.linspace(-2, 2, 17)
_SMOOTHING = 5


def f1(guessed: Tensor, labels: Tensor) -> float:
    """Of two boolean tensors."""
    return float(2 * (guessed & labels).sum() / (guessed.sum() + labels.sum()).clamp(min=1))


def best_threshold(logits: Tensor, labels: Tensor) -> float:
    """The middle of the best run of thresholds, which a small set tells better than a peak."""
    scores = torch.tensor([f1(logits > threshold, labels) for threshold in _THRESHOLDS])
    best = int(scores.unfold(0, _SMOOTHING, 1).mean(1).argmax())
    return float(_THRESHOLDS[best + _SMOOTHING // 2])

"""Train a head without a config."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..models.heads import Head, build_head
from ..models.optimizers import adamw
from .fit import Schedule, fit, reseed, shuffled


def train_head(
    architecture: str,
    examples: Sequence[Any],
    schedule: Schedule,
    *,
    batch_size: int,
    learn_rate: float,
    weight_decay: float = 0.0,
) -> Head:
    """A head with the architecture's default settings, trained with AdamW."""
    reseed(schedule.seed)
    head = build_head({"@architectures": architecture}, examples)
    batches, optimizers = partial(shuffled, examples, batch_size), adamw(head, weight_decay)
    fit(head, batches, head.loss, schedule, learn_rate=learn_rate, clip=0, optimizers=optimizers)
    return head

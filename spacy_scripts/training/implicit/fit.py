"""The training loop of a pair scorer."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from tqdm import tqdm

from ...models import optimizers
from ...models.implicit.losses import Lesson
from ...models.implicit.scorer import PairScorer

Objective = Callable[[PairScorer, Sequence[Lesson]], Tensor]

_WARM_UP = 0.06


class Schedule(NamedTuple):
    """How one stage runs. With `decay`, the rate rises and then falls to 0 in a line."""

    epochs: int
    batch_size: int
    learn_rate: float
    decay: bool = True


def fit(
    scorer: PairScorer,
    lessons: Sequence[Lesson],
    schedule: Schedule,
    *,
    objective: Objective,
    make_optimizers: Callable[[PairScorer], optimizers.Optimizers],
    judge: Callable[[], float] | None = None,
    name: str = "train",
) -> None:
    """Train in place. With `judge`, keep the weights of the epoch that it rates highest."""
    steppers = make_optimizers(scorer)
    trained = [p for p in scorer.parameters() if p.requires_grad]
    starts = range(0, len(lessons), schedule.batch_size)
    total = schedule.epochs * len(starts)
    best, kept = float("-inf"), None
    with tqdm(total=total, desc=name, unit="step") as progress:
        for epoch in range(schedule.epochs):
            order = random.sample(lessons, len(lessons))
            scorer.train()
            for step, start in enumerate(starts, start=epoch * len(starts)):
                objective(scorer, order[start : start + schedule.batch_size]).backward()
                dense = [p for p in trained if p.grad is not None and not p.grad.is_sparse]
                torch.nn.utils.clip_grad_norm_(dense, 1.0)
                share = min((step + 1) / (_WARM_UP * total), 1 - step / total)
                optimizers.step(steppers, schedule.learn_rate * (share if schedule.decay else 1))
                progress.update()
            scorer.eval()
            if judge is not None:
                rating = judge()
                progress.set_postfix(dev=f"{100 * rating:.1f}")
                if rating >= best:
                    best, kept = rating, [p.detach().clone() for p in trained]
    for weights, saved in zip(trained, kept or (), strict=False):
        weights.data.copy_(saved)

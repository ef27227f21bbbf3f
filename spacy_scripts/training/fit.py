"""The one training loop. `fit` runs it on a PyTorch module, and `loop.py` on a spaCy pipeline."""

import random
import sys
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Generic, TypeVar

import torch
from thinc.api import fix_random_seed
from torch import Tensor, nn
from tqdm import tqdm

from ..atomic import write_atomic
from ..errors import InputError
from ..models import optimizers as optim
from ..weights import Tensors, load_state, under
from .checkpoints import Progress, checkpoint_from_bytes, checkpoint_to_bytes
from .processes import ProcessGroup

Batch = TypeVar("Batch")
Item = TypeVar("Item")

_ALONE = ProcessGroup()


@dataclass(frozen=True)
class Schedule:
    """When a training evaluates, saves and stops. A limit of 0 is no limit.

    eval_frequency: the steps between evaluations. The last step is always evaluated.
    patience: stop this many steps after the best evaluation.
    """

    max_steps: int = 0
    max_epochs: int = 0
    eval_frequency: int = 0
    patience: int = 0
    checkpoint_steps: int = 200
    seed: int = 0


def reseed(*place: int) -> None:
    """Make all chance from here on depend only on `place`, so no random state need be saved."""
    fix_random_seed(zlib.crc32(repr(place).encode()))


def shuffled(items: Sequence[Item], size: int, rng: random.Random) -> Iterator[list[Item]]:
    """One epoch of the items, in batches of `size`."""
    order = rng.sample(items, len(items))
    return (order[start : start + size] for start in range(0, len(order), size))


class Loop(ABC, Generic[Batch]):
    """Seeding, epochs, evaluation, early stopping and checkpoints, in one process or several."""

    def __init__(
        self, schedule: Schedule, checkpoint: Path | None, group: ProcessGroup = _ALONE
    ) -> None:
        self.schedule, self.checkpoint, self.group = schedule, checkpoint, group
        self.progress = Progress()
        self.epoch = self.taken = 0

    @abstractmethod
    def batches(self, rng: random.Random) -> Iterable[Batch]:
        """This process's batches for one epoch."""

    @abstractmethod
    def update(self, batch: Batch) -> None:
        """Take one step."""

    @abstractmethod
    def evaluate(self) -> None:
        """Add the dev score to `progress.scores`, and keep the model if it is the best."""

    @abstractmethod
    def get_state(self) -> Tensors:
        """All that it takes, beside `progress`, to go on as if nothing had happened."""

    @abstractmethod
    def set_state(self, state: Tensors) -> None:
        """The reverse of `get_state`."""

    def resume(self) -> None:
        """Go to where the checkpoint is, if there is one."""
        file, group = self.checkpoint, self.group
        data = file.read_bytes() if file and group.is_main and file.exists() else None
        if (data := group.broadcast(data)) is None:
            return
        state, self.progress = checkpoint_from_bytes(data, str(file))
        self.set_state(state)
        if len(places := self.progress.places) == group.size:
            self.epoch, self.taken = places[group.rank]
        else:  # the corpus is shared out differently now, so the epoch starts again
            self.epoch = places[0][0]
        if group.is_main:
            print(f"Resuming after step {self.progress.step}, from {file}")

    def run(self) -> None:
        """Train to the end."""
        schedule, progress, batches = self.schedule, self.progress, self._epochs()
        while not self._is_done():
            batch = next(batches, None)
            if any(self.group.gather(batch is None)) or batch is None:
                break
            progress.step += 1
            reseed(schedule.seed, self.group.rank, progress.step)
            self.update(batch)
            if due := schedule.eval_frequency and progress.step % schedule.eval_frequency == 0:
                self.evaluate()
            if progress.step and (due or progress.step % schedule.checkpoint_steps == 0):
                self.save_checkpoint()
        if not progress.scores or progress.scores[-1][1] < progress.step:
            self.evaluate()
            self.save_checkpoint()

    def save_checkpoint(self) -> None:
        """Write the checkpoint, if the training has one."""
        self.progress.places = self.group.gather((self.epoch, self.taken))
        if self.checkpoint and self.group.is_main:
            write_atomic(self.checkpoint, checkpoint_to_bytes(self.get_state(), self.progress))

    def _epochs(self) -> Iterator[Batch]:
        last = self.schedule.max_epochs
        for epoch in range(self.epoch, last) if last > 0 else count(self.epoch):
            self.epoch = epoch
            reseed(self.schedule.seed, self.epoch)
            rng = random.Random(f"{self.schedule.seed} {self.epoch}")
            for batch in islice(self.batches(rng), self.taken, None):
                self.taken += 1
                yield batch
            if not self.taken:
                raise InputError("The training corpus is empty.")
            self.taken = 0

    def _is_done(self) -> bool:
        schedule, step, scores = self.schedule, self.progress.step, self.progress.scores
        first_best = max(scores, key=lambda evaluation: evaluation[0])[1] if scores else step
        return 0 < schedule.max_steps <= step or 0 < schedule.patience <= step - first_best


def fit(
    module: nn.Module,
    batches: Callable[[random.Random], Iterable[Batch]],
    loss: Callable[[Batch], Tensor],
    schedule: Schedule,
    *,
    learn_rate: float,
    warmup: float | None = 0.06,
    clip: float = 1.0,
    optimizers: optim.Optimizers | None = None,
    score: Callable[[], float] | None = None,
    checkpoint: Path | None = None,
    device: str | None = None,
    name: str = "train",
) -> Progress:
    """Train a module in place for `schedule.max_steps`, and leave it in evaluation mode.

    batches: gives one epoch, drawing from the generator that it is given.
    warmup: the rate rises for this share of the steps, then falls to 0. `None` keeps it constant.
    optimizers: by default `optimizers.adamw(module)`.
    score: rates the module on dev data. The weights that it rates highest are kept.
    checkpoint: a file from which an interrupted training goes on.
    """
    module.to(device)
    steppers = optimizers or optim.adamw(module)
    frozen = {key for key, weight in module.named_parameters() if not weight.requires_grad}
    best: Tensors = {}

    def trained() -> Tensors:
        return {key: t.clone() for key, t in module.state_dict().items() if key not in frozen}

    def restore(weights: Tensors) -> None:
        load_state(module, module.state_dict() | weights, str(checkpoint))

    class ModuleLoop(Loop[Batch]):
        def batches(self, rng: random.Random) -> Iterable[Batch]:
            return batches(rng)

        def update(self, batch: Batch) -> None:
            module.train()
            (value := loss(batch)).backward()
            step, total = self.progress.step, schedule.max_steps
            share = min(step / max(warmup * total, 1), 1 - (step - 1) / total) if warmup else 1
            optim.step(steppers, learn_rate * share, clip)
            bar.set_postfix(loss=value.item(), refresh=False)
            bar.update()

        @torch.no_grad()
        def evaluate(self) -> None:
            module.eval()
            progress = self.progress
            progress.scores.append((score() if score else 0.0, progress.step))
            if score:
                line = f"{name}: step {progress.step}, dev {progress.scores[-1][0]:.4f}"
                bar.write(line, file=sys.stderr)
                if progress.best_step == progress.step:
                    best.update(trained())

        def get_state(self) -> Tensors:
            parts = {"last": trained(), "best": best, "state": optim.get_state(steppers)}
            return {f"{part}/{key}": t for part in parts for key, t in parts[part].items()}

        def set_state(self, state: Tensors) -> None:
            restore(under(state, "last/"))
            best.update(under(state, "best/"))
            optim.set_state(steppers, under(state, "state/"))

    loop = ModuleLoop(schedule, checkpoint)
    loop.resume()
    with tqdm(total=schedule.max_steps, initial=loop.progress.step, desc=name, unit="step") as bar:
        loop.run()
    restore(best)
    module.eval()
    return loop.progress

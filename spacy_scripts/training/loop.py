"""The training loop on a spaCy pipeline.

It reads the same `[training]` block as `spacy train`, and calls the same components.
"""

import random
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.loop import (
    create_before_to_disk_callback,
    create_evaluation_callback,
    subdivide_batch,
    update_meta,
)
from spacy.util import registry, resolve_dot_names

from ..errors import PipelineError
from ..pipeline.event_embedder import EventEmbedder
from ..pipeline.heads import HeadPipe
from ..weights import Tensors, to_bytes, to_tensor, under
from .checkpoints import FILE_NAME
from .config import share_batch
from .corpus import StoryCorpus
from .fit import Loop, Schedule, reseed
from .processes import ProcessGroup


class Training(Loop[list[Example]]):
    """A training that keeps its checkpoint and its best pipeline so far in `folder`."""

    def __init__(
        self, nlp: Language, folder: Path, group: ProcessGroup, checkpoint_steps: int
    ) -> None:
        self.nlp, self.folder = nlp, folder
        config = nlp.config.interpolate()
        batcher = config["training"]["batcher"]
        if type(batcher.get("size")) is int:
            batcher["size"] = share_batch(batcher["size"], group.size)
        self.settings = T = registry.resolve(config["training"], schema=ConfigSchemaTraining)
        self._corpus, dev = resolve_dot_names(config, [T["train_corpus"], T["dev_corpus"]])
        seed = group.broadcast(random.getrandbits(32) if T["seed"] is None else T["seed"])
        limits = (T[key] for key in ("max_steps", "max_epochs", "eval_frequency", "patience"))
        schedule = Schedule(*limits, checkpoint_steps=checkpoint_steps, seed=seed)  # type: ignore[misc]
        super().__init__(schedule, folder / FILE_NAME, group)
        self.progress.step = -1  # spaCy's steps count from 0
        self._score = create_evaluation_callback(nlp, dev, T["score_weights"])
        self._before_to_disk = create_before_to_disk_callback(T["before_to_disk"])
        self._began, self._words = time.monotonic(), 0
        self._log = lambda info: None

    @property
    def best(self) -> Path:
        """The folder of the best pipeline so far."""
        return self.folder / f"model-{self.progress.best_step}"

    def run(self) -> None:
        """Train to the end, from the checkpoint if there is one."""
        self.resume()
        for _ in range(self.progress.step + 1):
            self.settings["optimizer"].step_schedules()
        self._distribute()
        if not self.group.is_main:
            return super().run()
        with self.nlp.select_pipes(disable=self.settings["frozen_components"]):
            self._log, end_log = self.settings["logger"](self.nlp, sys.stdout, sys.stderr)
        try:
            super().run()
        finally:
            end_log()

    def batches(self, rng: random.Random) -> Iterator[list[Example]]:
        """As in spaCy, a `max_epochs` of -1 streams, and any other holds the corpus in memory."""
        if self.schedule.max_epochs < 0:
            examples = share_corpus(self._corpus, self.nlp, self.group)
        else:
            examples = rng.sample(self._held, len(self._held))
        batch = None
        for batch in self.settings["batcher"](examples):
            yield batch
        if batch is None and not self.group.is_main:
            yield []  # the corpus has fewer examples than there are processes

    def update(self, batch: list[Example]) -> None:
        T, progress = self.settings, self.progress
        if T["before_update"]:
            T["before_update"](self.nlp, {"step": progress.step, "epoch": self.epoch})
        parts = list(subdivide_batch(batch, T["accumulate_gradient"]))
        for part in parts:
            self.nlp.update(
                part,
                drop=T["dropout"],
                losses=progress.losses,
                sgd=False,  # type: ignore[arg-type]
                exclude=T["frozen_components"],
                annotates=T["annotating_components"],
            )
        # Gradients are averaged after each part, so every process must have as many.
        missing = max(self.group.gather(len(parts))) - len(parts)
        for _, pipe in trainable(self.nlp):
            for _ in range(missing):
                pipe.learner.backward([])
            pipe.finish_update(T["optimizer"])
        T["optimizer"].step_schedules()
        self._words += sum(map(len, batch))
        if progress.step % T["eval_frequency"]:
            self._log(None)

    def evaluate(self) -> None:
        T, progress, group = self.settings, self.progress, self.group
        with self.nlp.use_params(T["optimizer"].averages):
            score, others = group.broadcast(self._score() if group.is_main else (0.0, {}))
        progress.scores.append((score, progress.step))
        info = {
            "epoch": self.epoch,
            "step": progress.step,
            "score": score,
            "other_scores": others,
            "losses": progress.losses,
            "checkpoints": progress.scores,
            "seconds": int(time.monotonic() - self._began),
            "words": self._words,
        }
        with self.nlp.select_pipes(disable=T["frozen_components"]):
            update_meta(T, self.nlp, info)
        progress.losses, progress.performance = {}, self.nlp.meta["performance"]
        if group.is_main and progress.best_step == progress.step:
            self.save_pipeline(self.best)
        self._log(info | {"output_path": str(self.best)})

    def get_state(self) -> Tensors:
        state = {}
        for name, pipe in trainable(self.nlp):
            state[f"weights/{name}"] = to_tensor(pipe.to_bytes(exclude=["vocab"]))
            if hasattr(pipe, "get_state"):
                state |= {f"state/{name}/{key}": t for key, t in pipe.get_state().items()}
        return state

    def set_state(self, state: Tensors) -> None:
        restore_pipeline(self.nlp, state)

    def save_checkpoint(self) -> None:
        """A pipeline is whole before a checkpoint names it, and stays until none does."""
        super().save_checkpoint()
        if self.group.is_main:
            for pipeline in set(self.folder.glob("model-*")) - {self.best}:
                shutil.rmtree(pipeline)

    def save_pipeline(self, path: Path) -> None:
        """Save the pipeline as it is now, as `spacy train` would."""
        shutil.rmtree(path, ignore_errors=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        self.nlp.meta["performance"] = dict(self.progress.performance)
        with self.nlp.use_params(self.settings["optimizer"].averages):
            self._before_to_disk(self.nlp).to_disk(path)

    @cached_property
    def _held(self) -> list[Example]:
        reseed(self.schedule.seed)
        return list(share_corpus(self._corpus, self.nlp, self.group))

    def _distribute(self) -> None:
        for name, pipe in trainable(self.nlp) if self.group.size > 1 else ():
            if not isinstance(pipe, EventEmbedder):
                raise PipelineError(
                    f"`{name}` cannot be trained by several processes. Add it to "
                    "training.frozen_components, or train without torchrun."
                )
            pipe.learner.distribute()


def share_corpus(corpus: Any, nlp: Language, group: ProcessGroup) -> Iterable[Example]:
    """This process's share of one pass over the corpus."""
    if isinstance(corpus, StoryCorpus):
        return corpus(nlp, group.rank, group.size)
    return islice(corpus(nlp), group.rank, None, group.size)


def trainable(nlp: Language) -> Iterator[tuple[str, Any]]:
    """The components that training changes, with their names."""
    frozen = nlp.config["training"]["frozen_components"]
    for name, pipe in nlp.pipeline:
        learns = getattr(pipe, "is_trainable", False) and pipe.model not in (True, False, None)  # type: ignore[attr-defined]
        idle = isinstance(pipe, HeadPipe) and not pipe.own_heads
        if learns and not idle and name not in frozen:
            yield name, pipe


def restore_pipeline(nlp: Language, state: Tensors) -> None:
    """Give the components the weights and the optimisers' state that a checkpoint has."""
    for name, pipe in trainable(nlp):
        pipe.from_bytes(to_bytes(state[f"weights/{name}"]), exclude=["vocab"])
        if hasattr(pipe, "set_state"):
            pipe.set_state(under(state, f"state/{name}/"))

"""spaCy's training loop, with checkpoints and with several processes.

It reads the same `[training]` block as `spacy train`, and calls the same components.
"""

import random
import shutil
import sys
import time
from pathlib import Path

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

from ..atomic import write_atomic
from ..errors import PipelineError
from ..pipeline.event_embedder import EventEmbedder
from .batches import Batches, reseed
from .checkpoints import FILE_NAME, Progress, checkpoint_to_bytes, restore_checkpoint, trainable
from .config import share_batch
from .team import Team


class Training:
    """A training that keeps its checkpoint and its best pipeline so far in `folder`."""

    def __init__(self, nlp: Language, folder: Path, team: Team) -> None:
        self.nlp, self.folder, self.team = nlp, folder, team
        config = nlp.config.interpolate()
        batcher = config["training"]["batcher"]
        if type(batcher.get("size")) is int:
            batcher["size"] = share_batch(batcher["size"], team.size)
        self.settings = T = registry.resolve(config["training"], schema=ConfigSchemaTraining)
        train, dev = resolve_dot_names(config, [T["train_corpus"], T["dev_corpus"]])
        self.seed = team.follow(random.getrandbits(32) if T["seed"] is None else T["seed"])
        self.batches = Batches(nlp, train, T["batcher"], T["max_epochs"], self.seed, team)
        self.progress = Progress()
        self._score = create_evaluation_callback(nlp, dev, T["score_weights"])
        self._before_to_disk = create_before_to_disk_callback(T["before_to_disk"])
        self._began, self._words = time.monotonic(), 0

    @property
    def best(self) -> Path:
        """The folder of the best pipeline so far."""
        return self.folder / f"model-{self.progress.best_step}"

    def run(self, checkpoint_steps: int) -> None:
        """Train to the end, from the checkpoint if there is one."""
        self._resume()
        self._distribute()
        T, progress = self.settings, self.progress
        log, end_log = (lambda info: None), (lambda: None)
        if self.team.leads:
            with self.nlp.select_pipes(disable=T["frozen_components"]):
                log, end_log = T["logger"](self.nlp, sys.stdout, sys.stderr)
        batches = iter(self.batches)
        try:
            while not self._is_done():
                batch = next(batches, None)
                if any(self.team.gather(batch is None)):
                    break
                self._update(batch or [])
                due = progress.step % T["eval_frequency"] == 0
                log(self._evaluate() if due else None)
                if progress.step and (due or progress.step % checkpoint_steps == 0):
                    self._save_checkpoint()
            if progress.scores[-1][1] < progress.step:
                log(self._evaluate())
                self._save_checkpoint()
        finally:
            end_log()

    def save_pipeline(self, path: Path) -> None:
        """Save the pipeline as it is now, as `spacy train` would."""
        shutil.rmtree(path, ignore_errors=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        self.nlp.meta["performance"] = dict(self.progress.performance)
        with self.nlp.use_params(self.settings["optimizer"].averages):
            self._before_to_disk(self.nlp).to_disk(path)

    def _resume(self) -> None:
        file = self.folder / FILE_NAME
        data = self.team.follow(file.read_bytes() if self.team.leads and file.exists() else None)
        if data is None:
            return
        self.progress = progress = restore_checkpoint(self.nlp, data, str(file))
        if len(progress.places) == self.team.size:
            self.batches.epoch, self.batches.taken = progress.places[self.team.rank]
        else:  # the corpus is shared out differently now, so the epoch starts again
            self.batches.epoch = progress.places[0][0]
        for _ in range(progress.step + 1):
            self.settings["optimizer"].step_schedules()
        if self.team.leads:
            print(f"Resuming after step {progress.step}, from {file}")

    def _distribute(self) -> None:
        for name, pipe in trainable(self.nlp) if self.team.size > 1 else ():
            if not isinstance(pipe, EventEmbedder):
                raise PipelineError(
                    f"`{name}` cannot be trained by several processes. Add it to "
                    "training.frozen_components, or train without torchrun."
                )
            pipe.learner.distribute()

    def _is_done(self) -> bool:
        T, step, scores = self.settings, self.progress.step, self.progress.scores
        if not scores:
            return False
        first_best = max(scores, key=lambda evaluation: evaluation[0])[1]
        return 0 < T["max_steps"] <= step or 0 < T["patience"] <= step - first_best

    def _update(self, batch: list[Example]) -> None:
        T, progress = self.settings, self.progress
        progress.step += 1
        reseed(self.seed, self.team.rank, progress.step)
        if T["before_update"]:
            T["before_update"](self.nlp, {"step": progress.step, "epoch": self.batches.epoch})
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
        missing = max(self.team.gather(len(parts))) - len(parts)
        for _, pipe in trainable(self.nlp):
            for _ in range(missing):
                pipe.learner.backward([])
            pipe.finish_update(T["optimizer"])
        T["optimizer"].step_schedules()
        self._words += sum(map(len, batch))

    def _evaluate(self) -> dict[str, object]:
        """Score the pipeline, keep it if it is the best, and give spaCy's logger its `info`."""
        T, progress = self.settings, self.progress
        with self.nlp.use_params(T["optimizer"].averages):
            score, others = self.team.follow(self._score() if self.team.leads else (0.0, {}))
        progress.scores.append((score, progress.step))
        info = {
            "epoch": self.batches.epoch,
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
        if self.team.leads and progress.best_step == progress.step:
            self.save_pipeline(self.best)
        return info | {"output_path": str(self.best)}

    def _save_checkpoint(self) -> None:
        """A pipeline is whole before a checkpoint names it, and stays until none does."""
        self.progress.places = self.team.gather((self.batches.epoch, self.batches.taken))
        if self.team.leads:
            write_atomic(self.folder / FILE_NAME, checkpoint_to_bytes(self.nlp, self.progress))
            for pipeline in set(self.folder.glob("model-*")) - {self.best}:
                shutil.rmtree(pipeline)

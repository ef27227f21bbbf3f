"""Dev scores of one training: whole, killed and resumed, and on two processes."""

import json
from pathlib import Path

import typer

from spacy_scripts.cli.common import report
from spacy_scripts.models.checkpoint import FILE_NAME as WEIGHTS
from spacy_scripts.training.checkpoints import FILE_NAME as CHECKPOINT

from .cluster import kill
from .processes import COMMAND, CONFIG, TWO_PROCESSES, measure, start, wait_until

_SIZES = {"encoder.width": 64, "encoder.word_width": 48, "encoder.hidden": 96, "context.hidden": 96}
_SMALL = [f"--components.event_embedder.model.{name}={size}" for name, size in _SIZES.items()]


def main(stories: Path, work: Path, steps: int = 160) -> None:
    """Train a narrow version of the default model on STORIES, three times."""
    work.mkdir(parents=True)
    train = ["train", CONFIG, stories, *_SMALL, "--paths.host=null"]
    train += [f"--training.max_steps={steps}", f"--training.eval_frequency={steps // 2}"]
    runs = {
        "whole": [*COMMAND, *train],
        "resumed": [*COMMAND, *train, "--checkpoint-steps", steps * 3 // 8],
        "two-processes": [*TWO_PROCESSES, *train],
    }
    doomed = start([*runs["resumed"], "-o", work / "resumed"])
    wait_until(lambda: any((work / "resumed").rglob(CHECKPOINT)), doomed)
    kill(doomed)
    rows = []
    for name, command in runs.items():
        measure([*command, "-o", work / name])
        best, whole = (work / run / "model-best" for run in (name, "whole"))
        scores = json.loads((best / "meta.json").read_text())["performance"]
        weights = {(folder / "event_embedder" / WEIGHTS).read_bytes() for folder in (best, whole)}
        row = {task: 100 * scores[task] for task in ("mcnc_paper", "mcnc_strict")}
        rows.append({"run": name, **row, "the same weights": str(len(weights) == 1)})
    report({"Dev scores": rows}, None)


if __name__ == "__main__":
    typer.run(main)

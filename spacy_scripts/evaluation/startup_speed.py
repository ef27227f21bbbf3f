"""What a command costs before any work, beside a process that only loads the host."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..errors import ScriptsError
from .experiments import Tables

_SENTENCE = "Ann sold the farm because she needed money."


def measure_startup(model: str, preset: str, repeats: int) -> Tables:
    """CPU time and peak memory of whole processes on one sentence: medians of alternating runs."""
    with TemporaryDirectory() as folder:
        Path(folder, "a.txt").write_text(_SENTENCE)
        host = str(Path(model).absolute()) if Path(model).exists() else model
        ours, models = ("-m", "spacy_scripts"), ("--model", host, "--preset", preset)
        commands = {
            "spacy.load": ("-c", f"import spacy; spacy.load({host!r})"),
            "annotate": (*ours, "annotate", "a.txt", *models),
            "predict": (*ours, "predict", _SENTENCE, *models),
            "python alone": ("-c", ""),
            "--help": (*ours, "--help"),
            "count": (*ours, "count", "annotate.jsonl", "--by", "predicate"),
            "export": (*ours, "export", "annotate.jsonl", "-o", "tables"),
        }
        runs = [[_run(name, c, folder) for name, c in commands.items()] for _ in range(repeats)]
    medians = np.median(runs, axis=0).tolist()
    return {
        f"Start-up, {preset} preset": [
            {
                "command": name,
                "CPU ms": round(1000 * seconds),
                "% of spacy.load": 100 * seconds / medians[0][0],
                "peak MB": round(peak / 1e6),
            }
            for name, (seconds, peak) in zip(commands, medians, strict=True)
        ]
    }


def _run(name: str, arguments: tuple[str, ...], folder: str) -> tuple[float, int]:
    """The process's CPU seconds and peak bytes. What it prints is kept under its name."""
    with TemporaryDirectory() as cache, Path(folder, f"{name}.jsonl").open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=folder,
            stdout=output,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"SPACY_SCRIPTS_CACHE": cache},
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise ScriptsError(f"`{name}` failed. To see why, run: python {' '.join(arguments)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit

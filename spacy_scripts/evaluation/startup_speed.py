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
# A child's peak memory starts at its parent's size, so a small process launches each.
_LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[2:], stdout=open(sys.argv[1], "wb"))
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status)
"""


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
    with TemporaryDirectory() as cache:
        done = subprocess.run(
            [sys.executable, "-c", _LAUNCHER, f"{name}.jsonl", sys.executable, *arguments],
            cwd=folder,
            capture_output=True,
            text=True,
            env=os.environ | {"SPACY_SCRIPTS_CACHE": cache},
        )
    if done.returncode:
        raise ScriptsError(f"`{name}` failed: {done.stderr.strip()[-500:]}")
    seconds, peak = done.stdout.split()
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024)

"""Run commands in this process, as the console script does, and on small models."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from spacy_scripts.cli.app import main

from ..conftest import ROOT

SAMPLE = ROOT / "assets" / "sample"
CONFIGS = ROOT / "configs"
DEFAULT = CONFIGS / "default.cfg"

MODEL = "components.event_embedder.model"
BRIEF = {"training.max_steps": 2, "training.eval_frequency": 2, "paths.host": None}
SMALL = {f"{MODEL}.encoder.{size}": 16 for size in ("width", "word_width", "hidden")}


def call(*arguments, entry=main):
    """The exit status, the standard output and the standard error of a command."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    argv = ["spacy-scripts", *map(str, arguments)]
    with patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err):
        try:
            entry()
        except SystemExit as exit_:
            status = exit_.code or 0
    if isinstance(status, str):
        return 1, out.getvalue(), err.getvalue() + status
    return status, out.getvalue(), err.getvalue()


def run(*arguments, **options):
    """What a command that succeeds prints."""
    status, out, err = call(*arguments, **options)
    assert status == 0, out + err
    return out


def fail(*arguments):
    """The message of a command that refuses its input."""
    status, out, err = call(*arguments)
    assert status != 0, out
    return err[err.index("Error: ") :]


def spacy_main():
    """`python -m spacy`"""
    from spacy.cli import setup_cli

    setup_cli()


def overrides(settings):
    return [part for name, value in settings.items() for part in (f"--{name}", json.dumps(value))]


def training(stories, output, settings=(), config=DEFAULT):
    """The arguments of a training of two steps."""
    return ["train", config, stories, "-o", output, *overrides(BRIEF | SMALL | dict(settings))]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def contents(folder):
    """Every file under a folder, with its bytes."""
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}

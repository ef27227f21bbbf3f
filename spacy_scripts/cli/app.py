"""The `spacy-scripts` command. Commands import what they need when they run."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from ..errors import ScriptsError
from . import (
    annotate,
    benchmark,
    conll2016,
    count,
    evaluate_characters,
    evaluate_coreference,
    evaluate_discourse,
    evaluate_events,
    evaluate_incidents,
    evaluate_predictions,
    evaluate_scripts,
    export,
    implicit,
    induce,
    predict,
    search,
    stages,
    train_commonsense,
    train_connectives,
    train_coreference,
    train_encoder,
    view,
    why,
)

USE, TRAIN, MEASURE = SECTIONS = ("Use", "Train", "Measure")
# The settings of a command that takes config overrides, such as --system.seed 1.
OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}


class Sections(TyperGroup):
    """Lists the commands under their headings."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for section in SECTIONS:
            rows = [
                (name, " ".join((command.help or "").partition("\n\n")[0].split()))
                for name, command in self.commands.items()
                if getattr(command, "rich_help_panel", None) == section
            ]
            with formatter.section(section):
                formatter.write_dl(rows)


def renamed(old: str, new: str) -> dict[str, Any]:
    """The settings of a command that reads `--old` as `--new`, and shows only the new one."""
    return {"token_normalize_func": lambda name: new if name == old else name}


app = typer.Typer(
    cls=Sections,
    help="Events, chains, discourse relations and script knowledge for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def add(section: str, command: Any, settings: dict[str, Any] | None = None) -> None:
    app.command(rich_help_panel=section, context_settings=settings)(command)


add(USE, annotate.annotate)
add(USE, view.view)
add(USE, predict.predict)
add(USE, why.why)
add(USE, search.search)
add(USE, count.count)
add(USE, export.export)
add(USE, induce.induce, renamed("passages", "examples"))
add(USE, conll2016.conll2016)

add(TRAIN, stages.parse)
add(TRAIN, stages.extract)
add(TRAIN, stages.train, OVERRIDES)
add(TRAIN, stages.export_weights)
add(TRAIN, train_encoder.train_encoder, OVERRIDES)
add(TRAIN, train_commonsense.train_commonsense, OVERRIDES)
add(TRAIN, train_coreference.train_coreference, renamed("vectors", "word-vectors"))
add(TRAIN, train_connectives.train_connectives)
add(TRAIN, implicit.train_implicit)

add(MEASURE, benchmark.benchmark, renamed("training", "stories"))
add(MEASURE, stages.arrange_gold)

evaluate = typer.Typer(rich_markup_mode=None, no_args_is_help=True)
evaluate.callback(invoke_without_command=True)(evaluate_scripts.own_questions)
evaluate.command()(evaluate_events.events)
evaluate.command()(evaluate_incidents.incidents)
evaluate.command()(evaluate_coreference.coreference)
evaluate.command()(evaluate_characters.characters)
evaluate.command()(evaluate_discourse.discourse)
evaluate.command()(evaluate_discourse.causes)
evaluate.command(context_settings=renamed("threshold", "min-score"))(implicit.implicit)
evaluate.command()(evaluate_scripts.scripts)
evaluate.command()(evaluate_predictions.predictions)
app.add_typer(evaluate, name="evaluate", rich_help_panel=MEASURE)


def main() -> None:
    """Run a command. An error that the user can fix is one line, not a traceback."""
    # Imports and annotation make millions of small objects and few cycles.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or Python would search torch's objects for cycles as it exits
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a character shows a question mark, and the rest of the line.
        sys.stdout.reconfigure(errors="replace")
    try:
        try:
            app(prog_name="spacy-scripts")
        finally:
            sys.stdout.flush()  # or a closed pipe would be reported as Python exits
    except ScriptsError as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'input or output failed'}: {error.strerror or error}.")

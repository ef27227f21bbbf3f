"""The `spacy-scripts` command. Commands import what they need when they run."""

import io
import os
import sys

import typer

from ..errors import ScriptsError
from . import (
    annotate,
    benchmark,
    conll2016,
    count,
    evaluate_coreference,
    evaluate_discourse,
    evaluate_events,
    evaluate_scripts,
    export,
    implicit,
    induce,
    predict,
    search,
    stages,
    train_connectives,
    train_coreference,
    view,
)

app = typer.Typer(
    help="Events, chains, discourse relations and script knowledge for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
evaluate = typer.Typer(rich_markup_mode=None, no_args_is_help=True)
evaluate.callback(invoke_without_command=True)(evaluate_scripts.own_questions)
evaluate.command()(evaluate_events.events)
evaluate.command()(evaluate_coreference.coreference)
evaluate.command()(evaluate_discourse.discourse)
evaluate.command()(implicit.implicit)
evaluate.command()(evaluate_scripts.scripts)

app.command()(annotate.annotate)
app.command()(view.view)
app.command()(predict.predict)
app.command()(search.search)
app.command()(count.count)
app.command()(export.export)
app.command()(induce.induce)
app.command()(conll2016.conll2016)
app.add_typer(evaluate, name="evaluate")
app.command()(benchmark.benchmark)
app.command()(stages.parse)
app.command()(stages.extract)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    stages.train
)
app.command()(stages.export_weights)
app.command()(stages.arrange_gold)
app.command()(train_coreference.train_coreference)
app.command()(train_connectives.train_connectives)
app.command()(implicit.train_implicit)


def main() -> None:
    """Run a command. An error that the user can fix is one line, not a traceback."""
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

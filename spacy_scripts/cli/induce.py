"""`spacy-scripts induce`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..atomic import write_atomic
from ..errors import InputError
from .common import check_file, report
from .table_options import AliasFile

_SUFFIXES = (".html", ".htm", ".json", ".txt")


def _check_output(path: Path | None) -> Path | None:
    if check_file(path) and path and path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: --output takes a name that ends in .html, .json or .txt.")
    return path


def induce(
    files: Annotated[
        list[Path],
        typer.Argument(help="The output of `annotate`: files, folders, or - for standard input."),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", callback=_check_output, help="Write a .html page, .json or .txt."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not text.")] = False,
    top: Annotated[int, typer.Option("--top", "-k", min=1, help="The most scripts to show.")] = 20,
    min_chains: Annotated[
        int, typer.Option(min=2, help="The fewest chains that make a script.")
    ] = 5,
    passages: Annotated[
        int | None,
        typer.Option(
            "--examples",
            min=0,
            help="Passages for each script and step.  [default: 1 in text, else 5]",
        ),
    ] = None,
    evaluate: Annotated[
        bool, typer.Option("--evaluate", help="Score the scripts on held-out documents instead.")
    ] = False,
    aliases: AliasFile = None,
) -> None:
    """Find the scripts that recur in a corpus: their steps in order, roles and passages.

    \b
    spacy-scripts annotate articles/ --output annotated/
    spacy-scripts induce annotated/ --output scripts.html
    """
    suffix = output.suffix.lower() if output else ".json" if as_json else ".txt"
    if output and (as_json or evaluate) and suffix != ".json":
        raise InputError(f"{output}: with --json or --evaluate, the name must end in .json.")
    if as_json and evaluate:
        raise InputError("For the figures of --evaluate as JSON, give --output figures.json.")
    if passages is None:
        passages = 1 if suffix == ".txt" else 5

    from ..aliases import read_aliases
    from ..analysis.induction.report import evaluate_scripts, find_scripts
    from ..visualize.scripts import list_scripts, render_scripts, summary

    names = read_aliases(aliases) if aliases else None
    if evaluate:
        report(evaluate_scripts(files, names), output)
        return
    result = find_scripts(files, top=top, min_chains=min_chains, passages=passages, names=names)
    if suffix == ".json":
        content = json.dumps(result, indent=1)
    else:
        content = list_scripts(result) if suffix == ".txt" else render_scripts(result)
    if output is None:
        print(content)
    else:
        write_atomic(output, content + "\n")
    if output is not None or as_json:
        typer.echo(summary(result), err=True)

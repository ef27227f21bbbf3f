"""`spacy-scripts why`"""

import sys
from typing import Annotated

import typer

from .table_options import (
    AliasFile,
    Annotations,
    AsCsv,
    AsJson,
    Caching,
    Conditions,
    MinScore,
    check_one_format,
    print_rows,
    read_conditions,
)

_SHOWN = 20


def why(
    query: Annotated[str, typer.Argument(help='A kind of incident, as in "plane crash".')],
    files: Annotations,
    hints: Annotated[
        bool,
        typer.Option("--hints", help='Also what it came "after", "following", "over" or "amid".'),
    ] = False,
    top: Annotated[
        int | None,
        typer.Option("--top", "-k", min=0, help=f"Groups to print; 0 is all. Text has {_SHOWN}."),
    ] = None,
    examples: Annotated[int, typer.Option(min=0, help="Passages for each group, in text.")] = 3,
    min_score: MinScore = 0.5,
    where: Conditions = None,
    aliases: AliasFile = None,
    cache: Caching = True,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List the causes that the texts give for a kind of incident, like causes together."""
    from ..analysis.tables.event_tables import EventTables
    from ..visualize.answers import cause_groups, cause_lines, summarize_causes

    check_one_format(as_json, as_csv)
    conditions = read_conditions(where)
    found = EventTables(files, aliases=aliases, cache=cache).why(
        query, min_score=min_score, hints=hints, where=conditions
    )
    if top is None and not (as_json or as_csv):
        top = _SHOWN
    groups = cause_groups(found)
    shown = groups[: top or None]
    if as_json or as_csv:
        print_rows(found[: sum(map(len, shown))], as_json)
    else:
        for line in cause_lines(shown, examples):
            print(line)
    sys.stdout.flush()
    print(summarize_causes(found, len(shown), len(groups)), file=sys.stderr)

"""`spacy-scripts search`"""

import sys
from enum import StrEnum
from functools import partial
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

_NEAREST = 3


class Wanted(StrEnum):
    reason = "reason"
    result = "result"


def search(
    query: Annotated[str, typer.Argument(help='An event, as in "police detain protester".')],
    files: Annotations,
    relation: Annotated[
        Wanted | None,
        typer.Option("--relation", "-r", help="List the stated reasons or results of such events."),
    ] = None,
    hints: Annotated[
        bool,
        typer.Option("--hints", help='With --relation: also "after", "following", "over", "amid".'),
    ] = False,
    top: Annotated[int, typer.Option("--top", "-k", min=0, help="Rows to print; 0 is all.")] = 10,
    min_score: MinScore = 0.5,
    where: Conditions = None,
    aliases: AliasFile = None,
    cache: Caching = True,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Find events by meaning, told as verbs or nouns, or their stated reasons and results."""
    from ..analysis.tables.event_tables import EventTables
    from ..visualize.answers import list_matches, summarize_matches

    check_one_format(as_json, as_csv)
    conditions = read_conditions(where)
    tables = EventTables(files, aliases=aliases, cache=cache)
    find = partial(tables.search, query, relation, hints=hints, where=conditions)
    found = find(k=top or None, min_score=min_score)
    if as_json or as_csv:
        print_rows(found, as_json)
    else:
        for entry in list_matches(found, relation):
            print(entry, end="\n\n")
    sys.stdout.flush()
    print(summarize_matches(found, relation), file=sys.stderr)
    if not len(found):
        for entry in list_matches(find(k=_NEAREST, min_score=0), relation):
            print(f"\n{entry}", file=sys.stderr)

"""`spacy-scripts count`"""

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
    check_one_format,
    listed,
    print_rows,
    read_conditions,
)

_SHOWN = 40


def count(
    files: Annotations,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMNS",
            help="Groups, as in outlet,date:month: your own columns, predicate, subject, object, "
            "entity, role, modality, chapter, or a role such as recipient. Incidents also have "
            "their own date and place.",
        ),
    ] = None,
    predicate: Annotated[
        list[str] | None, typer.Option(metavar="LEMMAS", help="Count these, as in arrest,detain.")
    ] = None,
    entity: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Count the events that it is in.")
    ] = None,
    incidents: Annotated[
        bool,
        typer.Option("--incidents", help="Count incidents, each once however often it is told."),
    ] = False,
    query: Annotated[
        str | None,
        typer.Option(help='Count the incidents that are like this, as in "plane crash".'),
    ] = None,
    where: Conditions = None,
    aliases: AliasFile = None,
    examples: Annotated[int, typer.Option(min=0, max=1000, help="Sentences for each group.")] = 1,
    top: Annotated[
        int | None,
        typer.Option("--top", "-k", min=0, help=f"Rows to print; 0 is all. Text has {_SHOWN}."),
    ] = None,
    cache: Caching = True,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Count events or incidents by any column, entity or role, with denominators and examples."""
    from ..analysis.tables.event_tables import EventTables
    from ..visualize.answers import count_lines, with_flat_examples

    check_one_format(as_json, as_csv)
    conditions = read_conditions(where)
    counts = EventTables(files, aliases=aliases, cache=cache).count(
        listed(by),
        predicate=listed(predicate),
        entity=entity or [],
        where=conditions,
        examples=examples,
        incidents=incidents or query is not None,
        query=query,
    )
    if top is None and not (as_json or as_csv):
        top = _SHOWN
    shown = counts[: top or None]
    if as_json or as_csv:
        print_rows(shown if as_json else with_flat_examples(shown, examples), as_json)
    else:
        print("\n".join(count_lines(shown)))
    sys.stdout.flush()
    if len(shown) < len(counts):
        print(f"{len(shown):,} of {len(counts):,} groups. --top 0 prints all.", file=sys.stderr)
    if (predicate or entity) and not any(counts["documents"].to_pylist()):
        print(
            "Nothing matches. A predicate is a lemma, as `arrest` is, and a name has to be whole: "
            "--by predicate and --by entity list them.",
            file=sys.stderr,
        )

"""`spacy-scripts export`"""

from pathlib import Path
from typing import Annotated

import typer

from .common import Code, OutputFolder, import_code
from .table_options import AliasFile, Annotations, listed


def export(
    files: Annotations,
    output: OutputFolder,
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format",
            "-f",
            metavar="FORMATS",
            help="Any of csv (the default), parquet, graphml (events) and network (characters) "
            "for NetworkX and Gephi, triples (for PyKEEN) and npy (vectors), or all.",
        ),
    ] = None,
    relations: Annotated[
        list[str] | None,
        typer.Option(
            "--relation",
            "-r",
            metavar="NAMES",
            help="Keep only these relations or kinds, as in reason,result or explicit.",
        ),
    ] = None,
    aliases: AliasFile = None,
    weights: Annotated[
        Path | None, typer.Option(help="Make the vectors with this script model.")
    ] = None,
    code: Code = None,
) -> None:
    """Write flat tables, the event graph, triples and vectors for other programs."""
    from ..analysis.tables.event_tables import EventTables
    from ..analysis.tables.export import file_names

    chosen = listed(formats) or ["csv"]
    file_names(chosen)  # a mistyped format is refused before the corpus is read
    import_code(code)
    tables = EventTables(files, aliases=aliases)
    for path in tables.export(output, chosen, relations=listed(relations), weights=weights):
        print(path)

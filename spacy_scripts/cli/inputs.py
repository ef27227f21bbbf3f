"""The arguments of every command that reads documents."""

from pathlib import Path
from typing import Annotated

import typer

Inputs = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="Text, Markdown, JSONL, CSV, TSV, Parquet, DocBin or Gigaword files, compressed or "
        "not; folders; globs; or - for standard input.",
    ),
]
TextColumn = Annotated[
    str | None,
    typer.Option(
        "--text-column", metavar="NAME", help='The column or field with the text, if not "text".'
    ),
]

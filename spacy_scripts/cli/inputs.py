"""The arguments of every command that reads documents."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError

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


class BadRecords:
    """An `on_error` for `read_inputs`: reports each bad record, and fails the command later."""

    def __init__(self) -> None:
        self._count = 0

    def __call__(self, error: InputError) -> None:
        from tqdm import tqdm

        self._count += 1
        tqdm.write(f"Error: {error}", file=sys.stderr)

    def finish(self) -> None:
        """End the command with status 1 if anything was skipped."""
        if self._count:
            what = "record or file" if self._count == 1 else "records or files"
            sys.exit(f"Skipped {self._count:,} bad {what}.")

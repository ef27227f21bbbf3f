"""The arguments of every command that reads documents."""

import codecs
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError

Inputs = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="Text, Markdown, HTML, DOCX, EPUB, RTF, PDF, subtitles, JSON, CSV, TSV, Parquet, "
        "DocBin or Gigaword files, compressed or not; folders; globs; or - for standard input.",
    ),
]
TextColumn = Annotated[
    str | None,
    typer.Option(
        "--text-column", metavar="NAME", help='The column or field with the text, if not "text".'
    ),
]


class DateOrders(StrEnum):
    dmy = "dmy"
    mdy = "mdy"
    ymd = "ymd"


def _check_encoding(name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"--encoding {name}: no such encoding. Try cp1250 or utf-8.") from None
    return name and codecs.lookup(name).name


Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        callback=_check_encoding,
        help="The files' encoding, such as cp1250, if it is not Unicode or Windows-1252.",
    ),
]
DateOrder = Annotated[
    DateOrders | None, typer.Option(help="How to read a date column's 03/04/2021.")
]
NoClean = Annotated[
    bool,
    typer.Option("--no-clean", help="Parse the text as it is, with its line breaks and marks."),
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

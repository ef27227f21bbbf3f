"""Which reader a file goes to: by its suffix or, where that does not tell, by how it starts."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from ..decoding import content_suffix, is_stream, read_blocks, split_lines
from ..errors import InputError
from .files import JSONL_SUFFIXES
from .readers.delimited import read_delimited
from .readers.docbin import read_docbin
from .readers.gigaword import is_gigaword, read_gigaword
from .readers.headers import HEADER_LINES, find_header, heads_its_rows
from .readers.html import read_html, read_html_file
from .readers.json_records import read_json
from .readers.markdown import blank_markup
from .readers.office import read_docx, read_epub, read_rtf
from .readers.parquet import read_parquet
from .readers.pdf import read_pdf
from .readers.records import Record, Records, Request, warn
from .readers.subtitles import read_subtitles

KINDS = {
    suffix: kind
    for kind, suffixes in {
        "text": (".txt",),
        "markdown": (".md", ".markdown"),
        "json": (*JSONL_SUFFIXES, ".json"),
        "table": (".csv", ".tsv"),
        "parquet": (".parquet", ".pq"),
        "docbin": (".spacy", ".docbin"),
        "docx": (".docx",),
        "epub": (".epub",),
        "pdf": (".pdf",),
        "rtf": (".rtf",),
        "html": (".html", ".htm", ".xhtml"),
        "subtitles": (".srt", ".vtt"),
    }.items()
    for suffix in suffixes
}
COLLECTIONS = ("json", "table", "parquet", "docbin", "gigaword")

_FILE_READERS: dict[str, Callable[[Request], Records]] = {
    "parquet": read_parquet,
    "docbin": read_docbin,
    "docx": read_docx,
    "epub": read_epub,
    "pdf": read_pdf,
    "html": read_html_file,
}
_TEXT_READERS: dict[str, Callable[[Iterator[str], Request], Records]] = {
    "text": lambda blocks, request: iter([Record(0, request.whole_text(blocks), {})]),
    "markdown": lambda blocks, r: iter([Record(0, blank_markup(r.whole_text(blocks)), {})]),
    "json": read_json,
    "table": lambda blocks, request: read_delimited(split_lines(blocks, request.limit), request),
    "gigaword": lambda blocks, request: read_gigaword(split_lines(blocks, request.limit), request),
    "rtf": read_rtf,
    "html": read_html,
    "subtitles": read_subtitles,
}
_OPENINGS = {
    "rtf": re.compile(r"\{\\rtf"),
    "html": re.compile(r"(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])", re.IGNORECASE),
    "subtitles": re.compile(r"WEBVTT\b|\d+[ \t]*\n[\d:,.]+ --> "),
    "json": re.compile(r'(?:\[\s*)?\{\s*"'),
}


def named_kind(path: Path) -> str | None:
    """What the file's suffix says that it is."""
    return KINDS.get(content_suffix(path))


def kind_of(request: Request) -> str:
    """What the file will be read as. A stream is not opened to find out."""
    kind = named_kind(request.path) or "text"
    with suppress(InputError):
        if kind == "text" and not is_stream(request.path):
            return _sniff(next(read_blocks(request.path, request.encoding)), request)
    return kind


def read_records(request: Request) -> Records:
    """Yield the file's records, and the errors of those that are bad or of the file itself."""
    kind = named_kind(request.path) or "text"
    try:
        if kind in _FILE_READERS:
            yield from _FILE_READERS[kind](request)
            return
        blocks = read_blocks(request.path, request.encoding)
        start = next(blocks)
        while len(start) < 1000 and not start.strip() and (more := next(blocks, "")):
            start += more  # a pipe may give its blank lines first
        if kind == "text" and (kind := _sniff(start, request)) == "cells":
            kind = "text"
            warn(
                f'{request.path}: this looks like a table, but has no "{request.text_column}" '
                "column, so it is read as prose. Name the column with --text-column."
            )
        yield from _TEXT_READERS[kind](chain([start], blocks), request)
    except InputError as error:
        yield error


def _sniff(start: str, request: Request) -> str:
    """The kind of a text that starts so: "cells" for a table that lacks the text column."""
    opening = start.lstrip()
    if is_gigaword(opening):
        return "gigaword"
    if kind := next((kind for kind, mark in _OPENINGS.items() if mark.match(opening)), None):
        return kind
    lines = list(islice(split_lines([opening]), HEADER_LINES))
    if (header := find_header(lines, request)) is None:
        return "text"
    has_text = any(map(request.is_text_column, header.names))
    if has_text and header.number == 1:
        is_wide = len(header.names) > 1
        if request.text_column != "text" or (is_wide and is_stream(request.path)):
            return "table"
    if heads_its_rows(header, lines):
        if header.delimiter == "\t":
            return "table" if has_text else "cells" if header.number == 1 else "text"
        if has_text and f"{header.delimiter} " not in lines[header.number - 1]:
            return "table"
    return "text"

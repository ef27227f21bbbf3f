"""The one reader of users' text: files, folders, globs and standard input become documents."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import JSONL_SUFFIXES, STDIN, expand_globs, is_shard, walk
from .readers.delimited import find_header, read_delimited
from .readers.docbin import read_docbin
from .readers.gigaword import is_gigaword, read_gigaword
from .readers.json_lines import read_json_lines
from .readers.markdown import blank_markup
from .readers.parquet import read_parquet
from .readers.records import NoTextColumnError, Record, Records, Request, fold_name, to_plain
from .text import content_suffix, is_stream, read_lines

MAX_CHARACTERS = 5_000_000
"""The longest record for a command that holds a document whole."""
_MAX_CHARACTERS_IN_PARTS = 500_000_000

_KINDS = {
    ".txt": "text",
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys(JSONL_SUFFIXES, "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "table"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".spacy", ".docbin"), "docbin"),
}
_LINE_READERS: dict[str, Callable[[Iterator[str], Request], Records]] = {
    "jsonl": read_json_lines,
    "table": read_delimited,
    "sgml": read_gigaword,
}
_SGML_SUFFIXES = ("", ".sgm", ".sgml")
_NOTES = re.compile(r"(readme|licen[cs]e|sources|changelog)\.md", re.IGNORECASE)
_ANNOTATED = re.compile(r'\{"id": ".*", "schema_version": \d+, "events": ')
_SNIFFED_CHARACTERS = 1000

OnError = Callable[[InputError], None]


@dataclass(frozen=True)
class Document:
    """A text and its origin. Documents of one `work` stay in one data split.

    meta: the record's other columns as plain JSON types, and its `file`.
    parsed: for a Doc from a DocBin, a DocBin of it alone.
    """

    id: str
    text: str
    source: str
    work: str
    meta: dict[str, Any] = field(default_factory=dict, compare=False)
    parsed: bytes | None = field(default=None, compare=False, repr=False)


def read_inputs(
    paths: Iterable[Path],
    *,
    text_column: str | None = None,
    on_error: OnError | None = None,
    max_characters: int = MAX_CHARACTERS,
) -> Iterator[Document]:
    """The documents of files, folders, globs and "-", read as they are asked for.

    A path that names nothing raises at once. A bad record or file raises when it is reached,
    or, given `on_error`, is passed to that while the rest go on.
    """
    return chain.from_iterable(
        read_documents(
            file, text_column=text_column, on_error=on_error, max_characters=max_characters
        )
        for file in find_files(paths, text_column)
    )


def find_files(paths: Iterable[Path], text_column: str | None = None) -> list[Path]:
    """The named files, and the files of documents under the named folders, each once."""
    files: dict[str, Path] = {}
    for path in expand_globs(paths):
        for file in _folder_files(path, text_column) if path.is_dir() else [path]:
            if not _is_our_output(file):
                files.setdefault(os.path.abspath(file), file)  # noqa: PTH100 (links stay apart)
    return list(files.values())


def is_collection(path: Path) -> bool:
    """Whether the file holds many documents, as opposed to one in all."""
    return (_named_kind(path) or _sniff_file(path)) not in ("text", "markdown")


def read_documents(
    path: Path,
    *,
    text_column: str | None = None,
    on_error: OnError | None = None,
    max_characters: int = _MAX_CHARACTERS_IN_PARTS,
) -> Iterator[Document]:
    """Yield the documents of one file. The default limit suits a caller that cuts them up."""
    folder = "stdin" if path == STDIN else path.resolve().parent.name
    for record in _records(Request(path, text_column or "text", max_characters)):
        if not isinstance(record, InputError):
            yield _document(record, path, folder)
        elif on_error is None:
            raise record
        else:
            on_error(record)


def _records(request: Request) -> Records:
    kind = _named_kind(request.path)
    try:
        if kind in ("parquet", "docbin"):
            yield from read_parquet(request) if kind == "parquet" else read_docbin(request)
            return
        lines = read_lines(request.path, request.limit)
        if kind is None:
            kind, lines = _sniff(lines, request)
        if kind in ("text", "markdown"):
            text = _whole_text(lines, request)
            yield Record(0, blank_markup(text) if kind == "markdown" else text, {})
        else:
            yield from _LINE_READERS[kind](lines, request)
    except InputError as error:
        yield error


def _named_kind(path: Path) -> str | None:
    suffix = content_suffix(path)
    return "jsonl" if suffix == ".json" else _KINDS.get(suffix)


def _sniff(lines: Iterator[str], request: Request) -> tuple[str, Iterator[str]]:
    """The kind of a file whose name does not tell, and its lines from the start again."""
    start = []
    for line in islice(lines, 100):
        start.append(line)
        if line.strip():
            break
    first, kind = "".join(start[-1:]), "text"
    if is_gigaword(first):
        kind = "sgml"
    elif is_stream(request.path) and re.match(r'\s*\{\s*"', first):
        kind = "jsonl"
    elif is_stream(request.path) and (header := find_header([first], request)):
        kind = "table" if len(header.names) > 1 or request.text_column != "text" else "text"
    return kind, chain(start, lines)


def _sniff_file(path: Path) -> str:
    with suppress(InputError):
        if not is_stream(path):
            request = Request(path, "text", _SNIFFED_CHARACTERS)
            return _sniff(read_lines(path, request.limit), request)[0]
    return "text"


def _whole_text(lines: Iterable[str], request: Request) -> str:
    kept, size = [], 0
    for line in lines:
        request.check_size(size := size + len(line), str(request.path))
        kept.append(line)
    return "".join(kept)


def _document(record: Record, path: Path, folder: str) -> Document:
    match record.columns:
        case {"id": name, "schema_version": int(), "events": list(), "meta": dict(carried)}:
            columns = to_plain({"id": name, **carried})  # our own output, to be annotated afresh
        case _:
            columns = to_plain(record.columns)
    fields = {fold_name(name): value for name, value in columns.items()}
    line = f":{record.number}" if record.number else ""
    id_, work = fields.get("id"), fields.get("work")
    if work is None:
        work = f"{folder}/{path.name}{line}" if id_ is None else id_
    meta = {name: value for name, value in columns.items() if fold_name(name) != "id"}
    meta.setdefault("file", to_plain(path))
    return Document(
        id=to_plain(f"{path}{line}" if id_ is None else str(id_)),
        text=to_plain(record.text),
        source=to_plain(str(fields.get("source") or folder)),
        work=to_plain(str(work)),
        meta=meta,
        parsed=record.parsed,
    )


def _folder_files(folder: Path, text_column: str | None) -> list[Path]:
    """A corpus often has notes, tables about it and our own output beside its text."""
    files = [file for file in walk(folder) if _has_documents(file)]
    if not files:
        raise InputError(
            f"{folder}: this folder has no .txt, .md, .jsonl, .csv, .tsv, .parquet, .spacy or "
            "Gigaword files."
        )
    texts = [file for file in files if not is_shard(file) and not _NOTES.fullmatch(file.name)]
    others = {file: why for file in texts if (why := _why_no_input(file, text_column))}
    if len(others) == len(texts):
        return texts or files
    for why in others.values():
        logging.getLogger(__name__).warning("Passing over %s", why)
    return [file for file in texts if file not in others]


def _has_documents(file: Path) -> bool:
    suffix = content_suffix(file)
    return suffix in _KINDS or (suffix in _SGML_SUFFIXES and _sniff_file(file) == "sgml")


def _why_no_input(file: Path, text_column: str | None) -> str | None:
    kind = _named_kind(file)
    if kind in ("table", "parquet"):
        first = next(_records(Request(file, text_column or "text", MAX_CHARACTERS)), None)
        return str(first) if isinstance(first, NoTextColumnError) else None
    if kind == "jsonl":
        with suppress(InputError):
            if _ANNOTATED.match(next(read_lines(file, _SNIFFED_CHARACTERS), "")):
                return f"{file}: it is the output of `annotate`."
    return None


def _is_our_output(file: Path) -> bool:
    """Whether standard output goes to this file, as in `annotate . > out.jsonl`."""
    with suppress(OSError, ValueError):
        return file.is_file() and os.path.samestat(file.stat(), os.fstat(sys.stdout.fileno()))
    return False

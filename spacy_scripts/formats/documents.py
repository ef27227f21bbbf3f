"""The one reader of users' text: files, folders, globs and standard input become documents."""

import datetime
import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..decoding import STDIN, content_suffix, is_stream, read_blocks
from ..errors import InputError
from .dates import DateColumn
from .files import expand_globs, is_shard, walk
from .kinds import COLLECTIONS, KINDS, kind_of, named_kind, read_records
from .readers.records import NoTextColumnError, Record, Request, fold_name, to_plain

MAX_CHARACTERS = 5_000_000
"""The longest record for a command that holds a document whole."""
_MAX_CHARACTERS_IN_PARTS = 500_000_000

_SGML_SUFFIXES = ("", ".sgm", ".sgml")
_NOTES = re.compile(r"(readme|licen[cs]e|sources|changelog)\.md|~\$.*", re.IGNORECASE)
_ANNOTATED = re.compile(r'\A\{"id": ".{0,1000}", "schema_version": \d+, "events": ')
_OUR_PAGE = re.compile(r"content=\"default-src 'none'; base-uri 'none'; form-action 'none';")

OnError = Callable[[InputError], None]


@dataclass(frozen=True)
class Document:
    """A text and its origin. Documents of one `work` stay in one data split.

    meta: the record's other columns as plain JSON types, and its `file`.
    parsed: for a Doc from a DocBin, a DocBin of it alone.
    date: the day that its `date` column gives, from `read_inputs`.
    """

    id: str
    text: str
    source: str
    work: str
    meta: dict[str, Any] = field(default_factory=dict, compare=False)
    parsed: bytes | None = field(default=None, compare=False, repr=False)
    date: datetime.date | None = field(default=None, compare=False)


def read_inputs(
    paths: Iterable[Path],
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    date_order: str | None = None,
    on_error: OnError | None = None,
    max_characters: int = MAX_CHARACTERS,
) -> Iterator[Document]:
    """The documents of files, folders, globs and "-", read as they are asked for.

    A path that names nothing raises at once. A bad record or file raises when it is reached,
    or, given `on_error`, is passed to that while the rest go on.
    """
    files = find_files(paths, text_column, encoding)
    requests = (Request(file, text_column or "text", max_characters, encoding) for file in files)
    return chain.from_iterable(_dated(request, date_order, on_error) for request in requests)


def find_files(
    paths: Iterable[Path], text_column: str | None = None, encoding: str | None = None
) -> list[Path]:
    """The named files, and the files of documents under the named folders, each once."""
    files: dict[str, Path] = {}
    for path in expand_globs(paths):
        request = Request(path, text_column or "text", MAX_CHARACTERS, encoding)
        for file in _folder_files(request) if path.is_dir() else [path]:
            if not _is_our_output(file):
                files.setdefault(os.path.abspath(file), file)  # noqa: PTH100 (links stay apart)
    return list(files.values())


def is_collection(path: Path, encoding: str | None = None) -> bool:
    """Whether the file holds many documents, as opposed to one in all."""
    return kind_of(Request(path, "text", MAX_CHARACTERS, encoding)) in COLLECTIONS


def is_annotated(path: Path, encoding: str | None = None) -> bool:
    """Whether `annotate` wrote the file. A stream, which cannot be looked into, is not."""
    return named_kind(path) == "json" and _starts_like(_ANNOTATED, path, encoding)


def read_documents(
    path: Path,
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
    max_characters: int = _MAX_CHARACTERS_IN_PARTS,
) -> Iterator[Document]:
    """Yield the documents of one file. The default limit suits a caller that cuts them up."""
    request = Request(path, text_column or "text", max_characters, encoding)
    return (document for _, document in _numbered(request, on_error))


def _numbered(request: Request, on_error: OnError | None) -> Iterator[tuple[int, Document]]:
    path = request.path
    folder = "stdin" if path == STDIN else path.resolve().parent.name
    for record in read_records(request):
        if not isinstance(record, InputError):
            yield record.number, _document(record, path, folder)
        elif on_error is None:
            raise record
        else:
            on_error(record)


def _dated(request: Request, order: str | None, on_error: OnError | None) -> Iterator[Document]:
    def all_values() -> Iterator[object]:
        if not is_stream(request.path):
            yield from (_date_cell(d) for _, d in _numbered(request, lambda error: None))

    column = DateColumn(request.path, order, all_values)
    for number, document in _numbered(request, on_error):
        yield replace(document, date=column.read(_date_cell(document), number))


def _date_cell(document: Document) -> object:
    return next((v for name, v in document.meta.items() if fold_name(name) == "date"), None)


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


def _folder_files(folder: Request) -> list[Path]:
    """A corpus often has notes, tables about it and our own output beside its text."""
    files = [file for file in walk(folder.path) if _has_documents(replace(folder, path=file))]
    if not files:
        raise InputError(
            f"{folder.path}: this folder has no {', '.join(KINDS)} or Gigaword files with text."
        )
    texts = [file for file in files if not is_shard(file) and not _NOTES.fullmatch(file.name)]
    others = {file: why for file in texts if (why := _why_no_input(replace(folder, path=file)))}
    if len(others) == len(texts):
        return texts or files
    for why in others.values():
        logging.getLogger(__name__).warning("Passing over %s", why)
    return [file for file in texts if file not in others]


def _has_documents(request: Request) -> bool:
    suffix = content_suffix(request.path)
    if suffix == ".json":  # which is more often settings or metadata
        return isinstance(next(read_records(request), None), Record)
    return suffix in KINDS or (suffix in _SGML_SUFFIXES and kind_of(request) == "gigaword")


def _why_no_input(request: Request) -> str | None:
    kind = named_kind(request.path)
    if kind in ("table", "parquet"):
        first = next(read_records(request), None)
        return str(first) if isinstance(first, NoTextColumnError) else None
    is_page = kind == "html" and _starts_like(_OUR_PAGE, request.path, request.encoding)
    if is_page or is_annotated(request.path, request.encoding):
        return f"{request.path}: it is the output of spacy-scripts."
    return None


def _starts_like(pattern: re.Pattern[str], path: Path, encoding: str | None) -> bool:
    with suppress(InputError):
        return not is_stream(path) and bool(pattern.search(next(read_blocks(path, encoding), "")))
    return False


def _is_our_output(file: Path) -> bool:
    """Whether standard output goes to this file, as in `annotate . > out.jsonl`."""
    with suppress(OSError, ValueError):
        return file.is_file() and os.path.samestat(file.stat(), os.fstat(sys.stdout.fileno()))
    return False

"""Turn the files and folders that a user names into documents."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from .text import content_suffix, read_jsonl, read_text

_COLLECTION_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".txt", *_COLLECTION_SUFFIXES)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Document:
    """A text and its origin. Documents of one `work` stay in one data split."""

    id: str
    text: str
    source: str
    work: str
    meta: dict[str, Any] = field(default_factory=dict, compare=False)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The named files, and the `.txt` and `.jsonl` files under the named folders."""
    files = []
    for path in paths:
        if path.is_dir():
            found = sorted(
                file
                for file in path.rglob("*")
                if content_suffix(file) in _SUFFIXES
                and not any(part.startswith(".") for part in file.relative_to(path).parts)
                and file.is_file()
            )
            if not found:
                raise InputError(f"{path}: this folder has no .txt or .jsonl files.")
            files.extend(found)
        elif path.exists():
            files.append(path)
        else:
            raise InputError(f"{path}: no such file or folder.")
    return files


def is_collection(path: Path) -> bool:
    """Whether the file holds a document on each line, as opposed to one in all."""
    return content_suffix(path) in (*_COLLECTION_SUFFIXES, ".json")


def read_documents(path: Path) -> Iterator[Document]:
    """Yield the documents of one file."""
    folder = path.resolve().parent.name
    if not is_collection(path):
        work = f"{folder}/{path.name}"
        yield _document(str(path), read_text(path), folder, work, meta={"file": str(path)})
        return
    for number, record in read_jsonl(path):
        fields = {key.strip().lower(): value for key, value in record.items()}
        text = fields.get("text")
        if not isinstance(text, str):
            raise InputError(f'{path}, line {number}: expected a string under "text".')
        id_, work = fields.get("id"), fields.get("work")
        if work is None:
            work = f"{folder}/{path.name}:{number}" if id_ is None else id_
        id_ = f"{path}:{number}" if id_ is None else id_
        meta = {k: v for k, v in record.items() if k.strip().lower() not in ("id", "text")}
        meta.setdefault("file", str(path))
        yield _document(id_, text, fields.get("source") or folder, work, meta=meta)


def read_inputs(
    paths: Iterable[Path],
    *,
    text_column: str | None = None,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Document]:
    """Yield the documents of the named files and folders."""
    for path in find_files(paths):
        yield from read_documents(path)


def _document(*fields: object, meta: dict[str, Any]) -> Document:
    """JSON escapes and file names can hold half a character, which spaCy cannot store."""
    return Document(*(_LONE_SURROGATE.sub("\ufffd", str(field)) for field in fields), meta)  # type: ignore

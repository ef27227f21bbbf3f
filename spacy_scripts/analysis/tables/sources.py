"""Get tables from whatever the user has: files, folders, records or Docs."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from tqdm import tqdm

from ...errors import InputError
from ...formats.annotated import annotated_files, read_annotated, to_record
from ...formats.tables.document import Json
from ...formats.tables.store import TableFolder, write_tables
from ...formats.tables.upgrade import write_upgraded
from ..cache import Cache
from .joining import join_reports


def open_tables(source: Any, cache: Cache) -> TableFolder:
    """The tables of one item or of many. Items that are not paths are read once, in order."""
    is_one = isinstance(source, str | PathLike | Mapping) or _as_pair(source)
    items: Iterator[Any] = iter([source] if is_one or not isinstance(source, Iterable) else source)
    first = list(islice(items, 1))
    items = chain(first, items)
    if not first or not isinstance(first[0], str | PathLike):
        return TableFolder(cache.folder(partial(_write, _records(items)), []))
    paths = [Path(item) if isinstance(item, str | PathLike) else _refuse(item) for item in items]
    if exported := [path for path in paths if TableFolder.is_at(path)]:
        if len(paths) > 1:
            raise InputError(f"{exported[0]}: give a folder of exported tables on its own.")
        tables = TableFolder(paths[0])
        if tables.is_current:
            return tables
        files = sorted(tables.path.glob("*.parquet"))
        return TableFolder(cache.folder(partial(write_upgraded, tables), files))
    files = annotated_files(paths)
    records = ((str(file), record) for file in files for record in read_annotated([file]))
    return TableFolder(cache.folder(partial(_write, records), files))


def _write(records: Iterable[tuple[str, Json]], folder: Path) -> None:
    progress = tqdm(records, desc="reading", unit=" documents", disable=None, leave=False, delay=1)
    write_tables(progress, folder)
    join_reports(TableFolder(folder))


def _records(items: Iterable[Any]) -> Iterator[tuple[str, Json]]:
    for number, item in enumerate(items):
        if isinstance(item, Mapping):
            yield f"item {number}", {"id": str(number), **item}
        else:
            yield f"item {number}", _record(*_as_pair(item) or _refuse(item), number)


def _as_pair(item: Any) -> tuple[Any, Mapping[str, Any]] | None:
    """A Doc with its columns. It is told by its attributes, as spaCy is slow to import."""
    match item:
        case tuple((doc, Mapping() as meta)) if hasattr(doc, "user_data"):
            return doc, meta
    return (item, {}) if hasattr(item, "user_data") else None


def _refuse(item: object) -> NoReturn:
    raise InputError(
        "Expected annotated Docs, (Doc, columns) pairs or records, or else only paths of the "
        f"output of `annotate`, but got {type(item).__name__!r}."
    )


def _record(doc: Any, meta: Mapping[str, Any], number: int) -> Json:
    from ...annotations.store import Layer

    id = meta.get("id", doc.user_data.get("id", number))
    columns = {
        # The cells of a data frame are NumPy's numbers.
        key: value.item() if isinstance(value, np.number | np.bool_) else value
        for key, value in meta.items()
        if key != "id"
    }
    return to_record(doc, str(id), columns, vectors=Layer.VECTORS.key in doc.user_data)

"""A folder with a Parquet file for each table, written and read a batch at a time."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise, takewhile
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ...errors import InputError
from .carried import CarriedColumns
from .document import Json
from .rows import Rows
from .schema import FIRST_SCHEMAS, TABLES, VECTORS, VERSION

_BATCH_ROWS = 8192
_PENDING_ROWS = 40_000
_VERSION_KEY = b"spacy_scripts.tables"
_DAMAGE = (LookupError, TypeError, AttributeError, ValueError, OverflowError)


def parquet_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    """A writer that records the tables' version."""
    return pq.ParquetWriter(path, schema.with_metadata({_VERSION_KEY: str(VERSION)}))


def write_tables(records: Iterable[tuple[str, Json]], folder: Path) -> None:
    """Flatten records, each given with the name of its file, into an empty folder."""
    rows, carried = Rows(), CarriedColumns()
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(parquet_writer(folder / f"{name}.parquet", schema))
            for name, schema in (TABLES | {"vectors": VECTORS}).items()
            if name != "documents"
        }
        # The documents wait on disk until the types of their columns are known.
        waiting = stack.enter_context(TemporaryFile("w+", dir=folder))
        metas: list[Json] = []
        origins: dict[str, None] = {}

        def flush() -> None:
            with _blaming(f"{', '.join(origins)}: a record"):
                tables = rows.take()
            print(json.dumps([tables["documents"].to_pydict(), metas], default=str), file=waiting)
            for name, writer in writers.items():
                if len(tables[name]):
                    writer.write_table(tables[name])
            metas.clear()
            origins.clear()

        for origin, record in records:
            with _blaming(f"{origin}: the record {record.get('id')!r}"):
                rows.add(record)
                metas.append(carried.add(record.get("meta") or {}))
            origins[origin] = None
            if len(rows) >= _PENDING_ROWS or len(metas) >= _BATCH_ROWS:
                flush()
        flush()

        schema = pa.schema([*TABLES["documents"], *carried.schema])
        writer = stack.enter_context(parquet_writer(folder / "documents.parquet", schema))
        waiting.seek(0)
        for own, values in map(json.loads, waiting):
            if values:
                writer.write_table(
                    pa.table([*own.values(), *carried.arrays(values)], schema=schema)
                )


@contextmanager
def _blaming(record: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(
            f"{record} is damaged ({type(error).__name__}: {error}). Annotate it again."
        ) from error


class TableFolder:
    """What `write_tables` or `export --format parquet` wrote.

    `is_current` is false for a folder from release 0.1, which has only `FIRST_SCHEMAS`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._open("events") as file:
            own = takewhile(lambda name: name != "document_id", file.schema.names)
            self.is_current = "chapter_title" in own
        self._schemas = TABLES if self.is_current else FIRST_SCHEMAS
        self._sizes = {name: self._check(name) for name in self._schemas}
        documents, names = pq.read_schema(self.file("documents")), self._schemas["documents"].names
        self.carried = pa.schema(field for field in documents if field.name not in names)
        # The ids of documents and events are their rows.
        ids, sizes = self.table("documents", ["document_id", "n_events"]).columns
        if (pc.sum(sizes).as_py() or 0) != self.size("events") or np.any(
            ids.to_numpy() != np.arange(len(ids))
        ):
            raise _unreadable(path, "rows were added, moved or removed")

    @staticmethod
    def is_at(path: Path) -> bool:
        """Whether `path` is meant as a folder of tables."""
        return (path / "events.parquet").is_file()

    def file(self, name: str) -> Path:
        """Where a table is."""
        return self.path / f"{name}.parquet"

    def size(self, name: str) -> int:
        """A table's number of rows."""
        return self._sizes[name]

    def schema(self, name: str, carried: bool = False) -> pa.Schema:
        """A table's columns. The documents always have the carried ones."""
        schema = self._schemas[name]
        for field in self.carried if carried or name == "documents" else ():
            schema = schema.append(self._free(field, schema.names))
        return schema

    def batches(self, name: str, carried: bool = False) -> Iterator[pa.Table]:
        """A table's rows in order, with their documents' carried columns if asked."""
        batches = self.read(name, self.schema(name).names)
        return self._merge_carried(batches) if carried and name != "documents" else batches

    def read(self, name: str, columns: list[str]) -> Iterator[pa.Table]:
        """Some columns of a table, a batch at a time."""
        with self._open(name) as file:
            for group in range(file.num_row_groups):
                for batch in file.iter_batches(_BATCH_ROWS, [group], columns, use_threads=False):
                    yield pa.Table.from_batches([batch])

    def table(self, name: str, columns: list[str]) -> pa.Table:
        """Some columns of a table, whole."""
        empty = self.schema(name).empty_table().select(columns)
        return pa.concat_tables([empty, *self.read(name, columns)])

    def take(self, name: str, rows: NDArray[np.int64], columns: list[str]) -> pa.Table:
        """Some rows of a table, in the given order. Only their parts of the file are read."""
        order = np.argsort(rows, kind="stable")
        parts = [self.schema(name).empty_table().select(columns)]
        with self._open(name) as file:
            sizes = [file.metadata.row_group(i).num_rows for i in range(file.num_row_groups)]
            starts = np.cumsum([0, *sizes])
            for group, (first, last) in enumerate(pairwise(np.searchsorted(rows[order], starts))):
                if first < last:
                    part = file.read_row_group(group, columns, use_threads=False)
                    parts.append(part.take(rows[order[first:last]] - starts[group]))
        return pa.concat_tables(parts).take(np.argsort(order))

    def with_carried(self, rows: pa.Table) -> pa.Table:
        """Any rows that have a `document_id`, with their documents' carried columns."""
        ids = rows["document_id"].to_numpy()
        return self._append_carried(
            rows, self.take("documents", ids, self.schema("documents").names)
        )

    @contextmanager
    def _open(self, name: str) -> Iterator[pq.ParquetFile]:
        try:
            with pq.ParquetFile(self.file(name), pre_buffer=False) as file:
                yield file
        except (OSError, pa.ArrowException) as error:
            raise _unreadable(self.file(name), error) from error

    def _merge_carried(self, batches: Iterator[pa.Table]) -> Iterator[pa.Table]:
        """A merge join: every table is in the order of its documents."""
        documents = self.batches("documents")
        window = self.schema("documents").empty_table()
        for batch in batches:
            ids = batch["document_id"]
            while not len(window) or window["document_id"][-1].as_py() < ids[-1].as_py():
                if (more := next(documents, None)) is None:
                    raise _unreadable(self.file("documents"), "documents are missing")
                needed = pc.is_in(window["document_id"], ids)
                window = pa.concat_tables([window.filter(needed), more])
            yield self._append_carried(batch, window.take(pc.index_in(ids, window["document_id"])))

    def _append_carried(self, rows: pa.Table, documents: pa.Table) -> pa.Table:
        for field in self.carried:
            rows = rows.append_column(self._free(field, rows.column_names), documents[field.name])
        return rows

    def _free(self, field: pa.Field, taken: list[str]) -> pa.Field:
        """A carried column, under a name that the table's own columns leave free."""
        name = field.name
        while name in taken or (name != field.name and name in self.carried.names):
            name = f"meta_{name}"
        return field.with_name(name)

    def _check(self, name: str) -> int:
        path = self.file(name)
        with self._open(name) as file:
            metadata = file.metadata
        schema = metadata.schema.to_arrow_schema()
        version = (metadata.metadata or {}).get(_VERSION_KEY, b"").decode(errors="replace")
        if version not in ("", str(VERSION)):
            raise InputError(f"{path}: unknown format {version}. Upgrade spacy-scripts.")
        if not version or any(field not in list(schema) for field in self._schemas[name]):
            raise _unreadable(path, "it is not as `spacy-scripts export` wrote it")
        return int(metadata.num_rows)


def _unreadable(path: Path, cause: object) -> InputError:
    cause = "no such file" if isinstance(cause, FileNotFoundError) else cause
    return InputError(f"{path}: cannot be read ({cause}). Export the tables again.")

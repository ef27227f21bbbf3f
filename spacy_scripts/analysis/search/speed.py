"""How long a search takes among many events, once they are loaded."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc

from ...data import DATA
from ...errors import InputError
from ...evaluation.experiments import Tables
from ...formats.tables.schema import TABLES
from ...formats.tables.store import parquet_writer
from ...pipeline.assemble import load_pipeline
from ..tables.event_tables import EventTables

_QUERIES = (
    ("resignation", None),
    ("police detain protester", None),
    ("he said", None),
    ("the former prime minister says he will resign over a tax scandal", None),
    ("resign", "reason"),
    ("plane crashes", "result"),
)
_READ = ("documents", "events", "arguments", "causes", "hints")
_GROUP_ROWS = 4096


def measure_search(paths: Sequence[Path], host: str, events: int, repeats: int) -> Tables:
    """Median milliseconds for each query, from its text to ten rows with their sentences."""
    sample = paths or load_pipeline(host)((DATA / "sample.txt").read_text("utf-8"))
    with TemporaryDirectory() as folder:
        total = _write_copies(EventTables(sample), events, Path(folder))
        tables = EventTables(folder)
        rows = [{"query": "(indexing, once)", **_timed(partial(tables.search, "load"), 1)}]
        for query, relation in _QUERIES:
            name = f"{query} --relation {relation}" if relation else query
            rows.append({"query": name, **_timed(partial(tables.search, query, relation), repeats)})
    return {f"Search among {total:,} events": rows}


def _timed(work: Callable[[], object], repeats: int) -> dict[str, object]:
    runs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    medians = (round(1000 * median(seconds)) for seconds in zip(*runs, strict=True))
    return dict(zip(("milliseconds", "CPU milliseconds"), medians, strict=True))


def _write_copies(sample: EventTables, events: int, folder: Path) -> int:
    """Repeat the sample up to `events` events or more, and give their number.

    Each copy's arguments get a word of their own. Repeated phrases are scored once, which
    would flatter the index.
    """
    n_events, n_documents = len(sample["events"]), len(sample["documents"])
    if not n_events:
        raise InputError("The files have no events to search.")
    copies = -(-events // n_events)
    for name, schema in TABLES.items():
        table = sample[name].select(schema.names) if name in _READ else schema.empty_table()
        with parquet_writer(folder / f"{name}.parquet", schema) as writer:
            step = max(_GROUP_ROWS // n_events, 1)
            for first in range(0, copies, step):
                numbers = range(first, min(first + step, copies))
                parts = [_copy(table, i, n_events, n_documents) for i in numbers]
                writer.write_table(pa.concat_tables(parts), _GROUP_ROWS)
    return copies * n_events


def _copy(table: pa.Table, number: int, n_events: int, n_documents: int) -> pa.Table:
    columns = dict(zip(table.column_names, table.columns, strict=True))
    for name, cells in columns.items():
        if name.endswith("event_id"):
            columns[name] = pc.add(cells, number * n_events)
        elif name == "document_id":
            columns[name] = pc.add(cells, number * n_documents)
        elif name in ("name", "text"):
            columns[name] = pc.binary_join_element_wise(f"copy{number}", cells, " ")
    return pa.table(columns)

"""The network of who speaks to and acts on whom."""

from collections.abc import Iterable
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc

from ...formats.graphs import write_network
from ...formats.tables.store import TableFolder


def export_network(file: TextIO, tables: TableFolder) -> None:
    """GraphML with a node for each name, so that the documents of a corpus make one network."""
    nodes = _totals(tables, "characters", ["name"], ["n_mentions", "n_quotes"])
    edges = _totals(tables, "interactions", ["actor", "target", "relation"], ["weight"])
    write_network(file, nodes, edges.filter(pc.not_equal(edges["actor"], edges["target"])))


def _totals(tables: TableFolder, name: str, keys: list[str], counts: Iterable[str]) -> pa.Table:
    rows = tables.table(name, [*keys, *counts]).group_by(keys, use_threads=False)
    summed = rows.aggregate([(count, "sum") for count in counts])
    return summed.rename_columns([column.removesuffix("_sum") for column in summed.column_names])

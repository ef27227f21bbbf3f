"""CSV that a spreadsheet can open without running any of it."""

import codecs
from collections.abc import Iterable
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_FORMULA = r"^([\s\p{Z}\x{FEFF}]*[=+\-@＝＋－＠]|[\t\r])"
_NUMBER = r"^[+-]?\d+(\.\d+)?$"


def write_csv(
    file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.Table], mark: bool = True
) -> None:
    """Write rows under a header. Excel needs the byte order `mark` to read UTF-8."""
    names = _as_text(pa.array(schema.names)).to_pylist()
    schema = pa.schema(zip(names, schema.types, strict=True))
    if mark:
        file.write(codecs.BOM_UTF8)
    with csv.CSVWriter(file, schema) as writer:
        for batch in batches:
            columns = [_as_text(c) if c.type == pa.string() else c for c in batch.columns]
            writer.write_table(pa.table(columns, schema=schema))


def _as_text(cells: pa.Array) -> pa.Array:
    """Put an apostrophe before each cell that could be taken for a formula."""
    cells = pc.replace_substring(cells, "\0", "\ufffd")
    risky = pc.and_not(*(pc.match_substring_regex(cells, rule) for rule in (_FORMULA, _NUMBER)))
    return pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells)

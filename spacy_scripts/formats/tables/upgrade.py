"""Give a folder of tables from release 0.1 the tables and the columns that it lacks."""

from pathlib import Path

import pyarrow as pa

from .schema import FIRST_SCHEMAS, TABLES
from .store import TableFolder, parquet_writer


def write_upgraded(old: TableFolder, folder: Path) -> None:
    """Copy the tables into an empty folder. That release found only stated causes."""
    for name, schema in TABLES.items():
        if name == "documents":
            taken = [
                f.with_name(f"meta_{f.name}") if f.name in schema.names else f for f in old.carried
            ]
            schema = pa.schema([*schema, *taken])
        with parquet_writer(folder / f"{name}.parquet", schema) as writer:
            for batch in old.batches(name) if name in FIRST_SCHEMAS else ():
                own = len(FIRST_SCHEMAS[name])
                columns = dict(zip(batch.column_names[:own], batch.columns, strict=False))
                if name == "causes":
                    columns["cause_status"] = pa.repeat("stated", len(batch))
                cells = [columns.get(f.name, pa.nulls(len(batch), f.type)) for f in TABLES[name]]
                writer.write_table(pa.table([*cells, *batch.columns[own:]], schema=schema))

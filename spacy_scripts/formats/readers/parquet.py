"""Parquet: a row for each document, read a few at a time."""

from ...decoding import open_bytes
from ...errors import InputError
from .records import Records, Request

_BATCH_ROWS = 64
_BUFFER_BYTES = 1 << 20


def read_parquet(request: Request) -> Records:
    """Yield each row's record."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    path = request.path
    with open_bytes(path) as raw:
        try:
            file = pq.ParquetFile(raw, buffer_size=_BUFFER_BYTES)
            request.find_text_column(file.schema_arrow.names, str(path))
            batches = file.iter_batches(_BATCH_ROWS, use_threads=False)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                try:
                    yield request.record(number, row, f"{path}, row {number}")
                except InputError as error:
                    yield error
        except pa.ArrowException as error:
            raise InputError(f"{path}: damaged, or not Parquet ({error}).") from error

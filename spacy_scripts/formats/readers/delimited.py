"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ...decoding import content_suffix
from ...errors import InputError
from .headers import HEADER_LINES, NO_DELIMITER, Header, find_header, read_cells
from .records import Records, Request, fold_name, warn


def read_delimited(lines: Iterator[str], request: Request) -> Records:
    """Yield each row's record. An empty cell is `None`."""
    start = list(islice(lines, HEADER_LINES))
    header = find_header(start, request)
    if header is None:
        return
    text_column = request.find_text_column(header.names, f"{request.path}, line {header.number}")
    source = _Lines(chain(start[header.number :], lines), header.number, request)
    while True:
        try:
            cells = source.read_row(header)
            if cells is None:
                return
            if _is_data(cells, header):
                fields = _fields(cells, header, text_column, source.place)
                yield request.record(source.number, fields, source.place)
        except _BadRowError as error:
            yield error


class _BadRowError(InputError):
    """A row cannot be read, but the next one may."""


class _Lines:
    """Feeds `csv.reader`, and takes back the lines that an unclosed quote swallowed."""

    def __init__(self, lines: Iterator[str], before: int, request: Request) -> None:
        self._lines, self._request = lines, request
        self._returned: deque[str] = deque()
        self._row: list[str] = []
        self.number = before + 1

    @property
    def place(self) -> str:
        return f"{self._request.path}, line {self.number}"

    def read_row(self, header: Header) -> list[str] | None:
        self.number += len(self._row)
        self._row = []
        try:
            cells = next(read_cells(self._feed(), header.delimiter, strict=True), None)
            if cells is None or not self._took_in_rows(cells, header):
                return cells
        except csv.Error:
            pass
        except _BadRowError:
            self._keep_first_line()
            raise
        # Many programs write TSV without quoting, so that a quote is part of the text.
        cells = self._keep_first_line().rstrip("\n").split(header.delimiter)
        if header.delimiter in ("\t", NO_DELIMITER) and len(cells) == len(header.names):
            return cells
        raise _BadRowError(
            f"{self.place}: a quote is not closed, or stands inside a cell without being doubled."
        )

    def _took_in_rows(self, cells: list[str], header: Header) -> bool:
        """Whether a quote in a TSV's text was read as the start of a quoted cell."""
        width = len(header.names)
        if header.delimiter == "\t":
            first, *others = (line.count("\t") + 1 == width for line in self._row)
            return first and (any(others) or len(cells) < width)
        if width == 1 and len(self._row) > 1 and content_suffix(self._request.path) == ".tsv":
            warn(
                f"{self.place}: a quote opens here, so {len(self._row)} lines are read as one "
                "cell. If they are rows, add a second column."
            )
        return False

    def _keep_first_line(self) -> str:
        first, *swallowed = self._row
        self._returned.extendleft(reversed(swallowed))
        self._row = [first]
        return first

    def _feed(self) -> Iterator[str]:
        size = 0
        while line := self._returned.popleft() if self._returned else next(self._lines, ""):
            self._row.append(line)
            if (size := size + len(line)) > self._request.limit:
                raise _BadRowError(self._request.too_long(self.place))
            yield line


def _distinct(names: list[str]) -> list[str]:
    """A name for each column, so that none hides another."""
    seen: Counter[str] = Counter()
    distinct = []
    for i, name in enumerate(names, start=1):
        seen[name] += 1
        distinct.append(name if name and seen[name] == 1 else f"{name or 'column'}_{i}")
    return distinct


def _is_data(cells: list[str], header: Header) -> bool:
    """Not a blank row, nor the header again, as in files that were joined."""
    folded = [fold_name(cell) for cell in cells]
    return any(folded) and folded != [fold_name(name) for name in header.names]


def _fields(cells: list[str], header: Header, text_column: str, place: str) -> dict[str, Any]:
    width, text_at = len(header.names), header.names.index(text_column)
    if len(cells) <= text_at or "".join(cells[width:]).strip():
        raise _BadRowError(
            f"{place}: the header has {width} cells and this row has {len(cells)}. "
            f"A cell with {header.delimiter!r} or a line break in it must be in quotes."
        )
    values = [cell.strip() or None for cell in cells] + [None] * (width - len(cells))
    columns = zip(header.names, _distinct(header.names), values, strict=False)
    fields = {key: value for name, key, value in columns if name or value}
    return fields | {text_column: cells[text_at]}

"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from ...errors import InputError
from .records import Records, Request, fold_name

HEADER_LINES = 50
_DELIMITERS = ",;\t|"
# In a table of one column nothing parts cells, so its commas may be unquoted.
_NO_DELIMITER = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=.\W*')


class Header(NamedTuple):
    """The header's line number, its cells, and what parts them."""

    number: int
    names: list[str]
    delimiter: str


def find_header(lines: Iterable[str], request: Request) -> Header | None:
    """The first line that names the text column. Titles and notes may stand above it."""
    found = [h for h in _possible_headers(lines) if any(map(request.is_text_column, h.names))]
    # A title can be the word "Text" alone.
    wide = next((header for header in found if sum(map(bool, header.names)) > 1), None)
    if wide and (wide is found[0] or wide.number <= found[0].number + 2):
        return wide
    return found[0] if found else None


def read_delimited(lines: Iterator[str], request: Request) -> Records:
    """Yield each row's record. An empty cell is `None`."""
    # This limit is the whole process's, and too low for a book. `_Lines` keeps ours.
    csv.field_size_limit(2**31 - 1)
    start = list(islice(lines, HEADER_LINES))
    header = find_header(start, request) or max(
        _possible_headers(start[:5]), key=lambda header: len(header.names), default=None
    )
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
            return next(_reader(self._feed(), header.delimiter, strict=True), None)
        except (csv.Error, _BadRowError) as error:
            first, *swallowed = self._row
            self._returned.extendleft(reversed(swallowed))
            self._row = [first]
            if isinstance(error, _BadRowError):
                raise
        # Many programs write TSV without quoting, so that a quote is part of the text.
        cells = first.rstrip("\n").split(header.delimiter)
        if header.delimiter in ("\t", _NO_DELIMITER) and len(cells) == len(header.names):
            return cells
        raise _BadRowError(
            f"{self.place}: a quote is not closed, or stands inside a cell without being doubled."
        )

    def _feed(self) -> Iterator[str]:
        size = 0
        while line := self._returned.popleft() if self._returned else next(self._lines, ""):
            self._row.append(line)
            if (size := size + len(line)) > self._request.limit:
                raise _BadRowError(self._request.too_long(self.place))
            yield line


def _reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _possible_headers(lines: Iterable[str]) -> Iterator[Header]:
    for number, line in enumerate(lines, start=1):
        if line.strip() and not _EXCEL_HINT.fullmatch(line):
            for delimiter in _DELIMITERS:
                names = [name.strip() for name in next(_reader([line[:100_000]], delimiter))]
                yield Header(number, names, delimiter if len(names) > 1 else _NO_DELIMITER)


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

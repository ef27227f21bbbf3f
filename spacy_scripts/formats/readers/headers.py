"""Find a table's header: titles may stand above it, and a cell below it may read "text" too."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .records import Request, fold_name

HEADER_LINES = 50
# In a table of one column nothing parts cells, so its commas may be unquoted.
NO_DELIMITER = "\x1f"
_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=.\W*')
_VALUE = re.compile(r"[-+]?\d[\d\s.,:/-]*|.*\s.*[.!][\"'”’]?")
_USUAL_NAMES = frozenset(
    "id text body content type kind format title headline date year source work author url "
    "name label speaker".split()
)
_ROWS_SEEN = 8
_TITLE_LINES = 5


class Header(NamedTuple):
    """The header's line number, its cells, and what parts them."""

    number: int
    names: list[str]
    delimiter: str


def find_header(lines: Sequence[str], request: Request) -> Header | None:
    """The likeliest header among a table's first lines. It may lack the text column."""
    possible = list(_possible_headers(lines))
    named = [header for header in possible if any(map(request.is_text_column, header.names))]
    if not named:
        first = [header for header in possible if header.number <= _TITLE_LINES]
        widest = max((len(header.names) for header in first), default=0)
        named = [header for header in first if len(header.names) == widest]
    near = (header for header in named if header.number <= named[0].number + _TITLE_LINES)
    best = max(near, key=lambda header: _likelihood(header, lines), default=None)
    if best is None:
        return None
    above = [
        header
        for header in possible
        if header.number < best.number
        and len(header.names) == len(best.names) > 1
        and all(header.names[1:])
    ]
    return max([*above, best], key=lambda header: _likelihood(header, lines))


def heads_its_rows(header: Header, lines: Sequence[str]) -> bool:
    """Whether the cells read as names, and the rows below have as many cells."""
    is_named = all(len(name) <= 60 and not _VALUE.fullmatch(name) for name in header.names)
    return is_named and len(header.names) > 1 and _fitting_share(header, lines) == 1


def read_cells(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    """Yield the cells of each row."""
    # This limit is the whole process's, and too low for a book. The reader keeps ours.
    csv.field_size_limit(2**31 - 1)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _possible_headers(lines: Iterable[str]) -> Iterator[Header]:
    for number, line in enumerate(lines, start=1):
        if line.strip() and not _EXCEL_HINT.fullmatch(line):
            for delimiter in _DELIMITERS:
                names = [name.strip() for name in next(read_cells([line[:100_000]], delimiter))]
                if any(names):
                    yield Header(number, names, delimiter if len(names) > 1 else NO_DELIMITER)


def _likelihood(header: Header, lines: Sequence[str]) -> tuple[float, ...]:
    """A header spans the rows, has names and not numbers or sentences, and is no phrase."""
    names, line = header.names, lines[header.number - 1]
    values = sum(bool(_VALUE.fullmatch(name)) for name in names) / len(names)
    is_wide = sum(map(bool, names)) > 1 and _fitting_share(header, lines) >= 0.5
    return (
        len(names) == 1 or is_wide,
        is_wide and values < 1,
        -values,
        sum(fold_name(name) in _USUAL_NAMES for name in names),
        f"{header.delimiter} " not in line,
    )


def _fitting_share(header: Header, lines: Sequence[str]) -> float:
    below = (line[:100_000] for line in lines[header.number : header.number + _ROWS_SEEN])
    rows = [cells for cells in read_cells(below, header.delimiter) if any(cells)]
    if len(rows) > 1 and len(lines) > header.number + _ROWS_SEEN:
        rows.pop()  # it may be cut short
    return sum(len(cells) == len(header.names) for cells in rows) / max(len(rows), 1)

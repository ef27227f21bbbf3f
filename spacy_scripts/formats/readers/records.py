"""What the readers share: a record, how its text column is found, and its limit."""

import logging
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, AnyStr, NamedTuple

from ...decoding import open_bytes
from ...errors import InputError

MAX_BYTES = 500_000_000
"""The most bytes, once unpacked, of a file that has to be held whole."""
MAX_DEPTH = 100
"""How deep a record's lists and objects may nest."""
_COLUMNS_SHOWN = 12
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@lru_cache(maxsize=10_000)
def warn(message: str) -> None:
    """Tell the user once, though a file may be read twice."""
    logging.getLogger(__name__).warning(message)


class NoTextColumnError(InputError):
    """A table or a record has no column of the name that was asked for."""


class Record(NamedTuple):
    """A document as a file has it: its line or row, its text and its other columns."""

    number: int
    text: str
    columns: dict[str, Any]
    parsed: bytes | None = None


Records = Iterator[Record | InputError]
"""A reader yields the error of a bad record and goes on. It raises the error of a bad file."""


@dataclass(frozen=True)
class Request:
    """A file to read, its text column, the most characters in a record, and its encoding."""

    path: Path
    text_column: str
    limit: int
    encoding: str | None = None

    def is_text_column(self, name: str) -> bool:
        """Whether the name is the one asked for, whatever its letter case."""
        return fold_name(name) == fold_name(self.text_column)

    def find_text_column(self, names: Iterable[str], place: str) -> str:
        """The one name that matches, or else the one that is spelled exactly as asked."""
        names = list(names)
        found = [name for name in names if self.is_text_column(name)]
        if not found:
            shown = ", ".join(f'"{name[:40]}"' for name in names[:_COLUMNS_SHOWN])
            raise NoTextColumnError(
                f'{place}: there is no "{self.text_column}" among the columns ({shown or "none"}). '
                "Name the one that has the text with --text-column."
            )
        if len(found) > 1 and found.count(self.text_column) != 1:
            raise InputError(
                f'{place}: {len(found)} columns are named "{self.text_column}". Rename all but one.'
            )
        return found[0] if len(found) == 1 else self.text_column

    def record(self, number: int, fields: dict[str, Any], place: str) -> Record:
        """Part a row's text from its other columns."""
        name = self.find_text_column(fields, place)
        text = fields.pop(name)
        if not isinstance(text, str):
            raise InputError(f'{place}: expected a string under "{name}".')
        self.check_size(len(text), place)
        if _is_too_deep(fields):
            raise InputError(f"{place}: a field is nested deeper than the limit of {MAX_DEPTH}.")
        return Record(number, text, fields)

    def whole_text(self, pieces: Iterable[str]) -> str:
        """The one record of a file, refused as soon as it passes the limit."""
        kept, size = [], 0
        for piece in pieces:
            self.check_size(size := size + len(piece), str(self.path))
            kept.append(piece)
        return "".join(kept)

    def read_bytes(self) -> bytes:
        """The whole file, for a format that cannot be read as a stream."""
        with open_bytes(self.path) as raw:
            return b"".join(self.within_bytes(iter(lambda: raw.read(1 << 20), b"")))

    def within_bytes(self, pieces: Iterable[AnyStr]) -> Iterator[AnyStr]:
        """Yield the pieces of a file that will be held whole, until they pass the limit."""
        size = 0
        for piece in pieces:
            self.check_bytes([size := size + len(piece)])
            yield piece

    def check_bytes(self, sizes: Iterable[int]) -> None:
        """Refuse a file as soon as the sizes of its parts add up to more than the limit."""
        if any(total > MAX_BYTES for total in accumulate(sizes)):
            raise InputError(
                f"{self.path}: larger, once unpacked, than the limit of {MAX_BYTES // 10**6} MB "
                "for this format. Split it, or save it as JSON lines."
            )

    def check_size(self, characters: int, place: str) -> None:
        """Refuse a record that is past the limit."""
        if characters > self.limit:
            raise InputError(self.too_long(place))

    def too_long(self, place: str) -> str:
        """The message for a record that is past the limit."""
        return (
            f"{place}: longer than the limit of {self.limit:,} characters for a record. Split it."
        )


@contextmanager
def blame_format(request: Request, what: str) -> Iterator[None]:
    """Turn whatever a format's library raises into an error that names the file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise InputError(f"{request.path}: damaged, or not {what} ({cause}).") from error


def _is_too_deep(fields: dict[str, Any]) -> bool:
    level: list[Any] = list(fields.values())
    for _ in range(MAX_DEPTH + 1):
        nested = [
            v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list)
        ]
        if not nested:
            return False
        level = [item for items in nested for item in items]
    return True


def fold_name(name: str) -> str:
    """A column's name without letter case, a byte order mark or the spaces around it."""
    return name.lstrip("\ufeff").strip().lower()


def to_plain(value: Any) -> Any:
    """A value that strict JSON and spaCy can store. Escapes and names can hold half a character."""
    match value:
        case None | int():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case dict():
            return {to_plain(str(name)): to_plain(item) for name, item in value.items()}
        case list() | tuple():
            return [to_plain(item) for item in value]
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.hex()
    return _LONE_SURROGATE.sub("\ufffd", str(value))

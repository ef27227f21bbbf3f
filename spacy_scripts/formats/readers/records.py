"""What the readers share: a record, how its text column is found, and its limit."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError

_COLUMNS_SHOWN = 12
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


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
    """A file to read, the name of its text column, and the most characters in a record."""

    path: Path
    text_column: str
    limit: int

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
        return Record(number, text, fields)

    def check_size(self, characters: int, place: str) -> None:
        """Refuse a record that is past the limit."""
        if characters > self.limit:
            raise InputError(self.too_long(place))

    def too_long(self, place: str) -> str:
        """The message for a record that is past the limit."""
        return (
            f"{place}: longer than the limit of {self.limit:,} characters for a record. Split it."
        )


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

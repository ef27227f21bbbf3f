"""A `date` column in its usual spellings."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from .readers.records import warn

_NUMBERS = re.compile(r"(?:[^\W\d]+,? )?\d\d?([-/. ]) ?\d\d?\1 ?(?:\d\d|\d{4})(?![\d/-])")
_PLAIN_NUMBER = re.compile(r"(\d+)(?:\.\d+)?")
_ORDERS = ("dmy", "mdy")
_SPREADSHEET_ZERO = date(1899, 12, 30)
# A part that the value lacks comes from the default, and so differs between these.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))
_MISSING = frozenset({"", "na", "n/a", "nan", "nat", "none", "null", "-"})
_LONGEST = 80


def read_date(value: object, order: str | None = None) -> set[date]:
    """The days that a value can mean: two for 03/04/2021, unless an `order` such as "dmy" says."""
    text = str(value).strip()
    if len(text) > _LONGEST:
        return set()
    if (number := _PLAIN_NUMBER.fullmatch(text)) and len(number[1]) not in (8, 14):
        return _count_date(number[1])
    if not _NUMBERS.match(text):
        return _parse(number[1] if number else text, "")
    return set().union(*(_parse(text, way) for way in ([order] if order else _ORDERS)))


class DateColumn:
    """The dates of one file. One like 25/03/2021 settles the order of day and month for all.

    all_values: reads the column again, and is called only if a date is ambiguous.
    """

    def __init__(
        self, path: Path, order: str | None, all_values: Callable[[], Iterable[object]]
    ) -> None:
        self._path, self._order = path, order
        self._all_values: Callable[[], Iterable[object]] | None = all_values
        self._told: set[int] = set()

    def read(self, value: object, number: int) -> date | None:
        """The date, or `None` and a warning. `number` is the record's line or row."""
        if value is None or str(value).strip().lower() in _MISSING:
            return None
        days = read_date(value, self._order)
        if len(days) > 1 and self._all_values is not None:
            self._order, self._all_values = _settled_order(self._all_values()), None
            days = read_date(value, self._order)
        if len(days) == 1:
            return days.pop()
        if len(days) not in self._told:
            self._told.add(len(days))
            cause = (
                "day and month are ambiguous. Give --date-order dmy or --date-order mdy"
                if days
                else "this is not a whole date. Write it like 2021-03-08"
            )
            place = f"{self._path}:{number}" if number else self._path
            warn(f'{place}: the date "{value!s:.80}": {cause}. Such records are left undated.')
        return None


def _settled_order(values: Iterable[object]) -> str | None:
    """The one order in which every date of the column is a date."""
    texts = {text for value in values if _NUMBERS.match(text := str(value).strip()[:_LONGEST])}
    fits = {tuple(way for way in _ORDERS if _parse(text, way)) for text in texts}
    shown = {ways[0] for ways in fits if len(ways) == 1}
    return shown.pop() if len(shown) == 1 else None


def _count_date(digits: str) -> set[date]:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if len(digits) == 5:
        return {_SPREADSHEET_ZERO + timedelta(int(digits))}
    if len(digits) in (9, 10, 13):
        return {datetime.fromtimestamp(int(digits[:10]), UTC).date()}
    return set()


def _parse(text: str, order: str) -> set[date]:
    """The day as written, whatever its time zone."""
    from dateutil.parser import parse

    with suppress(ValueError, OverflowError):
        how = {"dayfirst": order == "dmy", "yearfirst": order == "ymd"}
        first, second = (parse(text, default=d, ignoretz=True, **how).date() for d in _DEFAULTS)
        # Where the order that was asked for gives no date, the library takes another.
        if first == second and (
            not order or first.month == int(re.findall(r"\d+", text)[order.index("m")])
        ):
            is_next_century = first.year > date.today().year and str(first.year) not in text
            return {first.replace(year=first.year - 100) if is_next_century else first}
    return set()

"""When a text was written, and the calendar dates that its words stand for."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

from spacy.tokens import Doc

from ..errors import AnnotationError

WEEKDAYS = tuple("monday tuesday wednesday thursday friday saturday sunday".split())

_KEY = "spacy_scripts.date"
_KINDS = {"datetime": datetime, "date": date}
_YEAR = re.compile(r"\b[12]\d{3}\b(?! \w+ ago)")
_WEEKDAY = re.compile(rf"\b({'|'.join(WEEKDAYS)})\b[, ]*")
_DIRECTION = re.compile(r"^(last|next) (?!week|month|year|night)")
_FORMATS = {"year": "%Y", "month": "%Y-%m", "week": "%G-W%V", "day": "%Y-%m-%d"}


def get_date(doc: Doc) -> date | str | None:
    """`doc._.date`, as it was given."""
    kind, text = doc.user_data.get(_KEY, (None, None))
    return _KINDS[kind].fromisoformat(text) if kind in _KINDS else text


def set_date(doc: Doc, value: date | str | None) -> None:
    """Keep a date, a datetime or an ISO 8601 string in a form that a DocBin can store."""
    if value is None:
        doc.user_data.pop(_KEY, None)
    elif as_day(value) is None:
        raise AnnotationError(
            f'doc._.date takes a date, a datetime or a string such as "2021-03-08", not {value!r}.'
        )
    elif isinstance(value, str):
        doc.user_data[_KEY] = "str", value
    else:
        doc.user_data[_KEY] = "datetime" if isinstance(value, datetime) else "date", str(value)


def as_day(value: object) -> date | None:
    """The day of a date, a datetime or an ISO 8601 string; `None` for anything else."""
    try:
        return datetime.fromisoformat(str(value).strip()).date()
    except ValueError:
        return None


def written_on(doc: Doc) -> date | None:
    """The day of `doc._.date`, which other code may have registered before we did."""
    return as_day(doc._.date if Doc.has_extension("date") else get_date(doc))


@lru_cache(maxsize=4096)
def normalise(words: str, today: date | None, is_future: bool) -> str | None:
    """A date in words as ISO 8601, to the precision that they have, or `None` if unknown.

    "Monday" and "8 March" are the last such day up to `today`, or the first from then on.
    """
    from dateparser.date import DateDataParser

    words = " ".join(words.lower().replace(".", " ").split())
    if today is None and not _YEAR.search(words):
        return None
    base = datetime.combine(today or date(2000, 1, 1), datetime.min.time()) + timedelta(hours=12)
    direction = "future" if is_future else "past"
    if any(map(str.isdigit, words)):
        words = _WEEKDAY.sub("", words)
    if found := _DIRECTION.match(words):
        words, direction = words[found.end() :], "past" if found[1] == "last" else "future"
    elif _WEEKDAY.match(words):  # on a Monday, "Monday" is today
        base += timedelta(days=-1 if is_future else 1)
    elif is_future and today is not None:
        same_year = normalise(words, today, False)
        if same_year is None or today.isoformat().startswith(same_year):
            return same_year
    settings = {"RELATIVE_BASE": base, "PREFER_DATES_FROM": direction}
    parsed = DateDataParser(languages=["en"], settings=settings).get_date_data(words)
    if parsed.date_obj is None:
        return None
    return str(parsed.date_obj.strftime(_FORMATS[parsed.period]))

"""A user's alias file: the names that belong together, and what to call them."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from .decoding import content_suffix, read_lines, read_text
from .errors import InputError

Aliases = Mapping[str, str | Iterable[str]] | str | Path

ARTICLE = r"^(the|an?) "
"""Names are compared in lower case, and without this."""

_HEADER = re.compile(r"(canonical[ _]?)?name|canonical|entity|alias(es)?[ _]?\d*")


def name_key(name: str) -> str:
    """A name in the form in which names are compared."""
    return re.sub(ARTICLE, "", _tidy(name).lower())


def read_aliases(aliases: Aliases) -> dict[str, str]:
    """The name to use for each `name_key`, from a file or a mapping like that of a JSON file."""
    if isinstance(aliases, Mapping):
        groups = _mapping_groups(aliases, "aliases")
    elif content_suffix(path := Path(aliases)) == ".json":
        try:
            groups = _mapping_groups(json.loads(read_text(path)), str(path))
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {error.lineno}: not JSON ({error.msg}).") from None
    else:
        groups = _table_groups(path)
    names: dict[str, str] = {}
    for place, group in groups:
        name = _tidy(group[0])
        for alias in group:
            if (other := names.setdefault(name_key(alias), name)) != name:
                raise InputError(
                    f"{place}: {alias!r} stands for both {other!r} and {name!r}. Keep one."
                )
    return names


def _mapping_groups(mapping: object, place: str) -> Iterator[tuple[str, list[str]]]:
    expected = InputError(f'{place}: expected {{"name": ["alias", ...]}} or {{"alias": "name"}}.')
    if not isinstance(mapping, Mapping):
        raise expected
    for key, value in mapping.items():
        if not isinstance(value, Iterable) or isinstance(value, Mapping):
            raise expected
        group = [value, key] if isinstance(value, str) else [key, *value]
        if not all(isinstance(name, str) and name.strip() for name in group):
            raise expected
        yield place, group


def _table_groups(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each line has a name and then its aliases, unless a header puts the name elsewhere."""
    lines = ["\n" if line.startswith("#") else line for line in read_lines(path)]
    first = next((line for line in lines if line.strip()), "")
    delimiter = "\t" if "\t" in first else max(",;", key=first.count)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    column, is_first = 0, True
    try:
        for row in (row for row in rows if any(map(str.strip, row))):
            place, titles = f"{path}, line {rows.line_num}", [c.strip().lower() for c in row if c]
            if is_first and all(map(_HEADER.fullmatch, titles)):
                column = next((i for i, title in enumerate(titles) if "alias" not in title), 0)
            elif len(row) < 2 or not "".join(row[column : column + 1]).strip():
                raise InputError(f"{place}: expected a name and its aliases, with commas between.")
            else:
                yield place, [row[column], *filter(str.strip, row)]
            is_first = False
    except csv.Error as error:
        raise InputError(f"{path}, line {rows.line_num}: {error}.") from None


def _tidy(name: str) -> str:
    """JSON can hold half a character, which Arrow cannot store."""
    whole = re.sub("[\ud800-\udfff]", "\ufffd", name)
    return unicodedata.normalize("NFC", " ".join(whole.split()))

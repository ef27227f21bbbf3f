"""The user's own columns, whose names may clash with ours and whose types may vary."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from .rows import mend
from .schema import OWN_COLUMNS

# "entity" is ours in a count and "match" in a search. Gephi has its own "id" and "label".
_RESERVED = OWN_COLUMNS | {"", "entity", "match", "id", "label"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_LARGEST_EXACT = 2**53


class CarriedColumns:
    """Learns one name and one type for each column as the records go by.

    Names that differ only in case are one column, unless one record has both.
    """

    def __init__(self) -> None:
        self._names: dict[tuple[str, int], str] = {}
        self._kinds: dict[str, set[type]] = {}

    def add(self, meta: Mapping[str, Any]) -> dict[str, Any]:
        """A record's values under the names of their columns."""
        seen: Counter[str] = Counter()
        values = {}
        for key, value in meta.items():
            key = _CONTROL.sub(" ", mend(str(key))).strip()
            seen[key.lower()] += 1
            identity = key.lower(), seen[key.lower()]
            if identity not in self._names:
                self._names[identity] = self._free_name(key)
            name = self._names[identity]
            kinds = self._kinds.setdefault(name, set())
            if value is not None and not (isinstance(value, float) and value != value):
                too_long = isinstance(value, int) and abs(value) > _LARGEST_EXACT
                kinds.add(str if too_long else type(value))
                values[name] = value
        return values

    @property
    def schema(self) -> pa.Schema:
        """The columns so far. One whose values are not all numbers or all booleans is text."""
        return pa.schema([(name, _arrow_type(kinds)) for name, kinds in self._kinds.items()])

    def arrays(self, rows: Sequence[Mapping[str, Any]]) -> list[pa.Array]:
        """The columns of `schema`, from what `add` gave for each document."""
        arrays = []
        for field in self.schema:
            values = [row.get(field.name) for row in rows]
            if field.type == pa.string():
                values = [None if value is None else _as_text(value) for value in values]
            arrays.append(pa.array(values, field.type))
        return arrays

    def _free_name(self, name: str) -> str:
        taken = _RESERVED | {other.lower() for other in self._kinds}
        while name.lower() in taken:
            name = f"meta_{name}"
        return name


def _arrow_type(kinds: set[type]) -> pa.DataType:
    if kinds == {bool}:
        return pa.bool_()
    if kinds == {int}:
        return pa.int64()
    return pa.float64() if kinds and kinds <= {int, float} else pa.string()


def _as_text(value: Any) -> str:
    return mend(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))

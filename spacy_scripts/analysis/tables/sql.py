"""The tables in DuckDB, and the columns that users may name.

No text of the user's is ever part of a statement: values are parameters, and carried
columns go by their numbers.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds

from ...errors import ScriptsError
from ...formats.tables.rows import mend
from ...formats.tables.schema import NAME_COLUMNS, SCHEMAS
from ...formats.tables.store import TableFolder
from .aliases import ARTICLE, name_key

Where = Mapping[str, Any]

_NOT_A_DATE = "(not a date)"
_EVENT_COLUMNS = "predicate subject object modality negated reported_by subject_text object_text"
_ARGUMENT_COLUMNS = {"entity": "a.name", "role": "a.role"}
_PERIODS = {
    "year": "strftime({0}, '%Y')",
    "quarter": "strftime({0}, '%Y-Q') || quarter({0})",
    "month": "strftime({0}, '%Y-%m')",
    "week": "strftime({0}, '%G-W%V')",
    "day": "strftime({0}, '%Y-%m-%d')",
}
# None of these can be mistaken, as 03/04/2020 can.
_DATES = ["%Y%m%d", "%Y/%m/%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y"]
_MEMORY = "1GB"


@dataclass(frozen=True)
class Column:
    """An expression over `d` (documents), `e` (events) or `a` (arguments), and its join."""

    title: str
    sql: str
    is_name: bool = False
    of_document: bool = False
    join: str = ""

    @property
    def key(self) -> str:
        """The expression by which values are told apart."""
        return f"regexp_replace(lower({self.sql}), '{ARTICLE}', '')" if self.is_name else self.sql


class Query:
    """Builds and runs statements over one folder of tables."""

    def __init__(self, tables: TableFolder, scratch: Path, aliases: Mapping[str, str]) -> None:
        self._aliases = aliases
        self._carried = tables.carried.names
        self._parameters: dict[str, Any] = {}
        config: dict[str, Any] = {"memory_limit": _MEMORY, "temp_directory": str(scratch / "spill")}
        self._connection = duckdb.connect(config=config)
        self._connection.execute("SET enable_progress_bar = false")
        # Through Arrow, since DuckDB would read a folder's name as a pattern or a partition.
        for name in ("events", "arguments"):
            self._connection.register(name, ds.dataset(tables.file(name), SCHEMAS[name]))
        names = [*SCHEMAS["documents"].names, *(f"c{i}" for i in range(len(self._carried)))]
        documents = tables.table("documents", tables.schema("documents").names)
        self._connection.register("documents", documents.rename_columns(names))

    def run(self, statement: str) -> pa.Table:
        """The result of a statement that has `value`'s placeholders."""
        used = {name: self._parameters[name] for name in re.findall(r"\$(v\d+)", statement)}
        return self._connection.sql(statement, params=used).to_arrow_table()

    def value(self, value: str | list[str]) -> str:
        """A placeholder for a text or a list of texts."""
        name = f"v{len(self._parameters)}"
        self._parameters[name] = mend(value) if isinstance(value, str) else list(map(mend, value))
        return f"${name}"

    def column(self, title: str) -> Column:
        """One of ours, a carried column, a period of one (`date:month`), or a role."""
        name = title.strip().lower()
        stem, _, period = name.rpartition(":")
        carried = {column.lower(): f"d.c{i}" for i, column in enumerate(self._carried)}
        if name in _EVENT_COLUMNS.split():
            return Column(name, f"e.{name}", is_name=name in NAME_COLUMNS or name.endswith("_text"))
        if name in _ARGUMENT_COLUMNS:
            join = "JOIN arguments a ON a.event_id = e.event_id"
            return Column(name, _ARGUMENT_COLUMNS[name], is_name=name == "entity", join=join)
        if name == "document":
            return Column(name, "d.document", of_document=True)
        if found := carried.get(name) or carried.get(f"meta_{name}"):
            return Column(title.strip(), found, of_document=True)
        if found := carried.get(stem) or carried.get(f"meta_{stem}"):
            return Column(title.strip(), self._period(found, stem, period), of_document=True)
        if (role := name.removeprefix("role:")) in self._roles:
            table = f"r{self._roles.index(role)}"
            same = f"{table}.event_id = e.event_id AND {table}.role = {self.value(role)}"
            return Column(
                name, f"{table}.name", is_name=True, join=f"JOIN arguments {table} ON {same}"
            )
        known = [*self._carried, "document", *_EVENT_COLUMNS.split()[:6], *_ARGUMENT_COLUMNS]
        close = get_close_matches(stem or name, [*known, *self._roles], n=1, cutoff=0.75)
        raise ScriptsError(
            f"There is no column or role {stem or name!r}. "
            + (f"Did you mean {close[0]!r}? " if close else "")
            + f"The columns are: {', '.join(known)}."
        )

    def conditions(self, where: Where) -> tuple[str, str]:
        """What `where` asks of a document `d`, and of an event `e`."""
        clauses = {True: ["true"], False: ["true"]}
        for title, wanted in where.items():
            column = self.column(title)
            values = [v.strip() if isinstance(v, str) else str(v) for v in as_list(wanted)]
            if column.is_name:
                values = [name_key(self._aliases.get(name_key(v), v)) for v in values]
            keys = self.value(values)
            text = f"lower(coalesce(({column.key})::VARCHAR, ''))"
            clause = f"list_contains(list_transform({keys}::VARCHAR[], lambda v: lower(v)), {text})"
            if column.join:
                clause = (
                    f"e.event_id IN (SELECT e.event_id FROM events e {column.join} WHERE {clause})"
                )
            clauses[column.of_document].append(clause)
        return " AND ".join(clauses[True]), " AND ".join(clauses[False])

    @cached_property
    def _roles(self) -> list[str]:
        return list(self.run("SELECT DISTINCT role FROM arguments")["role"].to_pylist())

    def _period(self, column: str, name: str, period: str) -> str:
        if period not in _PERIODS:
            raise ScriptsError(f"Unknown period {period!r}. Use one of: {', '.join(_PERIODS)}.")
        text = f"nullif(trim({column}::VARCHAR), '')"
        # The day is the one written, whatever time zone follows it.
        iso = rf"try_cast(regexp_extract({text}, '^\d{{4}}-\d\d?-\d\d?') AS DATE)"
        coarse = {"year": ["%Y", "%Y-%m"], "quarter": ["%Y-%m"], "month": ["%Y-%m"]}.get(period, [])
        spelt = f"try_strptime({text}, {coarse + _DATES})::DATE"
        date = f"coalesce({iso}, if(regexp_matches({text}, '\\d{{4}}'), {spelt}, NULL))"
        [found] = self.run(
            f"SELECT count({date}) n, min({text}) sample FROM documents d"
        ).to_pylist()
        if found["sample"] is not None and not found["n"]:
            raise ScriptsError(
                f"The column {name!r} has no {period} that can be read: it has values such as "
                f"{found['sample']!r}. Write dates as 2020-04-03."
            )
        return (
            f"if({text} IS NULL, NULL, coalesce({_PERIODS[period].format(date)}, '{_NOT_A_DATE}'))"
        )


def as_list(values: Any) -> list[Any]:
    """Several values, one, or none, as a list."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [] if values is None else [values]
    return list(values)

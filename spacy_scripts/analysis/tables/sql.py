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

from ...aliases import ARTICLE, name_key
from ...errors import ScriptsError
from ...formats.tables.rows import mend
from ...formats.tables.schema import NAME_COLUMNS, TABLES
from ...formats.tables.store import TableFolder

Where = Mapping[str, Any]

_NOT_A_DATE = "(not a date)"
_EVENT_COLUMNS = "predicate subject object modality negated reported_by subject_text object_text"
_INCIDENT_COLUMNS = {
    "date": "e.joined_date",
    "place": "e.joined_place",
    "incident": "e.incident",
    "happened": "e.happened",
}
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
    """An expression over `d` (documents), `e` (events) or `a` (arguments), and its join.

    `order` is the expression by which its groups are sorted, if not by their size.
    """

    title: str
    sql: str
    is_name: bool = False
    of_document: bool = False
    join: str = ""
    order: str = ""

    @property
    def key(self) -> str:
        """The expression by which values are told apart."""
        return f"regexp_replace(lower({self.sql}), '{ARTICLE}', '')" if self.is_name else self.sql


class Query:
    """Builds and runs statements over one folder of tables.

    With `incidents`, the incidents stand in for the events and their participants for the
    arguments. `e.unit` is what is counted: the event, or the incident of all its reports.
    """

    def __init__(
        self, tables: TableFolder, scratch: Path, aliases: Mapping[str, str], incidents: bool
    ) -> None:
        self.incidents = incidents
        self._aliases = aliases
        self._carried = tables.carried.names
        self._parameters: dict[str, Any] = {}
        config: dict[str, Any] = {"memory_limit": _MEMORY, "temp_directory": str(scratch / "spill")}
        self._connection = duckdb.connect(config=config)
        self._connection.execute("SET enable_progress_bar = false")
        # Through Arrow, since DuckDB would read a folder's name as a pattern or a partition.
        views = {"events": ("events", "*, event_id AS unit"), "arguments": ("arguments", "*")}
        if incidents:
            views = {
                "events": ("incidents", "*, incident_id AS event_id, joined_id AS unit"),
                "arguments": ("participants", "*, incident_id AS event_id"),
                "mentions": ("mentions", "lemma, incident_id AS event_id"),
            }
        for view, (name, columns) in views.items():
            self._connection.register(f"all_{name}", ds.dataset(tables.file(name), TABLES[name]))
            self._connection.execute(f"CREATE VIEW {view} AS SELECT {columns} FROM all_{name}")
        names = [*TABLES["documents"].names, *(f"c{i}" for i in range(len(self._carried)))]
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
        own = [*_INCIDENT_COLUMNS] if self.incidents else _EVENT_COLUMNS.split()
        if self.incidents and name in own:
            sql = _INCIDENT_COLUMNS[name]
            return Column(name, sql, name in ("place", "incident"), order=sql * (name == "date"))
        if self.incidents and stem == "date":
            sql = _incident_period(_checked(period))
            return Column(name, sql, order=sql)
        if name in own:
            return Column(name, f"e.{name}", is_name=name in NAME_COLUMNS or name.endswith("_text"))
        if name in _ARGUMENT_COLUMNS:
            join = "JOIN arguments a ON a.event_id = e.event_id"
            return Column(name, _ARGUMENT_COLUMNS[name], is_name=name == "entity", join=join)
        if name == "document":
            return Column(name, "d.document", of_document=True)
        if found := carried.get(name) or carried.get(f"meta_{name}"):
            return Column(title.strip(), found, of_document=True)
        if found := carried.get(stem) or carried.get(f"meta_{stem}"):
            if stem == "date":  # as `annotate` understood it, where it did
                found = f"coalesce(d.document_date, {found}::VARCHAR)"
            return Column(title.strip(), self._period(found, stem, period), of_document=True)
        if "document_date" in (name, stem):
            sql = self._period("d.document_date", "document_date", period if stem else "day")
            return Column(name, sql, of_document=True)
        if name in ("chapter", "chapter_title", "chapter_number"):
            sql = "e.chapter_number" if name == "chapter_number" else "e.chapter_title"
            return Column(name, sql, order="e.chapter_number")
        if (role := name.removeprefix("role:")) in self._roles:
            table = f"r{self._roles.index(role)}"
            same = f"{table}.event_id = e.event_id AND {table}.role = {self.value(role)}"
            return Column(
                name, f"{table}.name", is_name=True, join=f"JOIN arguments {table} ON {same}"
            )
        known = [*self._carried, "document", "chapter", *own[:6], *_ARGUMENT_COLUMNS]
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
        _checked(period)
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


def _checked(period: str) -> str:
    if period not in _PERIODS:
        raise ScriptsError(f"Unknown period {period!r}. Use one of: {', '.join(_PERIODS)}.")
    return period


def _incident_period(period: str) -> str:
    """A period of an incident's date, or NULL where the date is known less exactly than that."""
    text = _INCIDENT_COLUMNS["date"]
    formats = ["%Y-%m-%d", *(["%Y-%m"] if period in ("quarter", "month") else [])]
    found = _PERIODS[period].format(f"try_strptime({text}, {formats})::DATE")
    if period == "week":
        return f"if(contains({text}, 'W'), {text}, {found})"
    return f"left({text}, 4)" if period == "year" else found


def as_list(values: Any) -> list[Any]:
    """Several values, one, or none, as a list."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [] if values is None else [values]
    return list(values)

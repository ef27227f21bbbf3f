"""Turn annotated records into rows of the flat tables."""

import re
from collections import Counter, defaultdict

import pyarrow as pa

from .cause_rows import cause_tables
from .character_rows import character_tables
from .document import Document, Json, Row
from .event_rows import event_tables, link_rows
from .incident_rows import incident_tables
from .schema import SCHEMAS, TABLES, VECTORS

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_LINK = pa.schema(list(SCHEMAS["relations"])[:5])


def mend(text: str) -> str:
    """JSON escapes and file names can hold half a character, which Arrow cannot store."""
    return _LONE_SURROGATE.sub("\ufffd", text)


class Rows:
    """Gathers records. Ids count up across all of them, also after `take`."""

    def __init__(self) -> None:
        self._rows: dict[str, list[Row]] = defaultdict(list)
        self._totals: Counter[str] = Counter()

    def __len__(self) -> int:
        return sum(map(len, self._rows.values()))

    def add(self, record: Json) -> None:
        """Add a document's rows to each table."""
        document = Document(record, self._totals)
        ids = self._totals["documents"], str(record["id"])
        for tables in (event_tables, cause_tables, incident_tables, character_tables):
            for name, rows in tables(document).items():
                self._rows[name] += [row + ids for row in rows]
        self._rows["documents"].append((*ids, len(record["events"]), record.get("date")))
        self._rows["relations"] += link_rows(document)
        self._rows["vectors"] += [(event.get("vector"),) for event in record["events"]]
        self._totals["documents"] += 1
        for name in ("events", "entities", "incidents"):
            self._totals[name] += len(record.get(name) or ())

    def take(self) -> dict[str, pa.Table]:
        """The rows that were added since the last call."""
        schemas = TABLES | {"relations": _LINK, "vectors": VECTORS}
        tables = {name: _table(self._rows.pop(name, []), s) for name, s in schemas.items()}
        return tables | {"relations": _with_events(tables["relations"], tables["events"])}


def _table(rows: list[Row], schema: pa.Schema) -> pa.Table:
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    return pa.table(list(map(_array, columns, schema.types)), schema=schema)


def _array(values: Row, kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeError:
        return pa.array([value and mend(value) for value in values], kind)


def _with_events(links: pa.Table, events: pa.Table) -> pa.Table:
    """Give each relation the columns of its head and its tail."""
    first = events["event_id"][0].as_py() if len(events) else 0
    rows = {end: links[f"{end}_id"].to_numpy() - first for end in ("head", "tail")}
    for name in SCHEMAS["relations"].names[len(_LINK) :]:
        end, _, column = name.partition("_") if name[:4] in rows else ("head", "", name)
        links = links.append_column(name, events[column].take(rows[end]))
    return links

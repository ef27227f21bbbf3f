"""Count events in groups, with denominators and examples."""

from collections.abc import Sequence

import pyarrow as pa

from .sql import Query, Where

_MEASURES = ("events", "of_events", "percent", "documents", "of_documents", "examples")


def count_events(
    query: Query,
    by: Sequence[str],
    predicates: Sequence[str],
    entities: Sequence[str],
    where: Where,
    examples: int,
) -> pa.Table:
    """A row for each group: the columns of `by`, then the measures, with examples as event ids.

    `predicates` and `entities` choose what is counted, and `where` what it is counted among.
    The denominators are the group's own events and documents, or all of them if nothing
    is chosen.
    """
    columns = list({column.sql: column for column in map(query.column, by)}.values())
    of_document, of_event = query.conditions(where)
    chosen = _has_predicate(query, predicates)
    if entities:
        chosen += f" AND {query.conditions({'entity': entities})[1]}"
    # A month with no arrest is a finding. A name with none is not.
    keeps_empty = all(column.of_document for column in columns)
    keys = [f"k{i}" for i in range(len(columns))]
    spellings = [f"s{i}" for i in range(len(columns))]
    values = "".join(f"{c.key} k{i}, {c.sql} s{i}, " for i, c in enumerate(columns))
    shown = "".join(
        f"mode(s{i} ORDER BY s{i}) s{i}, " if c.is_name else f"k{i} s{i}, "
        for i, c in enumerate(columns)
    )
    whole = "count(DISTINCT {0})"
    if not (predicates or entities):
        whole = "(SELECT count(DISTINCT {0}) FROM population)"
    table = query.run(f"""
        WITH d AS (SELECT * FROM documents d WHERE {of_document}),
        e AS NOT MATERIALIZED (SELECT e.*, {chosen} AS chosen FROM events e WHERE {of_event}),
        population AS (SELECT document_id, event_id FROM d LEFT JOIN e USING (document_id)),
        pairs AS (
            SELECT {values} d.document_id, e.event_id, e.chosen
            FROM d {"LEFT" if keeps_empty else ""} JOIN e ON e.document_id = d.document_id
            {" ".join(dict.fromkeys(column.join for column in columns))}
        )
        SELECT {shown}
            count(DISTINCT event_id) FILTER (chosen) AS events,
            {whole.format("event_id")} AS of_events,
            100 * events / nullif({whole.format("event_id")}, 0) AS percent,
            count(DISTINCT document_id) FILTER (chosen) AS documents,
            {whole.format("document_id")} AS of_documents,
            arg_min(event_id, hash(event_id), {examples + 1:d}) FILTER (chosen)[:{examples:d}]
        FROM pairs {"GROUP BY " + ", ".join(keys) if keys else ""}
        {"" if keeps_empty else "HAVING events > 0"}
        ORDER BY {", ".join(spellings if keeps_empty and keys else ["events DESC", *spellings])}
    """)
    titles = [f"meta_{c.title}" if c.title.lower() in _MEASURES else c.title for c in columns]
    return table.rename_columns([*titles, *_MEASURES])


def _has_predicate(query: Query, predicates: Sequence[str]) -> str:
    """`arrest` takes in `arrest_for`, but not `not_arrest` or `try_arrest`."""
    starts = (query.value("_".join(predicate.lower().split()) + "_") for predicate in predicates)
    return f"({' OR '.join(f'starts_with(e.predicate || chr(95), {s})' for s in starts) or 'true'})"

"""Count events or incidents in groups, with denominators and examples."""

from collections.abc import Sequence

import pyarrow as pa

from ...linguistics.incidents.words import kind_of
from .sql import Query, Where

_MEASURES = ("percent", "documents", "of_documents", "examples")


def count_events(
    query: Query,
    by: Sequence[str],
    predicates: Sequence[str],
    entities: Sequence[str],
    where: Where,
    examples: int,
    matches: Sequence[int] | None = None,
) -> pa.Table:
    """A row for each group: the columns of `by`, then the measures, with examples as ids.

    `predicates`, `entities` and the ids in `matches` choose what is counted, and `where` what
    it is counted among. The denominators are the group's own events and documents, or all of
    them if nothing is chosen.
    """
    columns = list({column.sql: column for column in map(query.column, by)}.values())
    of_document, of_event = query.conditions(where)
    chosen = _has_predicate(query, predicates)
    if entities:
        chosen += f" AND {query.conditions({'entity': entities})[1]}"
    if matches is not None:
        chosen += (
            f" AND e.event_id IN (SELECT unnest({query.value(list(map(str, matches)))}::BIGINT[]))"
        )
    # A month with no arrest is a finding. A name with none is not.
    keeps_empty = all(column.of_document or column.order for column in columns)
    of_documents = all(column.of_document for column in columns)
    keys = [f"k{i}" for i in range(len(columns))]
    spellings = [f"s{i}" for i in range(len(columns))]
    orders = [f"o{i}" for i in range(len(columns))]
    values = "".join(
        f"{c.key} k{i}, {c.sql} s{i}, {c.order or c.key} o{i}, " for i, c in enumerate(columns)
    )
    shown = "".join(
        f"mode(s{i} ORDER BY s{i}) s{i}, " if c.is_name else f"k{i} s{i}, "
        for i, c in enumerate(columns)
    )
    whole = "count(DISTINCT {0})"
    if not (predicates or entities) and matches is None:
        whole = "(SELECT count(DISTINCT {0}) FROM population)"
    table = query.run(f"""
        WITH d AS (SELECT * FROM documents d WHERE {of_document}),
        e AS NOT MATERIALIZED (SELECT e.*, {chosen} AS chosen FROM events e WHERE {of_event}),
        population AS (SELECT document_id, unit FROM d LEFT JOIN e USING (document_id)),
        pairs AS (
            SELECT {values} d.document_id, e.event_id, e.unit, e.chosen
            FROM d {"LEFT" if of_documents else ""} JOIN e ON e.document_id = d.document_id
            {" ".join(dict.fromkeys(column.join for column in columns))}
        )
        SELECT {shown}
            count(DISTINCT unit) FILTER (chosen) AS events,
            {whole.format("unit")} AS of_events,
            100 * events / nullif({whole.format("unit")}, 0) AS percent,
            count(DISTINCT document_id) FILTER (chosen) AS documents,
            {whole.format("document_id")} AS of_documents,
            arg_min(event_id, hash(event_id), {examples + 1:d}) FILTER (chosen)[:{examples:d}]
        FROM pairs {"GROUP BY " + ", ".join(keys + orders) if keys else ""}
        {"" if keeps_empty else "HAVING events > 0"}
        ORDER BY {", ".join(orders + keys if keeps_empty and keys else ["events DESC", *spellings])}
    """)
    unit = "incidents" if query.incidents else "events"
    measures = (unit, f"of_{unit}", *_MEASURES)
    titles = [f"meta_{c.title}" if c.title.lower() in measures else c.title for c in columns]
    return table.rename_columns([*titles, *measures])


def _has_predicate(query: Query, predicates: Sequence[str]) -> str:
    """`arrest` takes in `arrest_for`, but not `not_arrest` or `try_arrest`.

    For incidents, `explode` and `explosion` take in each other.
    """
    if query.incidents and predicates:
        kinds = {kind_of(predicate.lower()) for predicate in predicates}
        lemmas = query.run("SELECT DISTINCT lemma FROM mentions")["lemma"].to_pylist()
        wanted = query.value([lemma for lemma in lemmas if kind_of(lemma) in kinds])
        is_wanted = f"list_contains({wanted}::VARCHAR[], lemma)"
        return f"e.event_id IN (SELECT event_id FROM mentions WHERE {is_wanted})"
    starts = (query.value("_".join(predicate.lower().split()) + "_") for predicate in predicates)
    return f"({' OR '.join(f'starts_with(e.predicate || chr(95), {s})' for s in starts) or 'true'})"

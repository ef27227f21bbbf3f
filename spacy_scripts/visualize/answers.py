"""The answers of `search`, `why` and `count`, as text to read."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import pyarrow as pa

from .table import aligned, plain

_ORIGIN = ("title", "outlet", "source", "date", "url")
_MEASURES = 6  # the last columns of a count, of which the examples are the very last
_HINTED = 'told with "after", "following", "over" or "amid"'

Row = dict[str, Any]

_STATUS = len("stated, suspected")


def list_matches(found: pa.Table, relation: str | None) -> Iterator[str]:
    """For each row: its score and what was found, then its sentence and where that is."""
    for row in found.to_pylist():
        notes = [row["modality"]] if row["modality"] not in (None, "asserted") else []
        if relation is None and row["event_id"] is None:
            lines = [row["trigger"]]
        elif relation is None:
            parts = (row[part] or "-" for part in ("predicate", "subject", "object"))
            lines = [f"({', '.join(parts)})"]
            if row["reported_by"]:
                notes.append(f"source: {row['reported_by']}")
        else:
            answer, matched = ("cause", "effect") if relation == "reason" else ("effect", "cause")
            lines = [
                row[answer],
                f"{relation} {'for' if relation == 'reason' else 'of'}: {row[matched]}",
            ]
            notes = [f'"{row["cue"]}"' if row["cue"] else row["kind"], *notes]
        lines[0] += f"  [{', '.join(notes)}]" if notes else ""
        lines += [row["sentence"], _origin(row, _ORIGIN)]
        yield f"{row['match']:.2f}  " + "\n      ".join(plain(line) for line in lines if line)


def summarize_matches(found: pa.Table, relation: str | None) -> str:
    """How many rows matched, and how to see those that were not shown."""
    total, unseen = (int(found.schema.metadata[key]) for key in (b"matches", b"hints"))
    if not total:
        summary = f"Nothing matches. {_nearest(found)}"
    else:
        summary = f"{len(found):,} of {total:,} {relation or 'event'}{'s' * (total > 1)}."
        summary += " --top 0 prints all." * (total > len(found))
    if unseen:
        summary += f" --hints adds {unseen:,} {_HINTED}."
    return summary


def cause_groups(found: pa.Table) -> list[list[Row]]:
    """The rows of `why`, group by group."""
    groups = groupby(found.to_pylist(), lambda row: (row["group"], row["status"] == "denied"))
    return [list(rows) for _, rows in groups]


def cause_lines(groups: Sequence[Sequence[Row]], examples: int) -> Iterator[str]:
    """A table of causes, with each one's passages under it."""
    if groups:
        yield f"incidents  {'status':<{_STATUS}}  cause"
    for rows in groups:
        status = ", ".join(dict.fromkeys(row["status"] for row in rows))
        yield plain(f"{rows[0]['incidents']:>9,}  {status:<{_STATUS}}  {rows[0]['group']}")
        for row in rows[:examples]:
            source = f", according to {row['source']}" if row["source"] else ""
            incident = filter(None, (row["incident"], row["joined_place"], row["joined_date"]))
            lines = (
                f"{row['cause']}  [{row['status']}{source}]  ->  {', '.join(incident)}",
                row["passage"] and f'  "{row["passage"]}"',
                f"  {_origin(row, _ORIGIN[:2])}",
            )
            yield from (" " * 13 + plain(line) for line in lines if line)
        if examples:
            yield ""


def summarize_causes(found: pa.Table, shown: int, groups: int) -> str:
    """How many incidents matched and how many have a cause, and how to see more."""
    total, explained, unseen = (
        int(found.schema.metadata[key]) for key in (b"incidents", b"explained", b"hints")
    )
    if not total:
        return f"No incident matches. {_nearest(found)}"
    summary = f"The texts give a cause for {explained:,} of {total:,} matching incidents."
    if shown < groups:
        summary += f" These are {shown:,} of {groups:,} groups; --top 0 prints all."
    return summary + (f" --hints adds {unseen:,} {_HINTED}." if unseen else "")


def count_lines(counts: pa.Table) -> Iterator[str]:
    """An aligned table, with each row's examples under it."""
    groups, numbers = counts.column_names[:-_MEASURES], counts.column_names[-_MEASURES:-1]
    rows = counts.to_pylist()
    cells = ([*(_group(row[g]) for g in groups), *(row[n] for n in numbers)] for row in rows)
    lines = aligned([*groups, numbers[0], "of", "%", "documents", "of"], cells, len(groups))
    examples: list[Row]
    for line, examples in zip(lines, [[], *counts["examples"].to_pylist()], strict=True):
        yield line
        yield from (plain(f"    {_quote(example)}") for example in examples)


def with_flat_examples(counts: pa.Table, examples: int) -> pa.Table:
    """The counts with a column for each example, as CSV needs."""
    found = counts["examples"].to_pylist()
    counts = counts.drop_columns("examples")
    for i in range(examples):
        cells = [_quote(group[i]) if i < len(group) else None for group in found]
        counts = counts.append_column(f"example_{i + 1}", pa.array(cells, pa.string()))
    return counts


def _nearest(found: pa.Table) -> str:
    best = int(100 * float(found.schema.metadata[b"best"])) / 100
    return f"--min-score {best} takes in the nearest." if best else "Try other words."


def _origin(row: Row, columns: Sequence[str]) -> str:
    """A row's document, and those of its carried columns that say where it is from."""
    cells = {name.lower(): value for name, value in row.items()}
    return "-- " + " | ".join(
        str(part) for part in (row["document"], *map(cells.get, columns)) if part
    )


def _quote(example: dict[str, Any]) -> str:
    return f"{example['sentence'] or ''} -- {example['document']}".lstrip()


def _group(value: Any) -> str:
    return "(none)" if value in (None, "") else plain(str(value))

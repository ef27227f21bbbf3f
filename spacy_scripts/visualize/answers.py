"""The answers of `search` and `count`, as text to read."""

import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ORIGIN = ("title", "outlet", "source", "date", "url")
_NUMBERS = {
    "events": "events",
    "of_events": "of",
    "percent": "%",
    "documents": "documents",
    "of_documents": "of",
}
_WIDEST = 40


def list_matches(found: pa.Table, relation: str | None) -> Iterator[str]:
    """For each row: its score and what was found, then its sentence and where that is."""
    for row in found.to_pylist():
        notes = [row["modality"]] if row["modality"] not in (None, "asserted") else []
        if relation is None:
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
        cells = {name.lower(): value for name, value in row.items()}
        origin = [row["document"], *(cells.get(name) for name in _ORIGIN)]
        lines += [row["sentence"], "-- " + " | ".join(str(part) for part in origin if part)]
        yield f"{row['match']:.2f}  " + "\n      ".join(_plain(line) for line in lines if line)


def summarize_matches(found: pa.Table, relation: str | None) -> str:
    """How many rows matched, and how to see those that were not shown."""
    total, unseen = (int(found.schema.metadata[key]) for key in (b"matches", b"hints"))
    if not total:
        best = int(100 * float(found.schema.metadata[b"best"])) / 100
        summary = "Nothing matches. "
        summary += f"--min-score {best} prints the nearest." if best else "Try other words."
    else:
        summary = f"{len(found):,} of {total:,} {relation or 'event'}{'s' * (total > 1)}."
        summary += " --top 0 prints all." * (total > len(found))
    if unseen:
        summary += f' --hints adds {unseen:,} told with "after", "following", "over" or "amid".'
    return summary


def count_lines(counts: pa.Table) -> Iterator[str]:
    """An aligned table, with each row's examples under it."""
    groups = counts.column_names[: counts.column_names.index("events")]
    rows = counts.to_pylist()
    cells = [[*map(_plain, groups), *_NUMBERS.values()]]
    cells += [
        [*(_group(row[g]) for g in groups), *(_number(row[n]) for n in _NUMBERS)] for row in rows
    ]
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*cells, strict=True)]
    examples: list[dict[str, Any]]
    for line, examples in zip(cells, [[], *counts["examples"].to_pylist()], strict=True):
        yield "  ".join(
            cell.ljust(width) if i < len(groups) else cell.rjust(width)
            for i, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        yield from (_plain(f"    {_quote(example)}") for example in examples)


def with_flat_examples(counts: pa.Table, examples: int) -> pa.Table:
    """The counts with a column for each example, as CSV needs."""
    found = counts["examples"].to_pylist()
    counts = counts.drop_columns("examples")
    for i in range(examples):
        cells = [_quote(group[i]) if i < len(group) else None for group in found]
        counts = counts.append_column(f"example_{i + 1}", pa.array(cells, pa.string()))
    return counts


def _quote(example: dict[str, Any]) -> str:
    return f"{example['sentence'] or ''} -- {example['document']}".lstrip()


def _group(value: Any) -> str:
    return "(none)" if value in (None, "") else _plain(str(value))


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:,.2f}" if isinstance(value, float) else f"{value:,}"


def _plain(text: str) -> str:
    """Text that a terminal shows and does not obey."""
    return _CONTROL.sub(" ", text)

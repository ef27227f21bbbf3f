"""Tables as lines of text: aligned for a terminal, or in Markdown for a report."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_WIDEST = 40

Rows = Iterable[Sequence[Any]]


def markdown(columns: Sequence[str], rows: Rows) -> list[str]:
    """Figures to one decimal place, and nothing where there is none."""
    lines = _cells([columns, ["---"] * len(columns), *rows], decimals=1, missing="")
    return ["| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines]


def aligned(columns: Sequence[str], rows: Rows, labels: int) -> list[str]:
    """The first `labels` columns are set to the left, and the numbers after them to the right."""
    lines = _cells([columns, *rows], decimals=2, missing="-")
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*lines, strict=True)]
    pads = [str.ljust if i < labels else str.rjust for i in range(len(columns))]
    return [
        "  ".join(pad(cell, width) for pad, cell, width in zip(pads, line, widths, strict=True))
        for line in lines
    ]


def plain(text: str) -> str:
    """Text that a terminal shows and does not obey."""
    return _CONTROL.sub(" ", text)


def _cells(rows: Rows, decimals: int, missing: str) -> list[list[str]]:
    def cell(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:,.{decimals}f}"
        if isinstance(value, int):
            return f"{value:,}"
        return missing if value is None else plain(str(value))

    return [list(map(cell, row)) for row in rows]

"""Project Gutenberg's header, credits and licence, which are no part of a book."""

import re
from collections.abc import Iterator

from .edits import Edit

_EDGE = re.compile(
    r"^[ \t]{0,40}(?:"
    r"(?P<start>\*{3} ?START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:[^*]{0,400}\*{3}|.*))"
    r"|(?P<small_print>\*END\*? ?THE SMALL PRINT.*)"
    r"|(?P<stars>\*{3} ?)?END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r")",
    re.IGNORECASE | re.MULTILINE,
)
_CREDITS = re.compile(
    r"(?:\s*+(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced) by"
    r"|Transcribed (?:from|by)|Note: Project Gutenberg)(?:.++(?:\n(?=.*\S))?){1,12})*",
    re.IGNORECASE,
)


def book_ranges(text: str) -> list[tuple[int, int]]:
    """Where each book starts and ends: the whole text if it has no marks of Project Gutenberg."""
    ranges: list[tuple[int, int]] = []
    start: int | None = 0
    for edge in _EDGE.finditer(text):
        # The oldest books have the small print before their text, and some after it.
        if edge["start"] or (edge["small_print"] and start == 0 and edge.end() < len(text) * 0.9):
            if start:  # files were joined, and the earlier one has no closing mark
                ranges.append((start, edge.start()))
            credits = _CREDITS.match(text, edge.end())
            start = credits.end() if credits else edge.end()
        elif start or (start == 0 and edge["stars"]):
            ranges.append((start, max(start, edge.start())))
            start = None
    return ranges if start is None else [*ranges, (start, len(text))]


def drop_licence(text: str) -> Iterator[Edit]:
    """Drop all that is outside the books."""
    at = 0
    for start, end in [*book_ranges(text), (len(text), len(text))]:
        if at < start:
            yield at, start, "\n\n"
        at = end

"""Read JSON lines."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..decoding import read_lines
from ..errors import InputError


def read_jsonl(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and JSON object, skipping blank lines."""
    for number, line in filled_lines(read_lines(path)):
        yield number, parse_object(line, f"{path}, line {number}")


def filled_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that is not blank."""
    for number, line in enumerate(lines, start=1):
        # Files that were joined with `cat` keep their byte order marks.
        if line.lstrip("\ufeff").strip():
            yield number, line


def parse_object(line: str, place: str) -> dict[str, Any]:
    """The JSON object on a line."""
    try:
        value = json.loads(line.lstrip("\ufeff").strip(), strict=False)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too large or too deeply nested")
        raise InputError(f"{place}: not JSON ({cause}). Each line must be one object.") from None
    if not isinstance(value, dict):
        raise InputError(f"{place}: expected a JSON object.")
    return value

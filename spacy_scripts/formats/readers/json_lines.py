"""JSON lines: an object for each document."""

from collections.abc import Iterable

from ...errors import InputError
from ..text import filled_lines, parse_object
from .records import Records, Request


def read_json_lines(lines: Iterable[str], request: Request) -> Records:
    """Yield each line's record."""
    for i, (number, line) in enumerate(filled_lines(lines)):
        place = f"{request.path}, line {number}"
        if i == 0 and (line.strip() == "{" or line.lstrip().startswith("[")):
            raise InputError(
                f"{place}: this is JSON, not JSON lines. Each line must be one object. "
                "To convert an array: jq -c '.[]'"
            )
        try:
            request.check_size(len(line), place)
            yield request.record(number, parse_object(line, place), place)
        except InputError as error:
            yield error

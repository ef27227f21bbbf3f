"""JSON: an object for each document, on a line of its own or in an array."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ...decoding import split_lines
from ...errors import InputError
from ..text import filled_lines, parse_object
from .records import Records, Request

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(rf'{_STRING}|(?://|#)[^\n]*|[\[\]{{}}]|[^\s,\[\]{{}}"\ufeff]++|"', re.DOTALL)
_TO_BRACKET = re.compile(rf'(?:[^\[\]{{}}"]++|{_STRING})*+([\[\]{{}}])', re.DOTALL)
# A comment or a code fence may stand before it, as a bad record.
_SPREAD = re.compile(r"(?:\s*+(?:```|//|#).*\n)*[\s\ufeff]*(?:\[|\{[ \t]*\n)")


def read_json(blocks: Iterator[str], request: Request) -> Records:
    """Yield each object's record. Only JSON lines are read as a stream."""
    start = next(blocks, "")
    if _SPREAD.match(start):
        text = "".join(request.within_bytes(chain([start], blocks)))
        return _spread_records(text, request)
    return _line_records(split_lines(chain([start], blocks), request.limit), request)


def _line_records(lines: Iterable[str], request: Request) -> Records:
    for number, line in filled_lines(lines):
        yield from _records(line, number, f"{request.path}, line {number}", request)


def _spread_records(text: str, request: Request) -> Records:
    line, counted = 1, 0
    for number, (start, end) in enumerate(_items(text), start=1):
        line, counted = line + text.count("\n", counted, start), start
        place = f"{request.path}, line {line}: record {number}"
        yield from _records(text[start:end], number, place, request)


def _records(source: str, number: int, place: str, request: Request) -> Records:
    try:
        request.check_size(len(source), place)
        yield request.record(number, parse_object(source, place), place)
    except InputError as error:
        yield error


def _items(text: str) -> Iterator[tuple[int, int]]:
    """Where each object, or each item of an array, starts and ends.

    Brackets alone tell, so an item that is damaged or too deep to parse spoils no other.
    """
    at, in_array = 0, False
    while token := _TOKEN.search(text, at):
        at = token.end()
        if token[0] == "]" or (token[0] == "[" and not in_array):
            in_array = token[0] == "["
            continue
        depth = int(token[0] in ("[", "{"))
        while depth and (bracket := _TO_BRACKET.match(text, at)):
            depth, at = depth + (1 if bracket[1] in "[{" else -1), bracket.end()
        at = len(text) if depth or token[0] == '"' else at
        yield token.start(), at

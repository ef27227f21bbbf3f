"""Read coreference in the CoNLL-2012 format, and in OntoGUM's three-column form of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..decoding import read_lines
from ..errors import InputError

_BOUNDARY = re.compile(r"#\s*(begin|end) document\s*(?:\((.*)\))?(?:; part (\d+))?")
_BRACKET = re.compile(r"(\()?(\d+)(\))?")
_BRACKETS = re.compile(r"[-_]?|(?:\(\d+\)|\(\d+|\d+\)|\|)+")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"/.": ".", "/?": "?"}


@dataclass
class CorefDocument:
    """Words, and the mentions of each entity as `(start, end)` with `end` excluded.

    `numbers` has the number that the file gives each chain.
    """

    id: str
    words: list[str] = field(default_factory=list)
    chains: list[list[tuple[int, int]]] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list, compare=False)


def read_conll_coref(path: Path) -> Iterator[CorefDocument]:
    """Yield a file's documents. Each part of a document is one, as its chains are its own."""
    name = path.name.partition(".")[0]
    rows: list[tuple[int, str, str]] = []
    id_ = name
    for number, line in enumerate(read_lines(path), start=1):
        if boundary := _BOUNDARY.match(line):
            if rows:
                yield _document(path, id_, rows)
            _, title, part = boundary.groups()
            id_, rows = (title or name) + (f":{int(part)}" if part and int(part) else ""), []
        elif line.strip() and not line.startswith("#"):
            columns = line.rstrip("\n").split("\t") if "\t" in line else line.split()
            brackets = columns[-1].strip()
            if len(columns) in (1, 2, 4) or not _BRACKETS.fullmatch(brackets):
                raise InputError(
                    f"{path}, line {number}: expected the columns of CoNLL-2012, with "
                    "coreference brackets such as `(3|(4)` in the last."
                )
            rows.append((number, columns[1 if len(columns) == 3 else 3], brackets))
    if rows:
        yield _document(path, id_, rows)


def _document(path: Path, id_: str, rows: list[tuple[int, str, str]]) -> CorefDocument:
    opened: dict[str, list[int]] = defaultdict(list)
    chains: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for i, (number, _, brackets) in enumerate(rows):
        for opens, entity, closes in _BRACKET.findall(brackets):
            if opens:
                opened[entity].append(i)
            if closes and not opened[entity]:
                raise InputError(f"{path}, line {number}: `{entity})` closes no open mention.")
            if closes:
                chains[entity].append((opened[entity].pop(), i + 1))
    for entity, starts in opened.items():
        if starts:
            raise InputError(f"{path}, line {rows[starts[0]][0]}: `({entity}` is never closed.")
    words = [_ESCAPES.get(word, word) for _, word, _ in rows]
    numbers = sorted(chains, key=lambda number: sorted(chains[number]))
    return CorefDocument(id_, words, [sorted(chains[number]) for number in numbers], numbers)

"""Labelled discourse relations, as the readers of every format give them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

Characters = Sequence[tuple[int, int]]
"""Text that may have gaps: `(start, end)` offsets in text order, `end` excluded."""


class LabelledRelation(NamedTuple):
    """`type` is "Explicit", "Implicit", "AltLex", "EntRel" and so on.

    `connective` is empty where the text has none or the file does not locate it.
    `senses` are spelled as in the file. `inserted` is the connective that an implicit
    relation was labelled with, if the file gives it.
    """

    type: str
    senses: tuple[str, ...]
    arg1: Characters
    arg2: Characters
    connective: Characters
    inserted: str = ""


@dataclass
class LabelledText:
    """A document and its relations.

    `connectives` are given where a format marks them apart from the relations.
    """

    id: str
    text: str
    relations: list[LabelledRelation] = field(default_factory=list)
    connectives: list[Characters] = field(default_factory=list)


def check_offsets(relation: LabelledRelation, text: str, where: str) -> LabelledRelation:
    """The relation, if all its parts lie in the text."""
    for start, end in (*relation.arg1, *relation.arg2, *relation.connective):
        if not 0 <= start <= end <= len(text):
            raise InputError(
                f"{where}: the span {start}..{end} is outside the text, which has "
                f"{len(text)} characters."
            )
    return relation


def join_tokens(tokens: Iterable[int], offsets: Characters) -> Characters:
    """The characters of these tokens, with one range for each unbroken run."""
    ranges: list[tuple[int, int]] = []
    previous = None
    for i in sorted(tokens):
        start = ranges.pop()[0] if previous == i - 1 else offsets[i][0]
        ranges.append((start, offsets[i][1]))
        previous = i
    return ranges


def find_beside(path: Path, names: Sequence[Path], what: str) -> Path:
    """The first of `names` that exists: a file that `path` cannot be read without."""
    for name in names:
        if name.is_file():
            return name
    raise InputError(f"{path}: cannot find its {what}. Looked for {' and '.join(map(str, names))}.")

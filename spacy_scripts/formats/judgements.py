"""Predictions that were judged plausible or not."""

from collections.abc import Iterator
from pathlib import Path

from ..annotations.labels import RELATIONS, Relation
from ..decoding import read_lines
from ..errors import InputError
from .text import filled_lines


def read_judgements(path: Path) -> Iterator[tuple[str, Relation, str, bool]]:
    """Each line's story, relation, predicted sentence and verdict, which tabs separate."""
    for number, line in filled_lines(read_lines(path)):
        match line.rstrip("\n").split("\t"):
            case [story, relation, sentence, "0" | "1" as verdict] if relation in RELATIONS:
                yield story, Relation(relation), sentence, verdict == "1"
            case _ if not line.startswith("#"):
                raise InputError(
                    f"{path}, line {number}: expected a story, a relation, a sentence and 0 or 1."
                )

"""Read pairs of sentences with their implicit sense, one to a line."""

from collections.abc import Iterator
from pathlib import Path

from ..decoding import read_text
from ..errors import InputError
from .relations import LabelledRelation, LabelledText


def read_sentence_pairs(path: Path) -> Iterator[LabelledText]:
    """A text for each line of a sense or "NoRel", Arg1 and Arg2, with tabs between them."""
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if not line.strip() or line.startswith("#"):
            continue
        fields = [field.strip() for field in line.split("\t")]
        if len(fields) != 3 or not all(fields):
            raise InputError(f"{path}, line {number}: expected a sense, Arg1 and Arg2, with tabs.")
        sense, first, second = fields
        text, kind = f"{first} {second}", "NoRel" if sense == "NoRel" else "Implicit"
        arguments = [(0, len(first))], [(len(first) + 1, len(text))]
        relation = LabelledRelation(kind, (sense,), *arguments, [])
        yield LabelledText(f"{path.stem}-{number}", text, [relation])

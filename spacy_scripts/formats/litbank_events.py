"""Read LitBank's event files: a word and its label on each line."""

from pathlib import Path
from typing import NamedTuple

from ..decoding import read_lines
from ..errors import InputError


class EventWord(NamedTuple):
    """A word, and whether it names an event that really happens in the story."""

    form: str
    is_event: bool


def read_litbank_events(path: Path) -> list[list[EventWord]]:
    """A file's sentences."""
    sentences: list[list[EventWord]] = [[]]
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            sentences.append([])
            continue
        form, _, label = line.rstrip().partition("\t")
        if not form or label not in ("EVENT", "O"):
            raise InputError(f"{path}, line {number}: expected a word, a tab, and EVENT or O.")
        sentences[-1].append(EventWord(form, label == "EVENT"))
    if not any(sentences):
        raise InputError(f"{path}: the file has no words.")
    return [sentence for sentence in sentences if sentence]

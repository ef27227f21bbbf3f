"""The labelled sets that are kept as JSON lines, and the one split of each."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...errors import InputError, ScriptsError
from ...formats.text import read_jsonl

Row = dict[str, Any]

SPLITS = ("train", "dev", "test")
_HELD_OUT_TOPICS = dict.fromkeys([7, 19, 30], "dev") | dict.fromkeys([1, 14, 22, 33], "test")


def split_of(work: object, dev: int = 1, test: int = 0, *, among: int = 10) -> str:
    """Among so many works, about `dev` are dev and `test` are test."""
    lot = zlib.crc32(str(work).encode()) % among
    return "dev" if lot < dev else "test" if lot < dev + test else "train"


# For each set, its files. Each is one split, or has a function that gives a row's.
_SETS: dict[str, dict[str, str | Callable[[Row], str]]] = {
    "causal_news": {
        "train": lambda row: split_of(row["id"].rpartition("_")[0], 1, 0),
        "dev": "test",
    },
    "because": dict.fromkeys(["masc", "hearings"], lambda row: split_of(row["id"], 1, 2)),
    "semeval2010": {"train": lambda row: split_of(row["id"], 1, 2)},
    "eventstoryline": {"all": lambda row: _HELD_OUT_TOPICS.get(row["topic"], "train")},
    "gap": {"dev": lambda row: split_of(row["url"], 1, 0), "validation": "test"},
    "winobias": {"dev": "train", "test": "test"},
    "ecare": {"train": "train", "dev": "test"},
    "atomic": dict.fromkeys(["dev", "test"], lambda row: split_of(row["event"], 1, 0)),
}


def read_set(folder: Path, name: str, split: str) -> list[Row]:
    """The rows of one split of the set in `folder / name`."""
    if split not in SPLITS:
        raise ScriptsError(f"Unknown split {split!r}. Use one of: {', '.join(SPLITS)}.")
    rows = []
    for stem, place in _SETS[name].items():
        file = folder / name / f"{stem}.jsonl.xz"
        for number, row in read_jsonl(file) if callable(place) or place == split else ():
            try:
                if not callable(place) or place(row) == split:
                    rows.append(row)
            except KeyError as error:
                raise InputError(f"{file}, line {number}: the field {error} is missing.") from None
    return rows

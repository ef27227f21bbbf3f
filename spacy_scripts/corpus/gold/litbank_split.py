"""The one split of LitBank that all training and evaluation here use."""

from collections.abc import Iterable
from pathlib import Path

from ...errors import ScriptsError

_REMAINDERS = {"test": (0,), "dev": (1,), "train": (2, 3, 4), "all": (0, 1, 2, 3, 4)}


def litbank_split(files: Iterable[Path], split: str) -> list[Path]:
    """Of every five files in name order, the first is test, the second dev, the rest train."""
    if split not in _REMAINDERS:
        raise ScriptsError(f"Unknown split {split!r}. Use one of: {', '.join(_REMAINDERS)}.")
    ordered = sorted(files, key=lambda file: file.name)
    return [file for i, file in enumerate(ordered) if i % 5 in _REMAINDERS[split]]

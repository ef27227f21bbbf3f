"""Find the files of labelled sets."""

from collections.abc import Iterable
from pathlib import Path

from ...errors import InputError
from ...formats.files import files_in
from .litbank_split import litbank_split

CONLL = "**/*.*conll"


def find_gold(paths: Iterable[Path], pattern: str) -> list[Path]:
    """The named files, and those that match `pattern` in the named folders."""
    files = []
    for path in paths:
        if not (found := files_in(path, pattern)):
            wanted = (
                "this folder has no .conll" if pattern == CONLL else f"the folder has no {pattern}"
            )
            raise InputError(f"{path}: {wanted} files.")
        files += found
    return files


def find_litbank(path: Path, pattern: str, split: str) -> list[Path]:
    """One split of a LitBank folder, or the one file named."""
    files = litbank_split(find_gold([path], pattern), split if path.is_dir() else "all")
    if not files:
        raise InputError(f"{path}: too few files for a {split} split. Use --split all.")
    return files

"""Find files: in folders, by glob, and among the shards that our own stages write."""

import glob
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..decoding import STDIN
from ..errors import InputError

MANIFEST = "manifest.json"
JSONL_SUFFIXES = (".jsonl", ".ndjson")

_SHARD = re.compile(r"[0-9a-f]{20}\.(?:spacy|jsonl|jsonl\.xz)")


def expand_globs(paths: Iterable[Path]) -> Iterator[Path]:
    """Yield each path that exists, and the matches of each that is a pattern, in order."""
    for path in map(Path, paths):
        if path == STDIN or path.exists():
            yield path
        elif matches := sorted(glob.glob(str(path), recursive=True)):  # noqa: PTH207
            yield from map(Path, matches)
        elif glob.escape(str(path)) != str(path):
            raise InputError(f"{path}: no file matches this pattern.")
        else:
            raise InputError(f"{path}: no such file or folder.")


def files_in(path: Path, pattern: str) -> list[Path]:
    """The file itself, or the files in a folder that match `pattern`, in order."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    return sorted(filter(Path.is_file, path.glob(pattern))) if path.is_dir() else [path]


def walk(folder: Path) -> list[Path]:
    """The files under a folder at any depth, in order, except hidden ones."""
    return sorted(
        file
        for file in folder.rglob("*")
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.is_file()
    )


def is_shard(path: Path) -> bool:
    """Whether `parse`, `extract` or `annotate` named this file."""
    return bool(_SHARD.fullmatch(path.name))

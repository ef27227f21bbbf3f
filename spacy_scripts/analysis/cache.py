"""Folders of derived data, named by a hash of all that went into them."""

import os
import shutil
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from ..fingerprint import digest, fingerprint

_KEPT = 8
_ENTRIES = "[0-9a-f]" * 32
_CHECKSUM = ".checksum"


class Cache:
    """Keeps what was built: for later runs if `lasting`, else while this object lives."""

    def __init__(self, lasting: bool) -> None:
        self._root = _lasting_root() if lasting else None
        self.scratch = Path(mkdtemp(prefix="spacy-scripts-"))
        weakref.finalize(self, shutil.rmtree, self.scratch, ignore_errors=True)

    def folder(self, build: Callable[[Path], None], files: Sequence[Path], *texts: str) -> Path:
        """The folder that `build` fills from nothing but `files` and `texts`."""
        # Hashing would use up a pipe.
        if self._root is None or not files or not all(file.is_file() for file in files):
            build(folder := Path(mkdtemp(dir=self.scratch)))
            return folder
        key = fingerprint(*files, *texts)
        entry = self._root / key
        with suppress(OSError):
            if (entry / _CHECKSUM).read_bytes() == _checksum(entry):
                entry.touch()
                return entry
        shutil.rmtree(entry, ignore_errors=True)
        with TemporaryDirectory(dir=self._root, prefix=".partial-") as partial:
            (folder := Path(partial) / key).mkdir()
            build(folder)
            if fingerprint(*files, *texts) == key:
                (folder / _CHECKSUM).write_bytes(_checksum(folder))
                with suppress(OSError):  # another run got there first
                    folder.rename(entry)
                    _prune(self._root)
            # What was read from files that changed meanwhile serves this run alone.
            return (
                Path(shutil.move(folder, mkdtemp(dir=self.scratch))) if folder.exists() else entry
            )


def _lasting_root() -> Path | None:
    """The cache's folder, or `None` if nothing can be written there."""
    try:
        shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        root = Path(os.environ.get("SPACY_SCRIPTS_CACHE") or shared / "spacy-scripts") / "tables"
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return root if os.access(root, os.W_OK) else None


def _checksum(folder: Path) -> bytes:
    return digest(*sorted(folder.glob("[!.]*"))).encode()


def _prune(root: Path) -> None:
    for entry in sorted(root.glob(_ENTRIES), key=lambda path: -path.stat().st_mtime)[_KEPT:]:
        shutil.rmtree(entry, ignore_errors=True)

"""How every trainable component is saved and loaded."""

import threading
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Self

from spacy.pipeline import TrainablePipe

from ..atomic import write_atomic
from ..weights import read_weights

LOADING = threading.RLock()
"""Held while weights are read on first use, as threads may share a pipeline."""

_UNTRAINED = "untrained"


class SavedPipe(TrainablePipe):
    """A component that saves each of its learned parts as a weights file.

    `exclude` names parts, and "model" stands for all of them.
    """

    optional_files: ClassVar[bool] = False
    """Whether a part may lack its file. If not, one that has no weights yet leaves a marker."""

    @property
    @abstractmethod
    def _file_names(self) -> Mapping[str, str]:
        """The name of each part's file."""

    @abstractmethod
    def _pack(self, parts: Sequence[str]) -> bytes:
        """One weights file for these parts; empty if they have nothing to save."""

    @abstractmethod
    def _unpack(self, files: Sequence[tuple[bytes, str]], parts: Sequence[str]) -> None:
        """Take these parts from weights files, each given by its contents and its name."""

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The contents of a weights file, or nothing if there are no weights to save."""
        return self._pack(parts) if (parts := self._parts(exclude)) else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """The reverse of `to_bytes`."""
        if data and (parts := self._parts(exclude)):
            self._unpack([(data, f"the bytes of `{self.name}`")], parts)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the weights in a folder, which is also a value for the `weights` setting."""
        for part in self._parts(exclude):
            file, marker = Path(path) / self._file_names[part], Path(path) / _UNTRAINED
            if (data := self._pack([part])) or not self.optional_files:
                write_atomic(file if data else marker, data)
            (marker if data else file).unlink(missing_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """The reverse of `to_disk`. What it finds takes the place of the `weights` setting."""
        parts = self._parts(exclude)
        files = [Path(path) / self._file_names[part] for part in parts]
        if self.optional_files or (Path(path) / _UNTRAINED).exists():
            files = [file for file in files if file.exists()]
        if files:
            self._unpack([read_weights(file, file.name) for file in files], parts)
        return self

    def _parts(self, exclude: Iterable[str] = ()) -> list[str]:
        return [part for part in self._file_names if {part, "model"}.isdisjoint(exclude)]

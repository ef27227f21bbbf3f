"""A text that remembers, through any number of edits, where each character came from."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Edit = tuple[int, int, str]
"""The characters `start:end`, and what takes their place."""


class Cleaned(NamedTuple):
    """`text[i]` stands for the source's characters from `origins[i, 0]` up to `origins[i, 1]`."""

    text: str
    origins: NDArray[np.int32]

    @classmethod
    def of(cls, source: str) -> Self:
        """The source, unedited."""
        edges = np.arange(len(source) + 1, dtype=np.int32)
        return cls(source, np.column_stack((edges[:-1], edges[1:])))

    def edited(self, edits: Iterable[Edit]) -> "Cleaned":
        """The text after these edits. One that overlaps an earlier one is passed over."""
        text, origins = self
        pieces, sources, at = [], [], 0
        for start, end, new in sorted(edits):
            if start >= at and text[start:end] != new:
                last = origins.item(end - 1, 1) if end else 0
                first = origins.item(start, 0) if start < end else last
                pieces += [text[at:start], new]
                sources += [origins[at:start], np.full((len(new), 2), (first, last), np.int32)]
                at = end
        if not pieces:
            return self
        return Cleaned("".join(pieces) + text[at:], np.concatenate([*sources, origins[at:]]))

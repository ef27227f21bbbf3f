"""Text as word pieces, and the windows in which the encoder reads them."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

Ints = NDArray[np.int64]

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
# The tokenizer needs over 100 bytes for each character, so it reads a long text in stretches.
_STRETCH = re.compile(r".{1,20000}(?:\s|\Z)|.{1,20000}", re.DOTALL)


class Pieces(NamedTuple):
    """Each piece's row in the vocabulary, and its characters `starts[i]:ends[i]`."""

    ids: Ints
    starts: Ints
    ends: Ints

    def covering(self, starts: ArrayLike, ends: ArrayLike) -> tuple[Ints, Ints]:
        """The first and the last piece of each span. White space gets those on either side."""
        first = self.ends.searchsorted(np.asarray(starts), "right")
        last = self.starts.searchsorted(np.asarray(ends)) - 1
        return first.clip(max=len(self.ids) - 1), last.clip(min=0)


class Window(NamedTuple):
    """The pieces `start:end` are read together, for the vectors of `first:last`."""

    start: int
    first: int
    last: int
    end: int


class WordPieces:
    """BERT's tokenizer, which here takes curly quotation marks for straight ones."""

    def __init__(self, vocabulary: Sequence[str], *, lowercase: bool) -> None:
        rows = {piece: row for row, piece in enumerate(vocabulary)}
        self.opener, self.closer = rows["[CLS]"], rows["[SEP]"]
        self._tokenizer = Tokenizer(models.WordPiece(rows, unk_token="[UNK]"))
        self._tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lowercase)
        self._tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()

    def __call__(self, text: str) -> Pieces:
        ids, offsets = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for stretch in _STRETCH.finditer(text):
            found = self._tokenizer.encode(stretch[0].translate(_STRAIGHT))
            ids.append(np.array(found.ids, np.int64))
            edges = np.fromiter(chain.from_iterable(found.offsets), np.int64)
            offsets.append(edges + stretch.start())
        return Pieces(np.concatenate(ids), *np.concatenate(offsets).reshape(-1, 2).T)


def split_windows(length: int, size: int, before: int = 0, after: int = 0) -> list[Window]:
    """Windows of at most `size` that give each piece this much context, where the text has it."""
    windows, first = [], 0
    while first < length:
        start = max(first - before, 0)
        end = min(start + size, length)
        last = end if end == length else end - after
        windows.append(Window(start, first, last, end))
        first = last
    return windows

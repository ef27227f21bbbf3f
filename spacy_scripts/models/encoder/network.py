"""The contextual encoder that every learned part of the default preset listens to."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from .pieces import Ints, WordPieces, split_windows
from .quantised import QuantisedEmbedding, QuantisedLinear

WINDOW = 254
"""The most word pieces that are read together, besides the two that open and close them."""

_BEFORE, _AFTER = 40, 14
_BATCH = 512
"""Pieces in a batch. Larger batches fall out of a core's cache."""


class Encoder(nn.Module):
    """BERT (Devlin et al. 2019), over windows that lie end to end without padding.

    `vocabulary` has a word piece on each line. With `quantised`, the layers have 8-bit weights
    and cannot be trained. The table of word pieces has 4-bit weights, and never is.
    """

    def __init__(
        self,
        vocabulary: str,
        *,
        lowercase: bool,
        width: int,
        depth: int,
        heads: int,
        hidden: int,
        quantised: bool = False,
    ) -> None:
        super().__init__()
        self.config = {
            "vocabulary": vocabulary,
            "lowercase": lowercase,
            "width": width,
            "depth": depth,
            "heads": heads,
            "hidden": hidden,
            "quantised": quantised,
        }
        self.width, self._vocabulary, self._lowercase = width, vocabulary.split("\n"), lowercase
        self.words = QuantisedEmbedding(len(self._vocabulary), width)
        self.positions = nn.Parameter(torch.zeros(WINDOW + 2, width))
        self.norm = nn.LayerNorm(width, eps=1e-12)
        linear = QuantisedLinear if quantised else nn.Linear
        self.layers = nn.ModuleList(_Layer(width, heads, hidden, linear) for _ in range(depth))

    @cached_property
    def pieces(self) -> WordPieces:
        """The tokenizer."""
        return WordPieces(self._vocabulary, lowercase=self._lowercase)

    def forward(
        self, windows: Sequence[Ints], *, below: Tensor | None = None, layers: slice = slice(None)
    ) -> Tensor:
        """`(pieces, width)`, with a row before and after each window for its opener and closer.

        To run only some `layers`, give the output of those under them as `below`.
        """
        sizes = [len(window) + 2 for window in windows]
        vectors = self._look_up(windows, sizes) if below is None else below
        for layer in list(self.layers)[layers]:
            vectors = layer(vectors, sizes)
        return vectors

    @torch.no_grad()
    def read(self, text: str, starts: ArrayLike, ends: ArrayLike) -> Tensor:
        """`(spans, width)` in half precision: the mean of each span's first and last piece."""
        pieces = self.pieces(text)
        first, last = map(torch.from_numpy, pieces.covering(starts, ends))
        found = torch.zeros(len(first), self.width, dtype=torch.float16)
        windows = split_windows(len(pieces.ids), WINDOW, _BEFORE, _AFTER)
        outputs = self._run([pieces.ids[window.start : window.end] for window in windows])
        for window, output in zip(windows, outputs, strict=True):
            for edges in (first, last):
                a, b = torch.searchsorted(edges, torch.tensor(window[1:3])).tolist()
                found[a:b] += output[edges[a:b] - window.start + 1] / 2
        return found

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Tensor:
        """`(texts, width)`: the mean over each text's first window."""
        windows = [self.pieces(text).ids[:WINDOW] for text in texts]
        order = sorted(range(len(texts)), key=lambda i: len(windows[i]))
        found = torch.zeros(len(texts), self.width)
        for i, output in zip(order, self._run([windows[i] for i in order]), strict=True):
            found[i] = output.mean(0)
        return found

    def quantise(self) -> None:
        """Round the layers' weights to 8 bits, in place."""
        for layer in self.layers:
            for name, child in list(layer.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(layer, name, QuantisedLinear.of(child))
        self.config["quantised"] = True

    def _look_up(self, windows: Sequence[Ints], sizes: list[int]) -> Tensor:
        opener, closer = [self.pieces.opener], [self.pieces.closer]
        ids = np.concatenate([part for window in windows for part in (opener, window, closer)])
        positions = torch.cat([self.positions[:size] for size in sizes])
        return self.norm(self.words(torch.as_tensor(ids, device=positions.device)) + positions)

    def _run(self, windows: Sequence[Ints]) -> Iterator[Tensor]:
        """Each window's output, on the CPU."""
        limit = _BATCH if self.positions.is_cpu else 64 * _BATCH
        batches = np.cumsum([0, *(len(window) + 2 for window in windows)]) // limit
        for _, members in groupby(range(len(windows)), batches.item):
            batch = [windows[i] for i in members]
            yield from self(batch).cpu().split([len(window) + 2 for window in batch])


class _Layer(nn.Module):
    def __init__(self, width: int, heads: int, hidden: int, linear: type[nn.Module]) -> None:
        super().__init__()
        self.heads = heads
        self.attend, self.mix = linear(width, 3 * width), linear(width, width)
        self.expand, self.contract = linear(width, hidden), linear(hidden, width)
        self.mixed, self.contracted = (nn.LayerNorm(width, eps=1e-12) for _ in range(2))

    def forward(self, vectors: Tensor, sizes: list[int]) -> Tensor:
        runs = [(size, len(list(run))) for size, run in groupby(sizes)]
        parts = self.attend(vectors).split([size * count for size, count in runs])
        attended = []
        for (size, count), part in zip(runs, parts, strict=True):
            output = _attention(*part.view(count, size, 3, self.heads, -1).permute(2, 0, 3, 1, 4))
            attended.append(output.transpose(1, 2).reshape(size * count, -1))
        vectors = self.mixed(vectors + self.mix(torch.cat(attended)))
        return self.contracted(vectors + self.contract(nn.functional.gelu(self.expand(vectors))))


def _attention(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    if queries.is_cpu and queries.dtype == torch.bfloat16:
        # PyTorch's fused kernel takes over twice as long to train in this precision.
        return (queries * keys.shape[-1] ** -0.5 @ keys.mT).softmax(-1) @ values
    return nn.functional.scaled_dot_product_attention(queries, keys, values)

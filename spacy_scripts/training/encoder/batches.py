"""Labelled texts in the one form that the encoder is tuned on, and batches of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...models.encoder.network import WINDOW
from ...models.encoder.pieces import Ints, Pieces, WordPieces, split_windows

Span = tuple[int, int]
"""Offsets in characters."""

Mask = NDArray[np.bool_]


class Links(NamedTuple):
    """Each query chooses among the candidates that are `allowed` it, or chooses none.

    The masks are `(queries, candidates)`.
    """

    queries: Sequence[Span]
    candidates: Sequence[Span]
    allowed: Mask
    right: Mask


@dataclass
class Labels:
    """A text, and for each task the classes of its spans or pairs of spans, or its links.

    `parts` are read apart, each in a window of its own; without any, the text is read whole.
    """

    text: str
    classes: dict[str, list[tuple[tuple[Span, ...], str]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    links: dict[str, Links] = field(default_factory=dict)
    parts: Sequence[Span] = ()


@dataclass
class Batch:
    """Windows, and labels over rows of the encoder's output: a span is its first and last row.

    classes: the spans `(examples, spans, 2)` and the class of each example.
    links: the fields of `Links`. below, original: kept from the layers that do not change.
    """

    windows: list[Ints]
    classes: dict[str, tuple[Tensor, list[str]]]
    links: dict[str, tuple[Tensor, Tensor, Tensor, Tensor]]
    is_sentences: bool
    below: Tensor | None = None
    original: Tensor | None = None


class _Passage(NamedTuple):
    labels: Labels
    pieces: Pieces
    windows: list[tuple[int, int]]


def make_batches(texts: Iterable[Labels], tokenizer: WordPieces, size: int) -> Iterator[Batch]:
    """Batches of about `size` pieces: part of a long text, or several short ones."""
    passages = [passage for labels in texts for passage in _cut(labels, tokenizer, size)]
    passages.sort(key=_length)
    waiting: list[_Passage] = []
    for passage in passages:
        waiting.append(passage)
        if sum(map(_length, waiting)) > 0.8 * size or passage is passages[-1]:
            yield _join(waiting)
            waiting = []


def _length(passage: _Passage) -> int:
    return sum(end - start for start, end in passage.windows)


def _cut(labels: Labels, tokenizer: WordPieces, size: int) -> Iterator[_Passage]:
    pieces = tokenizer(labels.text)
    if labels.parts:
        edges = zip(*pieces.covering(*zip(*labels.parts, strict=True)), strict=True)
        windows = [(first, min(last + 1, first + WINDOW)) for first, last in edges if last >= first]
        yield _Passage(labels, pieces, sorted(windows, key=lambda window: window[1] - window[0]))
        return
    windows = [(window.start, window.end) for window in split_windows(len(pieces.ids), WINDOW)]
    step = max(size // WINDOW, 1)
    for at in range(0, len(windows), step):
        yield _Passage(labels, pieces, windows[at : at + step])


def _join(passages: list[_Passage]) -> Batch:
    windows: list[Ints] = []
    classes: dict[str, list[tuple[Ints, str]]] = defaultdict(list)
    links: dict[str, list[tuple[Tensor, ...]]] = defaultdict(list)
    at = 1
    for labels, pieces, extents in passages:
        rows = np.full(len(pieces.ids), -1)
        for start, end in extents:
            rows[start:end] = range(at, at + end - start)
            windows.append(pieces.ids[start:end])
            at += end - start + 2
        for task, examples in labels.classes.items():
            found, inside = _locate([spans for spans, _ in examples], pieces, rows)
            classes[task] += [(found[i], examples[i][1]) for i in np.flatnonzero(inside.all(1))]
        for task, link in labels.links.items():
            if link.allowed.any():
                links[task].append(_restrict(link, pieces, rows))
    return Batch(
        windows,
        {
            task: (torch.from_numpy(np.stack([s for s, _ in found])), [c for _, c in found])
            for task, found in classes.items()
            if found
        },
        {task: joined for task, parts in links.items() if len((joined := _stack(parts))[0])},
        bool(passages[0].labels.parts),
    )


def _locate(spans: Sequence[object], pieces: Pieces, rows: Ints) -> tuple[Ints, Mask]:
    """The spans' first and last rows, and whether each span is in the batch."""
    offsets = np.array(spans)
    found = rows[np.stack(pieces.covering(offsets[..., 0], offsets[..., 1]), -1)]
    return found, (found[..., 0] >= 0) & (found[..., 0] <= found[..., 1])


def _restrict(link: Links, pieces: Pieces, rows: Ints) -> tuple[Tensor, ...]:
    """The links in the batch, without the queries whose answers all lie outside it."""
    queries, asked = _locate(link.queries, pieces, rows)
    candidates, offered = _locate(link.candidates, pieces, rows)
    right = link.right & link.allowed
    asked &= right[:, offered].any(1) | ~right.any(1)
    masks = (mask[asked][:, offered] for mask in (link.allowed, right))
    return tuple(map(torch.from_numpy, (queries[asked], candidates[offered], *masks)))


def _stack(parts: list[tuple[Tensor, ...]]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    queries, candidates, allowed, right = zip(*parts, strict=True)
    blocks = torch.block_diag
    return torch.cat(queries), torch.cat(candidates), blocks(*allowed), blocks(*right)

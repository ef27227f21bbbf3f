"""A small convolutional scorer, quick enough to run on every pair of a text."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...linguistics.implicit.pairs import Argument, Pair
from ...linguistics.implicit.surface import CONTENT
from .scorer import Labels, PairScorer
from .words import WordTable, WordVectors

_MAX_TOKENS = 48
_PLACES = 6
_BOUNDARIES = {"clause": 0, "sentence": 1, "paragraph": 1}


class CompactScorer(PairScorer):
    """scores = MLP([a1; a2; a1 * a2]), where a = W [max of h; mean of h; h at the head].

    A token's state h is a window of three over the sum of its word's vector and of embeddings
    of its tag, its dependency, its place, and whether the other argument has its lemma.
    The `n_tuned` commonest words also have an embedding that is trained.
    """

    def __init__(
        self,
        labels: Labels,
        *,
        width: int,
        word_width: int,
        n_words: int,
        n_tuned: int,
        dropout: float,
    ) -> None:
        super().__init__(labels)
        self.n_words, self.n_tuned = n_words, n_tuned
        self.words = WordTable(word_width)
        self.project = nn.Linear(word_width, width)
        self.window = nn.Linear(3 * width, width)
        self.pool = nn.Linear(3 * width, width)
        self.output = nn.Sequential(
            nn.Linear(3 * width, 2 * width),
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.Linear(2 * width, labels.width),
        )
        self.dropout = nn.Dropout(dropout)

    def start(self, pairs: Sequence[Pair], vectors: Callable[[], WordVectors]) -> None:
        self.words.start(pairs, vectors(), self.n_words)
        parses = {id(pair.parse): pair.parse for pair in pairs}.values()
        self._make_symbols(sorted({s for parse in parses for s in (*parse.tags, *parse.deps)}))

    def describe(self) -> Any:
        return {"words": list(self.words.rows), "symbols": list(self._symbols)}

    def restore(self, description: Any, state: dict[str, Tensor]) -> None:
        self.words.restore(description["words"])
        self._make_symbols(description["symbols"])

    def read(self, pair: Pair) -> tuple[np.ndarray, np.ndarray]:
        """For each argument, a row for each token: word, tag, dependency, place, role."""
        return self._read(pair, pair.arg1, pair.arg2, 0), self._read(pair, pair.arg2, pair.arg1, 1)

    def forward(self, pairs: Sequence[tuple[np.ndarray, np.ndarray]]) -> Tensor:
        arguments = [argument for pair in pairs for argument in pair]
        table, lengths = self.ids(np.concatenate(arguments)), self.ids(list(map(len, arguments)))
        words, place = table[:, 0], table[:, 3]
        tuned = torch.where(words <= self.n_tuned, words, 0)
        symbols = torch.cat([tuned[:, None], table[:, 1:] + self.get_buffer("offsets")], 1)
        x = self.project(self.dropout(self.words(words)) * self.words.width**0.5)
        x = (x + self.embed(symbols)).relu()
        inside = (place > 0)[:, None]  # false where an argument starts
        window = [x.roll(1, 0) * inside, x, (x * inside).roll(-1, 0)]
        h = x + self.window(torch.cat(window, 1)).relu()
        owners = torch.repeat_interleave(lengths)
        highest = h.new_zeros(len(arguments), h.shape[1])
        highest = highest.scatter_reduce(0, owners[:, None].expand_as(h), h, "amax")
        mean = torch.zeros_like(highest).index_add(0, owners, h) / lengths[:, None]
        pooled = torch.cat([highest, mean, h[table[:, 4] % 2 == 1]], 1)
        vectors = self.pool(self.dropout(pooled))
        vectors = functional.layer_norm(vectors, vectors.shape[1:])
        first, second = vectors[0::2], vectors[1::2]
        return self.output(torch.cat([first, second, first * second], 1))

    def _read(self, pair: Pair, own: Argument, other: Argument, side: int) -> np.ndarray:
        parse, symbol = pair.parse, self._symbols.get
        # Full stops and the head's dependency would tell mined pairs from labelled ones.
        kept = {i for i in own.tokens[:_MAX_TOKENS] if parse.words[i] != "."}
        tokens = sorted(kept | {own.head})
        shared = {parse.lemmas[i] for i in other.tokens if parse.pos[i] in CONTENT}
        base = 8 * side + 16 * _BOUNDARIES[pair.boundary]
        columns = [
            self.words.read(parse, tokens),
            [symbol(parse.tags[i], 0) for i in tokens],
            [0 if i == own.head else symbol(parse.deps[i], 0) for i in tokens],
            np.minimum(np.arange(len(tokens)), _PLACES - 1),
            [
                base
                + 4 * (parse.lemmas[i] in shared)
                + 2 * (parse.heads[i] == own.head != i)
                + (i == own.head)
                for i in tokens
            ],
        ]
        return np.array(columns, dtype=np.int32).T

    def _make_symbols(self, names: Sequence[str]) -> None:
        self._symbols = {name: i for i, name in enumerate(names, start=1)}
        first = self.n_tuned + 1
        place = first + len(names) + 1
        self.register_buffer(
            "offsets", torch.tensor([first, first, place, place + _PLACES]), persistent=False
        )
        self.embed = nn.EmbeddingBag(place + _PLACES + 32, self.project.out_features, mode="sum")
        nn.init.normal_(self.embed.weight, std=0.1)

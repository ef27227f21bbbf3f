"""A frozen table of word vectors."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, islice

import numpy as np
import torch
from spacy.vocab import Vocab
from torch import Tensor, nn

from ...data import BUNDLED
from ...linguistics.implicit.pairs import Pair
from ...linguistics.parse import Parse
from ..checkpoint import read_network
from ..word_vectors import reduce_vectors

WordVectors = Mapping[str, np.ndarray]
"""Vectors of words in lower case, commonest first."""


def word_vectors(vocab: Vocab | None) -> WordVectors:
    """The vectors of a spaCy vocabulary or, without one, those of the bundled script model."""
    network = read_network(BUNDLED)
    common = network.vocabulary.word_ids
    if vocab is None:
        assert network.encoder.words is not None
        table = network.encoder.words.weight.detach().numpy()
        return {word: table[row] for word, row in common.items()}
    table = torch.as_tensor(vocab.vectors.data).cpu().numpy()
    found: dict[str, np.ndarray] = {}
    for key, row in vocab.vectors.key2row.items():
        word = vocab.strings[key]
        if word.islower() or word.lower() not in found:
            found[word.lower()] = table[row]
    return {word: found[word] for word in common if word in found} | found


class WordTable(nn.Module):
    """Each token's vector is its word's, else its lemma's, else zeros."""

    table: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.restore([])

    def start(self, pairs: Sequence[Pair], vectors: WordVectors, n_words: int) -> None:
        """Keep the words that the pairs repeat, and then the commonest that have vectors."""
        counts = Counter(p.parse.lower[i] for p in pairs for a in p.arguments for i in a.tokens)
        repeated = (word for word, count in counts.most_common() if count > 1 and word in vectors)
        self.restore(list(islice(dict.fromkeys(chain(repeated, vectors)), n_words)))
        rows = reduce_vectors(np.stack([vectors[word] for word in self.rows]), self.width)
        self.table[1:, : rows.shape[1]] = rows.half().float()

    def restore(self, words: Sequence[str]) -> None:
        """Make room for these words."""
        self.rows = {word: row for row, word in enumerate(words, start=1)}
        self.register_buffer("table", torch.zeros(len(words) + 1, self.width))

    def read(self, parse: Parse, tokens: Sequence[int]) -> list[int]:
        """The tokens' rows."""
        row, lower, lemmas = self.rows.get, parse.lower, parse.lemmas
        return [row(lower[i]) or row(lemmas[i], 0) for i in tokens]

    def forward(self, rows: Tensor) -> Tensor:
        return self.table[rows]

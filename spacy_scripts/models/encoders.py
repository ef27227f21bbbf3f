"""Event encoders: an `EventBatch` of N events in, an (N, width) tensor out."""

import zlib
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence

from .batch import EventBatch
from .vocabulary import POSTMODIFIERS, UNKNOWN, Vocabulary


class Encoder(nn.Module):
    """The base of all encoders. `words` is the table that pretrained vectors fill."""

    width: int
    words: nn.Embedding | None

    def prepare(self, description: Any) -> None:
        """Finish building: afresh if `description` is `None`, else from what was saved."""

    def describe(self) -> Any:
        """What to save beside the weights and the config, as JSON types."""
        return None


class GRUEncoder(Encoder):
    """The encoder of Lee and Goldwasser (2019), section 3.3.

    e = W2 relu(W1 [predicate; BiGRU(subject); BiGRU(object)] + b1) + b2
    """

    words: nn.Embedding

    def __init__(
        self, vocabulary: Vocabulary, width: int, word_width: int, part_width: int, hidden: int
    ) -> None:
        super().__init__()
        self.width = width
        self.words = _table(len(vocabulary.words) + 1, word_width)
        self.predicates = _table(len(vocabulary.predicates) + 1, part_width)
        self.subject, self.object = (
            nn.GRU(word_width, part_width // 2, batch_first=True, bidirectional=True)
            for _ in range(2)
        )
        self.compose = nn.Sequential(
            nn.Linear(part_width + part_width // 2 * 4, hidden), nn.ReLU(), nn.Linear(hidden, width)
        )

    def forward(self, batch: EventBatch) -> Tensor:
        words = self.words(batch.word_ids)
        parts = [F.embedding(batch.predicate, self.predicates(batch.predicate_ids))]
        for gru, slot in ((self.subject, batch.subject), (self.object, batch.object)):
            distinct, rows = slot.unique(return_inverse=True)
            ids = batch.argument_words[distinct]
            lengths = (ids > 0).sum(1).cpu()
            packed = pack_padded_sequence(ids, lengths, batch_first=True, enforce_sorted=False)
            _, last = gru(packed._replace(data=F.embedding(packed.data, words)))
            parts.append(F.embedding(rows, torch.cat(tuple(last), dim=1)))
        return self.compose(torch.cat(parts, dim=1))


class ComposedEncoder(Encoder):
    """An encoder that builds predicates and arguments from their words.

    A word is its own vector plus those of its hashed affixes, so unseen words differ by
    their form. A phrase is its head word beside the mean of its other words. The three
    phrases are projected, summed, and passed through a residual network.
    """

    words: nn.Embedding

    def __init__(
        self,
        vocabulary: Vocabulary,
        width: int,
        word_width: int,
        hidden: int,
        n_affixes: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.width = width
        self.words = _table(len(vocabulary.words) + 1, word_width)
        self.affixes = _table(n_affixes, word_width, scale=0.1)
        self.predicates = _table(len(vocabulary.predicates) + 1, word_width, scale=0.1)
        self.predicate = nn.Linear(3 * word_width, hidden)
        self.subject = nn.Linear(2 * word_width, hidden, bias=False)
        self.object = nn.Linear(2 * word_width, hidden, bias=False)
        self.mix = nn.Sequential(nn.LayerNorm(hidden), nn.GELU(), nn.Linear(hidden, hidden))
        self.output = nn.Sequential(
            nn.LayerNorm(hidden), nn.GELU(), nn.Linear(hidden, width), nn.LayerNorm(width)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, batch: EventBatch) -> Tensor:
        predicates, arguments = self.phrases(batch)
        hidden = F.embedding(batch.predicate, self.predicate(predicates))
        for project, slot in ((self.subject, batch.subject), (self.object, batch.object)):
            distinct, rows = slot.unique(return_inverse=True)
            hidden = hidden + F.embedding(rows, project(F.embedding(distinct, arguments)))
        return self.output(hidden + self.mix(hidden))

    def phrases(self, batch: EventBatch) -> tuple[Tensor, Tensor]:
        """The batch's predicates, (P, 3 word_width), and its arguments, (A, 2 word_width)."""
        device = batch.word_ids.device
        features = torch.from_numpy(np.array([_features(word) for word in batch.words])).to(device)
        is_not, ends_head = features[:, 0].bool(), features[:, 1].bool()
        affixes, rows = (features[:, 2:] % self.affixes.num_embeddings).unique(return_inverse=True)
        words = self.words(batch.word_ids) + F.embedding_bag(rows, self.affixes(affixes))
        words = self.dropout(words)

        ids = batch.predicate_words
        verb = (is_not[ids[:, 0]] & ((ids > 0).sum(1) > 1)).long()
        known = (batch.predicate_ids != UNKNOWN).unsqueeze(1)
        whole = self.dropout(self.predicates(batch.predicate_ids) * known)
        predicates = torch.cat([_phrases(words, ids, verb), whole], dim=1)

        ids = batch.argument_words
        head = ((ends_head[ids] | (ids == 0))[:, 1:].cumsum(1) == 0).sum(1)
        return predicates, _phrases(words, ids, head)


def _phrases(words: Tensor, ids: Tensor, head: Tensor) -> Tensor:
    """For each row of `ids`: the word at position `head`, and the mean of the others."""
    position = head.unsqueeze(1)
    others = F.embedding_bag(ids.scatter(1, position, 0), words, padding_idx=0)
    return torch.cat([F.embedding(ids.gather(1, position).squeeze(1), words), others], dim=1)


@lru_cache(maxsize=1 << 14)
def _features(word: str) -> tuple[int, ...]:
    affixes = (f"<{word[:3]}", f"<{word[:5]}", f"{word[-2:]}>", f"{word[-4:]}>")
    hashes = (zlib.crc32(affix.encode(errors="replace")) for affix in affixes)
    return (int(word == "not"), int(word in POSTMODIFIERS), *hashes)


def _table(rows: int, width: int, scale: float = 1.0) -> nn.Embedding:
    """An embedding table with sparse gradients, whose rows start about `scale` long."""
    table = nn.Embedding(rows, width, sparse=True)
    nn.init.normal_(table.weight, std=scale * width**-0.5)
    return table

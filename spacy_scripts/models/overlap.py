"""Score the words that two events share, so that vectors need not remember names."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .batch import EventBatch
from .context import NO_EVENT
from .vocabulary import UNKNOWN, Vocabulary

_WORDS_PER_ARGUMENT = 6
_KINDS = 4  # a word of an argument, the predicate, the whole subject, the whole object
_BANDS = 64
# These weights grow to several units, where the rest of the network's stay near zero.
_SCALE = 10.0


class Terms(NamedTuple):
    """What each of N events can share with another.

    ids (N, W): numbers below `n_ids` that are equal for equal terms; 0 is padding.
    classes (N, W): each term's kind and frequency band.
    own (N, W): the part of each term's weight that is its own.
    """

    ids: Tensor
    n_ids: int
    classes: Tensor
    own: Tensor


class WordOverlap(nn.Module):
    """overlap(story, t, r) = sum over the terms of t of weight(term, r) * log2(1 + n)

    n is the number of the story's events that have the term. A weight is learned for each
    word, and for each relation and frequency band; all unseen words form one band.
    """

    def __init__(self, vocabulary: Vocabulary, n_relations: int) -> None:
        super().__init__()
        self.by_word = nn.Parameter(torch.zeros(len(vocabulary.words) + 1))
        self.by_class = nn.Parameter(torch.zeros(_KINDS * _BANDS))
        self.by_relation = nn.Parameter(torch.zeros(n_relations, _KINDS * _BANDS))

    def terms(self, batch: EventBatch) -> Terms:
        """The terms that stand in at least two of the batch's events."""
        phrases = batch.argument_words[:, :_WORDS_PER_ARGUMENT]
        words = torch.cat([phrases[batch.subject], phrases[batch.object]], dim=1).sort(1).values
        words[:, 1:] *= words[:, 1:] != words[:, :-1]
        n_words, n_arguments = len(batch.words), len(phrases)
        wholes = [batch.subject, batch.object + n_arguments, batch.predicate + 2 * n_arguments]
        ids = torch.cat([words, torch.stack(wholes, dim=1) + n_words], dim=1)

        rarest = _band(batch.word_ids)[phrases].masked_fill(phrases == 0, 0).amax(1)
        bands = [
            rarest[batch.subject] + _BANDS,
            rarest[batch.object] + 2 * _BANDS,
            _band(batch.predicate_ids)[batch.predicate] + 3 * _BANDS,
        ]
        classes = torch.cat([_band(batch.word_ids)[words], torch.stack(bands, dim=1)], dim=1)
        own = F.pad(_take(self.by_word, batch.word_ids[words]), (0, len(wholes)))

        shared = torch.bincount(ids.flatten()) > 1
        shared[0] = False
        renumbered = shared.cumsum(0) * shared
        return Terms(renumbered[ids], int(shared.sum()) + 1, classes, own)

    def forward(self, terms: Terms, stories: Tensor, tails: Tensor, relation: int) -> Tensor:
        """(Q, L) and (T,), both indices of events -> (Q, T)."""
        if stories.shape[1] == 1 and len(tails) < len(stories):
            return self.forward(terms, tails.unsqueeze(1), stories.squeeze(1), relation).T
        seen = (terms.ids[stories] * (stories != NO_EVENT).unsqueeze(2)).flatten(1).T
        counts = torch.zeros(terms.n_ids, len(stories), device=seen.device)
        counts.scatter_add_(0, seen, (seen > 0).float())
        if stories.shape[1] > 1:
            counts = counts.log1p_().div_(math.log(2))
        by_class = self.by_class + self.by_relation[relation]
        weights = _SCALE * (_take(by_class, terms.classes[tails]) + F.embedding(tails, terms.own))
        return F.embedding_bag(
            terms.ids[tails], counts, mode="sum", per_sample_weights=weights, padding_idx=0
        ).T


def _band(ids: Tensor) -> Tensor:
    """Ids are ranks by frequency. The commonest get a band each, unknown ones the last."""
    bands = (4 * ids.clamp(min=1).log2()).long().clamp(max=_BANDS - 2)
    return bands.masked_fill(ids == UNKNOWN, _BANDS - 1)


def _take(values: Tensor, indices: Tensor) -> Tensor:
    return values.index_select(0, indices.flatten()).view(indices.shape)

"""The mention ranker, which scores each mention's candidate antecedents."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, repeat
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn
from torch.nn import functional

from ...linguistics.coreference.candidates import Choice
from ...linguistics.coreference.features import (
    PAIR_WIDTH,
    MentionTable,
    Pairs,
    describe_pairs,
    list_pairs,
)
from ...linguistics.coreference.lexicon import Lexicon
from ...linguistics.coreference.linking import Link
from ..heads import Head, wrap_head

_BATCH = 256
_NEGLIGIBLE = 0.005
_NEVER = -1e9
_MIN_DOCUMENTS = 8
"""A label must occur in this many documents, so that no story's own words are learnt."""


class LabelledPairs(NamedTuple):
    """A document's mentions, each paired with its candidates.

    right: for each pair, whether it corefers.
    may_be_new: for each mention that has candidates, whether "none" is a right answer.
    known: for each pair, whether it is labelled.
    """

    table: MentionTable
    pairs: Pairs
    features: Tensor
    right: Tensor
    may_be_new: Tensor
    known: Tensor


class RankerExample(NamedTuple):
    """A labelled document. Its pairs depend on the lexicon of the ranker that reads it.

    lexicon: the one that a new ranker takes.
    weight: how much each mention counts in the loss.
    """

    pairs: Callable[[Lexicon], LabelledPairs]
    lexicon: Lexicon
    weight: float


class Ranker(Head):
    """A softmax over a mention's candidates and "none", whose score is 0.

    m = relu(sum(embedding[labels]) + value(values))
    h = relu(mention(m[i]) + candidate(m[j]) + pair(features))
    score = output(relu(hidden(h)))

    It is several narrow networks side by side, each with its own loss, and their scores are
    averaged. That overfits less than one wide network.
    """

    def __init__(
        self,
        *,
        members: int,
        widths: Sequence[int],
        dropout: float,
        label_dropout: float,
        labels: Sequence[Sequence[str]],
        values: int,
    ) -> None:
        super().__init__()
        self.dropout, self.label_dropout = dropout, label_dropout
        rows = count(1)  # row 0 is for any other label
        self.rows = [{label: next(rows) for label in slot} for slot in labels]
        mention, pair, hidden = widths
        self.embedding = nn.EmbeddingBag(next(rows), members * mention, mode="sum", padding_idx=0)
        self.embedding.weight.data *= 0.05
        self.value = nn.Linear(values, members * mention)
        self.mention = BlockLinear(members, mention, pair, bias=False)
        self.candidate = BlockLinear(members, mention, pair, bias=False)
        self.pair = nn.Linear(PAIR_WIDTH, members * pair)
        self.hidden = BlockLinear(members, pair, hidden)
        self.output = BlockLinear(members, hidden, 1)

    @classmethod
    def survey(cls, examples: Sequence[RankerExample]) -> dict[str, Any]:
        tables = [example.pairs(examples[0].lexicon).table for example in examples]
        slots: list[Counter[str]] = [Counter() for _ in tables[0].labels[0]]
        for table in tables:
            for slot, column in zip(slots, zip(*table.labels, strict=True), strict=True):
                slot.update(set(column))
        least = min(_MIN_DOCUMENTS, len(examples))
        return {
            "labels": [sorted(label for label, n in slot.items() if n >= least) for slot in slots],
        }

    def encode(self, table: MentionTable) -> tuple[Tensor, ...]:
        """Each mention's part in a pair: as the mention, and as the candidate."""
        columns = zip(self.rows, zip(*table.labels, strict=True), strict=True)
        found = chain.from_iterable(map(rows.get, column, repeat(0)) for rows, column in columns)
        labels = torch.from_numpy(np.fromiter(found, np.int64)).view(len(self.rows), -1).T
        if self.training:
            labels = labels * (torch.rand(labels.shape) > self.label_dropout)
        encoded = (self.embedding(labels) + self.value(torch.from_numpy(table.values))).relu()
        encoded = functional.dropout(encoded, self.dropout, self.training)
        return self.mention(encoded), self.candidate(encoded)

    def forward(self, encoded: tuple[Tensor, ...], pairs: Pairs, features: Tensor) -> Tensor:
        """`(pairs, members)`"""
        hidden = self.pair(features)
        hidden += encoded[0].index_select(0, torch.from_numpy(pairs.mentions))
        hidden += encoded[1].index_select(0, torch.from_numpy(pairs.candidates))
        scores: Tensor = self.output(self.hidden(hidden.relu_()).relu_())
        return scores

    def loss(self, examples: Sequence[RankerExample]) -> Tensor:
        """-log P(any right answer), summed over the mentions and the members."""
        losses = []
        for example in examples:
            labelled = self._labelled(example)
            losses.append(example.weight * self._loss(self._scores(labelled), labelled))
        return torch.stack(losses).sum()

    def score(self, examples: Sequence[RankerExample]) -> float:
        """The share of mentions for which the right answers have most of the probability."""
        found = [
            log_chances(self._mix(self._scores(one), one.table, one.pairs)[:, None], one)
            for one in map(self._labelled, examples)
        ]
        return (torch.cat(found).exp() > 0.5).float().mean().item()

    @torch.no_grad()
    def rank(
        self, table: MentionTable, choices: list[Choice]
    ) -> Iterator[tuple[int, float, list[Link]]]:
        """Yield each mention, the probability that it is new, and its likelier candidates."""
        encoded = self.encode(table)
        for at in range(0, len(choices), _BATCH):
            batch = choices[at : at + _BATCH]
            pairs = list_pairs(batch)
            scores = self(encoded, pairs, torch.from_numpy(describe_pairs(table, pairs)))
            odds = np.exp(np.minimum(self._mix(scores, table, pairs).numpy(), 60))
            new = 1 / (1 + np.add.reduceat(odds, pairs.starts))
            shares = odds * new.repeat(pairs.sizes)
            kept = np.flatnonzero(shares > _NEGLIGIBLE)
            links = list(zip(pairs.candidates[kept].tolist(), shares[kept].tolist(), strict=True))
            edges = [*kept.searchsorted(pairs.starts).tolist(), len(kept)]
            for n, share in enumerate(new.tolist()):
                if edges[n] < edges[n + 1]:
                    yield batch[n][0], share, links[edges[n] : edges[n + 1]]

    def _scores(self, labelled: LabelledPairs) -> Tensor:
        scores: Tensor = self(self.encode(labelled.table), labelled.pairs, labelled.features)
        return scores

    def _labelled(self, example: RankerExample) -> LabelledPairs:
        return example.pairs(example.lexicon)

    def _loss(self, scores: Tensor, labelled: LabelledPairs) -> Tensor:
        return -log_chances(scores, labelled).sum()

    def _mix(self, scores: Tensor, table: MentionTable, pairs: Pairs) -> Tensor:
        """One score for each pair, from those of the members."""
        return scores.mean(1)


class MentionRanker(Ranker):
    """The light ranker, with the lexicon that it was trained on."""

    def __init__(self, *, words: str, traits: Tensor, vectors: Tensor, **settings: Any) -> None:
        super().__init__(values=2 + vectors.shape[1], **settings)
        self.lexicon = Lexicon(words.split(" "), traits.numpy(), vectors.numpy())

    @classmethod
    def survey(cls, examples: Sequence[RankerExample]) -> dict[str, Any]:
        lexicon = examples[0].lexicon
        return super().survey(examples) | {
            "words": " ".join(lexicon.words),
            "traits": torch.tensor(lexicon.traits),
            "vectors": torch.tensor(lexicon.vectors),
        }

    def _labelled(self, example: RankerExample) -> LabelledPairs:
        return example.pairs(self.lexicon)


@registry.architectures("spacy_scripts.MentionRanker.v1")
def mention_ranker(
    members: int = 4,
    widths: Sequence[int] = (20, 32, 12),
    dropout: float = 0.15,
    label_dropout: float = 0.3,
) -> Model:
    """`widths` are each member's: of a mention, of a pair, and of the hidden layer."""
    dropouts = {"dropout": dropout, "label_dropout": label_dropout}
    return wrap_head(MentionRanker, members=members, widths=widths, **dropouts)


def log_chances(scores: Tensor, labelled: LabelledPairs) -> Tensor:
    """`(mentions, members)`: the log probability of a right answer."""
    owners = torch.repeat_interleave(torch.from_numpy(labelled.pairs.sizes))

    def log_total(included: Tensor, with_none: Tensor) -> Tensor:
        kept = scores.masked_fill(~included[:, None], _NEVER)
        none = torch.where(with_none, 0.0, _NEVER)[:, None].expand(-1, scores.shape[1])
        top = none.scatter_reduce(0, owners[:, None].expand_as(kept), kept.detach(), "amax")
        return (none - top).exp().index_add(0, owners, (kept - top[owners]).exp()).log() + top

    right = log_total(labelled.known & labelled.right, labelled.may_be_new)
    return right - log_total(labelled.known, torch.ones_like(labelled.may_be_new))


class BlockLinear(nn.Linear):
    """A linear layer for each member, with no weights between members."""

    mask: Tensor

    def __init__(self, members: int, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__(members * inputs, members * outputs, bias)
        mask = torch.block_diag(*torch.ones(members, outputs, inputs))
        self.register_buffer("mask", mask, persistent=False)
        self.weight.data *= mask * members**0.5

    def forward(self, input: Tensor) -> Tensor:
        return functional.linear(input, self.weight * self.mask, self.bias)

"""The mention ranker of the default preset, which also listens to the encoder."""

from collections.abc import Sequence
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn
from torch.nn import functional

from ...linguistics.coreference.features import PAIR_WIDTH, MentionTable, Pairs
from ..heads import wrap_head
from .ranker import LabelledPairs, Ranker, RankerExample, log_chances

_PRODUCTS = 4
_UNCALIBRATED = [[0.4, 0.5, 0.0], [0.4, 0.5, 0.0]]
"""For pronouns and for other mentions: the light members' weight, the encoder's, and a bias."""


class ContextualRanker(Ranker):
    """The light ranker's members, and one more that reads the encoder's vectors v.

    p[k] = query[k](v[i]) . key[k](v[j])
    h = relu(mention(v[i]) + candidate(v[j]) + pair(features, p))
    score = sum(p) + output(relu(hidden(h)))

    The encoder was tuned on the same documents, so in training it looks more reliable than it
    is. Each member therefore has its own loss, and held-out documents decide how they are mixed.
    """

    mixture: Tensor

    def __init__(
        self, *, context: int, rank: int, hidden: int, context_dropout: float, **settings: Any
    ) -> None:
        super().__init__(**settings)
        self.context_dropout, self.parts = context_dropout, [hidden, hidden, rank, rank]
        self.project = nn.Linear(context, sum(self.parts))
        with torch.no_grad():  # so that a mention starts out preferring those that resemble it
            self.project.weight[-rank:] = self.project.weight[-2 * rank : -rank]
        self.compare = nn.Linear(PAIR_WIDTH + _PRODUCTS, hidden)
        self.decide = nn.Sequential(
            nn.ReLU(), nn.Linear(hidden, hidden // 2), nn.ReLU(), nn.Linear(hidden // 2, 1)
        )
        self.register_buffer("mixture", torch.tensor(_UNCALIBRATED))

    @classmethod
    def survey(cls, examples: Sequence[RankerExample]) -> dict[str, Any]:
        table = examples[0].pairs(examples[0].lexicon).table
        widths = {"values": table.values.shape[1], "context": table.context.shape[1]}
        return super().survey(examples) | widths

    def encode(self, table: MentionTable) -> tuple[Tensor, ...]:
        context = functional.dropout(table.context.float(), self.context_dropout, self.training)
        return *super().encode(table), *self.project(context).split(self.parts, 1)

    def forward(self, encoded: tuple[Tensor, ...], pairs: Pairs, features: Tensor) -> Tensor:
        """`(pairs, members + 1)`"""
        as_mention, as_candidate, queries, keys = encoded[2:]
        features = features.float()
        mentions, candidates = torch.from_numpy(pairs.mentions), torch.from_numpy(pairs.candidates)
        products = queries.index_select(0, mentions) * keys.index_select(0, candidates)
        products = products.view(len(mentions), _PRODUCTS, -1).sum(-1) / _PRODUCTS
        hidden = self.compare(torch.cat([features, products], 1))
        hidden += as_mention.index_select(0, mentions)
        hidden += as_candidate.index_select(0, candidates)
        score = products.sum(1, keepdim=True) + self.decide(hidden)
        return torch.cat([super().forward(encoded, pairs, features), score], 1)

    def loss(self, examples: Sequence[RankerExample]) -> Tensor:
        self.mixture = torch.tensor(_UNCALIBRATED)  # training outdates a calibration
        return super().loss(examples)

    def calibrate(self, examples: Sequence[RankerExample]) -> None:
        """Mix the members so that the right answers are likeliest."""
        held = [(self._scores(one), one) for one in map(self._labelled, examples)]
        optimizer = torch.optim.LBFGS(
            [self.mixture.requires_grad_()], line_search_fn="strong_wolfe"
        )

        def closure() -> Tensor:
            optimizer.zero_grad()
            mixed = ((self._mix(scores, one.table, one.pairs), one) for scores, one in held)
            chances = torch.cat([log_chances(scores[:, None], one) for scores, one in mixed])
            (loss := -chances.mean()).backward()
            return loss

        optimizer.step(closure)
        self.mixture = self.mixture.detach()

    def _loss(self, scores: Tensor, labelled: LabelledPairs) -> Tensor:
        """The encoder's member must also find a pronoun's name without other pronouns' help."""
        is_full = torch.from_numpy(labelled.table.is_full)
        pairs = labelled.pairs
        known = labelled.known & is_full[pairs.candidates] & ~is_full[pairs.mentions]
        owners = torch.repeat_interleave(torch.from_numpy(pairs.sizes))
        has_answer = torch.zeros_like(labelled.may_be_new)
        has_answer[owners[known & labelled.right]] = True
        by_name = labelled._replace(
            known=known & has_answer[owners], may_be_new=labelled.may_be_new | ~has_answer
        )
        return super()._loss(scores, labelled) + super()._loss(scores[:, -1:], by_name) / 2

    def _mix(self, scores: Tensor, table: MentionTable, pairs: Pairs) -> Tensor:
        is_full = torch.from_numpy(table.is_full[pairs.mentions]).long()
        light, contextual, bias = self.mixture.index_select(0, is_full).T
        return light * scores[:, :-1].mean(1) + contextual * scores[:, -1] + bias


@registry.architectures("spacy_scripts.ContextualRanker.v1")
def contextual_ranker(
    members: int = 4,
    widths: Sequence[int] = (20, 32, 12),
    dropout: float = 0.15,
    label_dropout: float = 0.3,
    rank: int = 128,
    hidden: int = 64,
    context_dropout: float = 0.4,
) -> Model:
    """The first four settings are the light members', and the rest the encoder's member's."""
    light = {
        "members": members,
        "widths": widths,
        "dropout": dropout,
        "label_dropout": label_dropout,
    }
    return wrap_head(
        ContextualRanker, rank=rank, hidden=hidden, context_dropout=context_dropout, **light
    )

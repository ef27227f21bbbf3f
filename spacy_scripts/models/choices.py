"""A head that chooses between options, from their features and their tokens' vectors."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn
from torch.nn import functional

from ..linguistics.discourse.choices import Decision, Option
from .heads import Head, wrap_head

_PACE = 20.0
"""Each feature is rare, so its weight is scaled up to learn faster than the network."""


class Options(NamedTuple):
    """Options of one kind as arrays, a row for each.

    `tokens` is `(options, slots)`, and indexes `vectors`. `features` has the hashes of all
    the options, of which each has `counts`.
    """

    kind: str
    vectors: Tensor
    tokens: Tensor
    features: Tensor
    counts: Tensor
    priors: Tensor
    labels: Sequence[str]

    @classmethod
    def of(cls, kind: str, options: Sequence[Option], vectors: Tensor) -> "Options":
        """The options of a text that has these token vectors. Only those in use are kept."""
        used, tokens = np.unique([option.tokens for option in options], return_inverse=True)
        hashes = [list(map(_hash, option.features)) for option in options]
        rows = [(_hash(t), row) for o, row in zip(options, hashes, strict=True) for t in o.tables]
        tables = np.repeat([table for table, _ in rows], [len(row) for _, row in rows])
        features = np.fromiter(chain.from_iterable(row for _, row in rows), np.int64, len(tables))
        return cls(
            kind,
            vectors[torch.from_numpy(used)],
            torch.from_numpy(tokens.reshape(len(options), -1)),
            torch.from_numpy(features ^ tables.astype(np.int64)),
            torch.tensor([len(option.tables) * len(option.features) for option in options]),
            torch.tensor([option.prior for option in options]),
            [option.label for option in options],
        )


class Choices(NamedTuple):
    """An example: a few decisions of one kind, each with `sizes` of the options.

    A decision with one option is between yes and no, and "no" has the score 0.
    """

    options: Options
    sizes: Tensor
    right: Tensor

    @classmethod
    def of(cls, decisions: Sequence[Decision], vectors: Tensor) -> "Choices":
        """The decisions about a text that has these token vectors."""
        options = [option for decision in decisions for option in decision.options]
        return cls(
            Options.of(decisions[0].kind, options, vectors),
            torch.tensor([len(decision.options) for decision in decisions]),
            torch.tensor([right for decision in decisions for right in decision.right]),
        )


class ChoiceHead(Head):
    """score = prior + mix[kind] . (sum of the features' weights, MLP_kind(vectors)[label], 1).

    The two experts learn apart, for the encoder has seen the training texts and would leave
    the features nothing to learn. `mix` is then fitted on held-out examples.
    """

    mix: Tensor

    def __init__(
        self,
        *,
        width: int,
        hidden: int,
        dropout: float,
        hash_bits: int,
        l2: float,
        slots: dict[str, int],
        labels: list[str],
        n_decisions: int,
        encoder_width: int,
    ) -> None:
        super().__init__()
        self._kinds = {kind: i for i, kind in enumerate(slots)}
        self._labels = {label: i for i, label in enumerate(labels, start=1)}
        self._l2 = l2 / n_decisions
        self.weights = nn.Parameter(torch.zeros(1 << hash_bits))
        self.project = nn.Sequential(nn.Dropout(dropout), nn.Linear(encoder_width, width))
        self.hidden = nn.ModuleDict(
            {
                kind: nn.Sequential(
                    nn.Linear((2 * n - 1) * width, hidden), nn.GELU(), nn.Dropout(dropout)
                )
                for kind, n in slots.items()
            }
        )
        self.output = nn.Embedding(len(labels) + 1, hidden + 1, padding_idx=0)
        nn.init.zeros_(self.output.weight)
        self.register_buffer("mix", torch.tensor([[0.6, 0.6, 0.0]] * len(slots)))

    @classmethod
    def survey(cls, examples: Sequence[Choices]) -> dict[str, Any]:
        """The kinds of decision, and the labels that options have."""
        return {
            "slots": dict(
                sorted({e.options.kind: e.options.tokens.shape[1] for e in examples}.items())
            ),
            "labels": sorted({label for e in examples for label in e.options.labels}),
            "n_decisions": sum(len(example.sizes) for example in examples),
            "encoder_width": examples[0].options.vectors.shape[1],
        }

    def forward(self, options: Options) -> Tensor:
        """Each option's log-odds."""
        if options.kind not in self._kinds:  # the training files had no such decision
            return options.priors
        return options.priors + self.experts(options) @ self.mix[self._kinds[options.kind]]

    def experts(self, options: Options) -> Tensor:
        """`(options, 3)`: what the features say, what the vectors say, and 1."""
        owners = torch.repeat_interleave(options.counts)
        weights = self.weights.index_select(0, options.features % len(self.weights))
        sparse = _PACE * torch.zeros(len(options.counts)).index_add(0, owners, weights)
        slots = functional.embedding(options.tokens, self.project(options.vectors.float()))
        joined = torch.cat([slots, slots[:, :1] * slots[:, 1:]], dim=1).flatten(1)
        hidden = functional.pad(self.hidden[options.kind](joined), (0, 1), value=1.0)
        outputs = self.output(torch.tensor([self._labels.get(x, 0) for x in options.labels]))
        return torch.stack([sparse, (hidden * outputs).sum(1), torch.ones_like(sparse)], dim=1)

    def loss(self, examples: Sequence[Choices]) -> Tensor:
        """Each expert's -log P(a right option), and an L2 penalty on the features' weights."""
        losses = []
        for batch in _by_kind(examples):
            sparse, dense, _ = self.experts(batch.options).T + batch.options.priors
            losses.append(_surprise(sparse, batch) + _surprise(dense, batch))
        return torch.cat(losses).mean() + self._l2 / 2 * (_PACE * self.weights).square().sum()

    def score(self, examples: Sequence[Choices]) -> float:
        """The geometric mean probability of a right option, averaged over the kinds."""
        means = [_surprise(self(batch.options), batch).mean() for batch in _by_kind(examples)]
        return float(torch.stack(means).neg().exp().mean())

    def calibrate(self, examples: Sequence[Choices]) -> None:
        """Set `mix` to the values under which the right options are likeliest."""
        for batch in _by_kind(examples):
            if (row := self._kinds.get(batch.options.kind)) is not None:
                self.mix[row] = _fit_mix(self.experts(batch.options).detach(), batch, self.mix[row])


class TextScorer(NamedTuple):
    """A head at work on one text."""

    head: ChoiceHead
    vectors: Tensor

    @torch.no_grad()
    def scores(self, kind: str, options: Sequence[Option]) -> list[float]:
        """The log-odds of each option."""
        return self.head(Options.of(kind, options, self.vectors)).tolist() if options else []


@lru_cache(maxsize=1 << 16, typed=True)
def _hash(feature: object) -> int:
    """The same in every process. `True` and 1 are one key, and so get one hash."""
    parts = feature if isinstance(feature, tuple) else (feature,)
    text = "\t".join(part if isinstance(part, str) else str(int(part)) for part in parts)
    return zlib.crc32(text.encode(errors="replace")) * 0x9E3779B1 >> 20


def _by_kind(examples: Sequence[Choices]) -> Iterator[Choices]:
    """The examples of each kind, joined into one."""
    groups = defaultdict(list)
    for example in examples:
        groups[example.options.kind].append(example)
    for kind, group in groups.items():
        parts, sizes, right = zip(*group, strict=True)
        _, vectors, tokens, *columns, labels = zip(*parts, strict=True)
        starts = np.cumsum([0, *map(len, vectors)]).tolist()
        shifted = [own + start for own, start in zip(tokens, starts, strict=False)]
        arrays = [torch.cat(list(column)) for column in (vectors, shifted, *columns)]
        options = Options._make([kind, *arrays, list(chain.from_iterable(labels))])
        yield Choices(options, torch.cat(sizes), torch.cat(right))


def _surprise(scores: Tensor, choices: Choices) -> Tensor:
    """-log P(a right answer) for each decision. Beside a lone option stands "no"."""
    owners = torch.repeat_interleave(choices.sizes)
    odds, zeros = scores.double().clamp(-60, 60).exp(), torch.zeros(len(choices.sizes)).double()
    total, right = (
        zeros.index_add(0, owners, odds),
        zeros.index_add(0, owners, odds * choices.right),
    )
    is_lone = choices.sizes == 1
    return ((total + is_lone).log() - (right + (is_lone & (right == 0))).log()).float()


@torch.enable_grad()
def _fit_mix(experts: Tensor, choices: Choices, start: Tensor) -> Tensor:
    """A weak pull towards `start` keeps the weights finite where the decisions are few."""
    mix = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([mix], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        scores = choices.options.priors + experts @ mix
        value = _surprise(scores, choices).sum() + (mix - start).square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    return mix.detach()


@registry.architectures("spacy_scripts.Choices.v1")
def choices(width: int, hidden: int, dropout: float, hash_bits: int, l2: float) -> Model:
    """Hashed features, in 2 ** `hash_bits` weights, beside a network over token vectors."""
    sizes = {"width": width, "hidden": hidden, "hash_bits": hash_bits}
    return wrap_head(ChoiceHead, dropout=dropout, l2=l2, **sizes)

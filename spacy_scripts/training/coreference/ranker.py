"""Fit the network that ranks a mention's candidates."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from ...corpus.gold.coreference import Labelled
from ...errors import InputError
from ...linguistics.coreference.candidates import Choice
from ...linguistics.coreference.features import (
    PAIR_WIDTH,
    MentionTable,
    describe_pairs,
    list_pairs,
)
from ...linguistics.coreference.lexicon import Lexicon
from ...linguistics.coreference.mentions import find_mentions
from ...linguistics.coreference.problem import pose_problem
from ...linguistics.coreference.ranker import Labels, Ranker
from ...linguistics.coreference.resolver import Resolver
from ...linguistics.coreference.sources import mention_key
from ...pipeline.layers import read_parse

_MEMBERS = 4
_MENTION_WIDTH, _PAIR_WIDTH, _HIDDEN_WIDTH = 20, 32, 12
_MIN_DOCUMENTS = 8
"""A label must occur in this many documents, so that no story's own words are learnt."""
_LEARNING_RATE, _WEIGHT_DECAY = 6e-3, 0.3
_DROPOUT, _LABEL_DROPOUT = 0.15, 0.3
_UNMARKED = -1


class _Example(NamedTuple):
    """A document's mentions and their candidates, with the entity that each truly is."""

    table: MentionTable
    choices: list[Choice]
    entities: list[int]
    weight: float


class _Batch(NamedTuple):
    """One document. `groups` numbers each pair's mention among those that have candidates."""

    labels: Tensor
    values: Tensor
    mentions: Tensor
    candidates: Tensor
    features: Tensor
    groups: Tensor
    right: Tensor
    may_be_new: Tensor
    weight: Tensor


class _Network(nn.Module):
    """`Ranker` with gradients, as several narrow networks that each have their own loss.

    Side by side they are one wide network, which overfits less than if it were trained whole.
    """

    def __init__(self, labels: int, values: int) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(
            labels, _MEMBERS * _MENTION_WIDTH, mode="sum", padding_idx=0
        )
        self.embedding.weight.data *= 0.05
        self.value = nn.Linear(values, _MEMBERS * _MENTION_WIDTH)
        self.mention = _Blocks(_MENTION_WIDTH, _PAIR_WIDTH, bias=False)
        self.candidate = _Blocks(_MENTION_WIDTH, _PAIR_WIDTH, bias=False)
        self.pair = nn.Linear(PAIR_WIDTH, _MEMBERS * _PAIR_WIDTH)
        self.hidden = _Blocks(_PAIR_WIDTH, _HIDDEN_WIDTH)
        self.output = _Blocks(_HIDDEN_WIDTH, 1)

    def forward(self, batch: _Batch) -> Tensor:
        """`(pairs, _MEMBERS)`"""
        labels = batch.labels * (torch.rand(batch.labels.shape) > _LABEL_DROPOUT)
        encoded = (self.embedding(labels) + self.value(batch.values)).relu()
        encoded = nn.functional.dropout(encoded, _DROPOUT)
        hidden = self.pair(batch.features)
        hidden = hidden + self.mention(encoded).index_select(0, batch.mentions)
        hidden = hidden + self.candidate(encoded).index_select(0, batch.candidates)
        scores: Tensor = self.output(self.hidden(hidden.relu()).relu())
        return scores

    def to_ranker(self, labels: Labels) -> Ranker:
        """The network whose score is the mean of the members' scores."""
        parameters = {}
        for name, tensor in self.state_dict().items():
            array = tensor.numpy() if name == "embedding.weight" else tensor.numpy().T
            parameters[name.removesuffix(".weight").replace(".", "_")] = array.copy()
        for name in ("output", "output_bias"):
            parameters[name] = parameters[name].mean(axis=-1)
        return Ranker(labels, parameters)


class _Blocks(nn.Linear):
    """A linear layer for each member: the weights between members stay at zero."""

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__(_MEMBERS * inputs, _MEMBERS * outputs, bias)
        mask = torch.block_diag(*torch.ones(_MEMBERS, outputs, inputs))
        self.weight.data *= mask * _MEMBERS**0.5
        self.weight.register_hook(mask.mul)


def train_resolver(
    documents: Sequence[Labelled], lexicon: Lexicon, *, epochs: int, seed: int
) -> Resolver:
    """Fit a ranker, a document at each step."""
    examples = [e for document in documents if (e := _example(document, lexicon)).choices]
    if not examples:
        raise InputError("The training documents have no mentions that could be linked.")
    labels = _common_labels(examples)
    batches = [_batch(example, labels) for example in examples]
    order = random.Random(seed)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = _Network(labels.size, batches[0].values.shape[1])
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, _LEARNING_RATE, total_steps=epochs * len(batches), pct_start=0.15
        )
        for _ in trange(epochs, desc="Training", unit="epoch", disable=None):
            for batch in order.sample(batches, len(batches)):
                optimizer.zero_grad()
                _loss(network(batch), batch).backward()
                optimizer.step()
                schedule.step()
    return Resolver(lexicon, network.to_ranker(labels))


def _loss(scores: Tensor, batch: _Batch) -> Tensor:
    """-log P(any right answer), summed over the mentions."""
    odds = scores.clamp(-30, 30).exp()
    may_be_new = batch.may_be_new[:, None].expand(-1, _MEMBERS)
    everything = torch.ones_like(may_be_new).index_add(0, batch.groups, odds)
    right = may_be_new.index_add(0, batch.groups, odds * batch.right[:, None])
    return batch.weight * (everything.log() - right.log()).sum()


def _example(document: Labelled, lexicon: Lexicon) -> _Example:
    parse = read_parse(document.doc, "entity_chains")
    mentions = find_mentions(parse)
    problem = pose_problem(parse, mentions, lexicon)
    entity_of = {key: n for n, chain in enumerate(document.chains) for key in chain}
    entities = [
        entity_of.get(mention_key(mention), _UNMARKED if document.partial else len(entity_of) + i)
        for i, mention in enumerate(mentions)
    ]
    return _Example(problem.table, problem.choices, entities, document.weight)


def _common_labels(examples: Sequence[_Example]) -> Labels:
    least = min(_MIN_DOCUMENTS, len(examples))
    slots: list[Counter[str]] = [Counter() for _ in examples[0].table.labels[0]]
    for example in examples:
        for slot, column in zip(slots, zip(*example.table.labels, strict=True), strict=True):
            slot.update(set(column))
    return Labels([sorted(label for label, n in slot.items() if n >= least) for slot in slots])


def _batch(example: _Example, labels: Labels) -> _Batch:
    """An unmarked mention may be new or refer to any other unmarked one: nobody has said."""
    pairs = list_pairs(example.choices)
    entities = np.array(example.entities)
    right = entities[pairs.mentions] == entities[pairs.candidates]
    unmarked = entities[pairs.mentions[pairs.starts]] == _UNMARKED
    may_be_new = unmarked | ~np.logical_or.reduceat(right, pairs.starts)
    arrays = (
        np.ascontiguousarray(labels.encode(example.table.labels).T),
        example.table.values,
        pairs.mentions,
        pairs.candidates,
        describe_pairs(example.table, pairs),
        np.arange(len(pairs.sizes)).repeat(pairs.sizes),
        right,
        may_be_new.astype(np.float32),
        np.array(example.weight, dtype=np.float32),
    )
    return _Batch(*map(torch.from_numpy, arrays))

"""Negative samplers: the false triplets that each true one competes with."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from ..annotations.labels import DISCOURSE_RELATIONS, RELATIONS, Relation
from .losses import EXCLUDED, Ranking
from .network import Encoded, ScriptNetwork
from .triplets import Triplets

# `next` links nearly every event. Scoring them all would double the cost of a step.
_MAX_QUERIES = 256


class CorruptSampler:
    """One negative for each triplet: its head, tail or relation replaced, with equal chance.

    This is appendix B of Lee and Goldwasser (2019). Replacements come from the batch,
    whose events are already encoded.
    """

    def __call__(
        self, network: ScriptNetwork, encoded: Encoded, triplets: Triplets
    ) -> Iterator[Ranking]:
        true = stack_triplets(triplets)
        count = true.shape[1]
        energies = _energies_of(
            network, encoded, torch.cat([true, corrupt(true, len(triplets.events))], dim=1)
        )
        for index in true[2].unique().tolist():
            rows = (true[2] == index).nonzero().squeeze(1)
            yield Ranking(RELATIONS[index], energies[rows], energies[count:, None], rows)


class InBatchSampler(nn.Module):
    """Every other event of the batch is a negative tail or, by a coin's toss, a negative head.

    For `next` and `coref_next`, events of the same work are left out, as they may well
    follow too. A discourse relation also competes with the other eight. As a module, it
    has its counts saved in checkpoints and shared between processes.
    """

    seen: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("seen", torch.ones(len(DISCOURSE_RELATIONS)))

    def forward(
        self, network: ScriptNetwork, encoded: Encoded, triplets: Triplets
    ) -> Iterator[Ranking]:
        for relation in triplets.pairs:
            yield _tail_or_head_ranking(network, encoded, triplets, relation)
        if network.context is not None and len(triplets.continuations):
            yield _context_ranking(network, encoded, triplets)
        if any(relation in triplets.pairs for relation in DISCOURSE_RELATIONS):
            yield self._relation_ranking(network, encoded, triplets)

    def _relation_ranking(
        self, network: ScriptNetwork, encoded: Encoded, triplets: Triplets
    ) -> Ranking:
        true = stack_triplets(triplets)
        first = RELATIONS.index(DISCOURSE_RELATIONS[0])
        heads, tails, labels = true[:, true[2] >= first]
        labels = (labels - first).unsqueeze(1)
        energies = torch.stack(
            [network.energies(encoded, heads, tails, r).diagonal() for r in DISCOURSE_RELATIONS], 1
        )
        # With each relation's frequency supplied here, the energies need not learn it.
        self.seen += torch.bincount(labels.flatten().to(self.seen.device), minlength=len(self.seen))
        energies = energies - self.seen.log().to(energies.device)
        return Ranking(
            "relation",
            energies.gather(1, labels).squeeze(1),
            energies.scatter(1, labels, EXCLUDED),
            torch.arange(len(labels), device=labels.device),
        )


def stack_triplets(triplets: Triplets) -> Tensor:
    """(3, P): heads, tails, and indices into `RELATIONS`."""
    blocks = [
        torch.cat([pairs, torch.full_like(pairs[:1], RELATIONS.index(relation))])
        for relation, pairs in triplets.pairs.items()
    ]
    return torch.cat(blocks, dim=1)


def corrupt(true: Tensor, n_events: int) -> Tensor:
    """Stacked triplets, each with one of its three parts changed at random."""
    device, count = true.device, true.shape[1]
    sizes = torch.tensor([[n_events], [n_events], [len(RELATIONS)]], device=device)
    shifts = 1 + (torch.rand(3, count, device=device) * (sizes - 1)).long()
    chosen = torch.randint(3, (count,), device=device) == torch.arange(3, device=device)[:, None]
    return (true + shifts * chosen) % sizes


def _energies_of(network: ScriptNetwork, encoded: Encoded, stacked: Tensor) -> Tensor:
    """Each triplet's energy, a relation at a time."""
    relations, order = stacked[2].sort()
    indices, counts = relations.unique_consecutive(return_counts=True)
    parts = [
        network.pair_energies(encoded, stacked[:2, rows], RELATIONS[index])
        for index, rows in zip(indices.tolist(), order.split(counts.tolist()), strict=True)
    ]
    return torch.cat(parts)[order.argsort()]


def _tail_or_head_ranking(
    network: ScriptNetwork, encoded: Encoded, triplets: Triplets, relation: Relation
) -> Ranking:
    backwards = bool(torch.rand(()) < 0.5)
    given, answers = triplets.pairs[relation].flip(0) if backwards else triplets.pairs[relation]
    if relation in DISCOURSE_RELATIONS:
        pool, answer = torch.arange(len(triplets.events), device=given.device), answers
    else:
        pool, answer = answers.unique(return_inverse=True)
    queries, groups = given.unique(return_inverse=True)
    if len(queries) > _MAX_QUERIES:
        order = torch.randperm(len(queries), device=given.device)
        queries, groups = queries[order[:_MAX_QUERIES]], order.argsort()[groups]
        answer, groups = answer[groups < _MAX_QUERIES], groups[groups < _MAX_QUERIES]
    if backwards:
        energies = network.energies(encoded, pool, queries, relation).T
    else:
        energies = network.energies(encoded, queries, pool, relation)
    if relation in DISCOURSE_RELATIONS:
        excluded = queries[:, None] == pool
        excluded[groups, answer] = True
    else:
        excluded = triplets.origin[queries, None] == triplets.origin[pool]
    negatives = energies.masked_fill(excluded, EXCLUDED)
    return Ranking(relation, energies[groups, answer], negatives, groups)


def _context_ranking(network: ScriptNetwork, encoded: Encoded, triplets: Triplets) -> Ranking:
    tails, tail = triplets.continuations.unique(return_inverse=True)
    energies = network.context_energies(encoded, triplets.contexts, tails)
    same_origin = triplets.origin[triplets.continuations, None] == triplets.origin[tails]
    groups = torch.arange(len(tail), device=tail.device)
    return Ranking(
        "context", energies[groups, tail], energies.masked_fill(same_origin, EXCLUDED), groups
    )

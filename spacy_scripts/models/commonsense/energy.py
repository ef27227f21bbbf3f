"""Relation-specific energies over the sentence vectors of the adapted encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...annotations.labels import RELATIONS, Relation
from ..energies import Bilinear
from .adapters import Adapters


class SentenceEnergy(nn.Module):
    """u = norm(A (x - c)), for a sentence's vector x, under a `Bilinear` energy

    That `t` is the reason of `h` is the same as that `h` is the result of `t`, so the two
    relations share their weights.
    """

    centre: Tensor

    def __init__(self, inputs: int, hidden: int, width: int, depth: int, rank: int) -> None:
        super().__init__()
        self.adapters = Adapters(inputs, hidden, depth, rank)
        self.register_buffer("centre", torch.zeros(inputs))
        self.linear = nn.Linear(inputs, width, bias=False)
        self.energy = Bilinear(width, len(RELATIONS))

    @torch.no_grad()
    def start_from(self, sentences: Tensor) -> None:
        """Begin with the principal components of these sentences' vectors."""
        self.centre.copy_(F.normalize(sentences).mean(0))
        centred = self.centred(sentences)
        axes = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)
        self.linear.weight.copy_(axes[:, : self.linear.out_features].T)

    def centred(self, sentences: Tensor) -> Tensor:
        """Unit vectors, less what all sentences have in common."""
        return F.normalize(F.normalize(sentences) - self.centre)

    def forward(self, sentences: Tensor) -> Tensor:
        """(N, inputs) -> (N, width), of unit length"""
        return F.normalize(self.linear(self.centred(sentences)))

    def scores(self, heads: Tensor, tails: Tensor, relation: Relation) -> Tensor:
        """The negated energies of this module's outputs: (H, width), (T, width) -> (H, T)."""
        if relation is Relation.REASON:
            return self.scores(tails, heads, Relation.RESULT).T
        length = 2 * heads.shape[1] ** 0.5
        return -self.energy(length * heads, length * tails, RELATIONS.index(relation))

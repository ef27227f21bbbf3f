"""Relation-specific energies over the shared encoder's sentence vectors."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...annotations.labels import RELATIONS, Relation
from ..energies import Bilinear


class SentenceEnergy(nn.Module):
    """u = norm(A x + MLP(x)), for a sentence's vector x, under a `Bilinear` energy

    That `t` is the reason of `h` is the same as that `h` is the result of `t`, so the two
    relations share their weights.
    """

    centre: Tensor

    def __init__(self, inputs: int, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(inputs))
        self.linear = nn.Linear(inputs, width, bias=False)
        self.residual = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, width)
        )
        self.energy = Bilinear(width, len(RELATIONS))

    @torch.no_grad()
    def start_from(self, sentences: Tensor) -> None:
        """Begin with the principal components of these sentences' vectors."""
        self.centre.copy_(F.normalize(sentences).mean(0))
        centred = self.centred(sentences)
        axes = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)
        self.linear.weight.copy_(axes[:, : self.linear.out_features].T)
        for weight in self.residual[-1].parameters():
            weight.zero_()

    def centred(self, sentences: Tensor) -> Tensor:
        """Unit vectors, less what all sentences have in common."""
        return F.normalize(F.normalize(sentences) - self.centre)

    def forward(self, sentences: Tensor) -> Tensor:
        """(N, inputs) -> (N, width), of unit length"""
        centred = 8 * self.centred(sentences)
        return F.normalize(self.linear(centred) + self.residual(centred))

    def scores(self, heads: Tensor, tails: Tensor, relation: Relation) -> Tensor:
        """The negated energies of this module's outputs: (H, width), (T, width) -> (H, T)."""
        if relation is Relation.REASON:
            return self.scores(tails, heads, Relation.RESULT).T
        length = 1.5 * heads.shape[1] ** 0.5
        return -self.energy(length * heads, length * tails, RELATIONS.index(relation))

"""Energy functions: how implausible it is that a relation links two events.

Each is a module with this signature, where `relation` indexes `list(Relation)`:

    forward(heads: (H, width), tails: (T, width), relation: int) -> (H, T)

One whose matrix is costly may also have `pairs`, which gives only the `cells` (2, N) of it.
"""

import torch
from torch import Tensor, nn


class TransE(nn.Module):
    """f(h, t, r) = ||h + r - t||_p^p"""

    def __init__(self, width: int, n_relations: int, p: int) -> None:
        super().__init__()
        self.p = p
        self.relations = nn.Parameter(torch.randn(n_relations, width) * 0.1 * width**-0.5)

    def forward(self, heads: Tensor, tails: Tensor, relation: int) -> Tensor:
        return _distances(heads + self.relations[relation], tails, self.p)

    def pairs(self, heads: Tensor, tails: Tensor, relation: int, cells: Tensor) -> Tensor:
        left = (heads + self.relations[relation]).index_select(0, cells[0])
        return (left - tails.index_select(0, cells[1])).abs().pow(self.p).sum(1)


class TransR(nn.Module):
    """f(h, t, r) = ||h M_r + r - t M_r||_p^p"""

    def __init__(self, width: int, n_relations: int, relation_width: int, p: int) -> None:
        super().__init__()
        self.translate = TransE(relation_width, n_relations, p)
        self.matrices = nn.ParameterList(
            torch.eye(width, relation_width) for _ in range(n_relations)
        )

    def forward(self, heads: Tensor, tails: Tensor, relation: int) -> Tensor:
        matrix = self.matrices[relation]
        return self.translate(heads @ matrix, tails @ matrix, relation)

    def pairs(self, heads: Tensor, tails: Tensor, relation: int, cells: Tensor) -> Tensor:
        matrix = self.matrices[relation]
        return self.translate.pairs(heads @ matrix, tails @ matrix, relation, cells)


class Bilinear(nn.Module):
    """f(h, t, r) = -(h (I + W_r + W) t + a_r h + b_r t) / (4 sqrt(width))

    Unlike a distance, it lets an event make some others likely without being like them.
    W is shared, so that rare relations learn from common ones.
    """

    def __init__(self, width: int, n_relations: int) -> None:
        super().__init__()
        self.scale = 0.25 * width**-0.5
        self.shared = nn.Parameter(torch.zeros(width, width))
        self.matrices = nn.ParameterList(torch.zeros(width, width) for _ in range(n_relations))
        self.head_bias = nn.Parameter(torch.zeros(n_relations, width))
        self.tail_bias = nn.Parameter(torch.zeros(n_relations, width))

    def forward(self, heads: Tensor, tails: Tensor, relation: int) -> Tensor:
        matrix = self.shared + self.matrices[relation]
        a, b = self.head_bias[relation], self.tail_bias[relation]
        if len(heads) <= len(tails):
            left = (heads + heads @ matrix + b) * -self.scale
            return torch.addmm((heads @ a * -self.scale).unsqueeze(1), left, tails.T)
        right = (tails + tails @ matrix.T + a) * -self.scale
        return torch.addmm(tails @ b * -self.scale, heads, right.T)


def _distances(left: Tensor, right: Tensor, p: int) -> Tensor:
    if p != 2:
        return torch.cdist(left, right, p=p) ** p
    squares = left.square().sum(1, keepdim=True) + right.square().sum(1)
    return torch.addmm(squares, left, right.T, alpha=-2)

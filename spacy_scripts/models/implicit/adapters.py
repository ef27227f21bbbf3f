"""Low-rank adapters (Hu et al. 2022): train a frozen transformer through a few weights."""

import torch
from torch import Tensor, nn

_SCALE = 2.0


class Adapted(nn.Module):
    """y = W x + b + 2 B A x, where only A (rank, in) and B (out, rank) are trained."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, x: Tensor) -> Tensor:
        return self.frozen(x) + _SCALE * self.down(x) @ self.up.T


def add_adapters(transformer: nn.Module, rank: int, n_layers: int) -> None:
    """Freeze the transformer, and adapt each linear map in its last `n_layers` layers."""
    transformer.requires_grad_(False)
    layers = next(m for m in transformer.modules() if isinstance(m, nn.ModuleList))
    for layer in list(reversed(layers))[: n_layers if rank else 0]:
        for parent in list(layer.modules()):
            for name, child in list(parent.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(parent, name, Adapted(child, rank))

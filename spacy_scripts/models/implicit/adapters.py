"""Low-rank adapters (Hu et al. 2022): train a frozen transformer through a few weights."""

from typing import Any

import torch
from torch import Tensor, nn

_SCALE = 2.0


class Adapted(nn.Module):
    """y = W x + b + 2 B A x, where only A (rank, in) and B (out, rank) are trained."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False) if rank else None
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank)) if rank else None

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])
        if rows.is_cpu and rows.dtype == torch.float32 and torch.get_num_threads() == 1:
            y = _Product.apply(rows, self.frozen.weight, self.frozen.bias)
        else:
            y = self.frozen(rows)
        if self.down is not None and self.up is not None:
            y = torch.addmm(y, self.down(rows), self.up.T, alpha=_SCALE)
        return y.view(*x.shape[:-1], -1)


class _Product(torch.autograd.Function):
    """A frozen layer through NumPy, whose BLAS is a third faster than PyTorch's on AMD cores.

    It is for one thread only: with more, the two libraries' thread pools get in each other's way.
    """

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.weight = weight.numpy()
        y = torch.from_numpy(rows.detach().numpy() @ ctx.weight.T)
        return y if bias is None else y.add_(bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return torch.from_numpy(gradients[0].numpy() @ ctx.weight), None, None


def add_adapters(transformer: nn.Module, rank: int, n_layers: int) -> None:
    """Freeze the transformer, and adapt each linear map in its last `n_layers` layers."""
    transformer.requires_grad_(False)
    layers = next(m for m in transformer.modules() if isinstance(m, nn.ModuleList))
    for depth, layer in enumerate(reversed(layers)):
        for parent in list(layer.modules()):
            for name, child in list(parent.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(parent, name, Adapted(child, rank if depth < n_layers else 0))

"""PyTorch optimisers, since Thinc's reject sparse gradients and lack Adagrad."""

from collections.abc import Sequence

import torch
from torch import nn

Optimizers = Sequence[torch.optim.Optimizer]


def adagrad(network: nn.Module) -> Optimizers:
    """Adagrad for all weights, as in the paper."""
    return [torch.optim.Adagrad(network.parameters())]


def adam(
    network: nn.Module, *, weight_decay: float, table_factor: float, pretrained_factor: float
) -> Optimizers:
    """AdamW, with embedding tables updated only in the rows that a batch used.

    Tables and a pretrained transformer learn at their factor times the learning rate.
    """
    tables = [m.weight for m in network.modules() if isinstance(m, nn.Embedding) and m.sparse]
    rest = {n: p for n, p in network.named_parameters() if not any(p is t for t in tables)}
    pretrained = [rest.pop(n) for n in list(rest) if n.startswith("encoder.transformer.")]
    matrices = [p for n, p in rest.items() if p.ndim > 1 and not n.startswith("overlap.")]
    others = [p for p in rest.values() if not any(p is m for m in matrices)]
    groups = [
        {"params": matrices, "weight_decay": weight_decay},
        {"params": others, "weight_decay": 0.0},
        {"params": pretrained, "factor": pretrained_factor, "weight_decay": 0.0},
    ]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, fused=True)]
    if tables:
        optimizers.append(torch.optim.SparseAdam([{"params": tables, "factor": table_factor}]))
    return optimizers


def step(optimizers: Optimizers, learn_rate: float) -> None:
    """Apply the gradients at this rate, and clear them."""
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = learn_rate * group.get("factor", 1.0)
        with torch.sparse.check_sparse_tensor_invariants(False):
            optimizer.step()
        optimizer.zero_grad()

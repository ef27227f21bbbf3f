"""PyTorch optimisers, since Thinc's reject sparse gradients and lack Adagrad."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from ..weights import Tensors, under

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


def adamw(
    module: nn.Module, weight_decay: float = 0.01, factors: Mapping[str, float] | None = None
) -> Optimizers:
    """AdamW for the weights that need gradients. Only matrices decay.

    A weight whose name starts with a key of `factors` learns at that factor times the rate.
    """
    groups = defaultdict(list)
    for name, weight in module.named_parameters():
        if weight.requires_grad:
            factor = next((f for key, f in (factors or {}).items() if name.startswith(key)), 1.0)
            groups[factor, weight_decay * (weight.ndim > 1)].append(weight)
    settings = [{"params": p, "factor": f, "weight_decay": d} for (f, d), p in groups.items()]
    return [torch.optim.AdamW(settings, fused=True)]


def step(optimizers: Optimizers, learn_rate: float, clip: float = 0.0) -> None:
    """Apply the gradients at this rate, and clear them. `clip` limits the dense ones' norm."""
    if clip:
        weights = (p for o in optimizers for group in o.param_groups for p in group["params"])
        dense = [p for p in weights if p.grad is not None and not p.grad.is_sparse]
        nn.utils.clip_grad_norm_(dense, clip)
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = learn_rate * group.get("factor", 1.0)
        with torch.sparse.check_sparse_tensor_invariants(False):
            optimizer.step()
        optimizer.zero_grad()


def get_state(optimizers: Optimizers) -> Tensors:
    """What the optimisers remember of earlier steps."""
    state = {}
    for i, optimizer in enumerate(optimizers):
        for weight, values in optimizer.state_dict()["state"].items():
            for key, value in values.items():
                kind = "tensor" if isinstance(value, Tensor) else "number"
                state[f"{i}/{weight}/{kind}/{key}"] = torch.as_tensor(value)
    return state


def set_state(optimizers: Optimizers, state: Mapping[str, Tensor]) -> None:
    """The reverse of `get_state`."""
    for i, optimizer in enumerate(optimizers):
        saved: dict[int, dict[str, object]] = defaultdict(dict)
        for name, value in under(state, f"{i}/").items():
            weight, kind, key = name.split("/")
            saved[int(weight)][key] = value if kind == "tensor" else value.item()
        optimizer.load_state_dict({**optimizer.state_dict(), "state": saved})

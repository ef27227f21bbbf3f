"""Low-rank adapters (Hu et al. 2022), which tune the shared encoder and leave it as it is."""

import copy
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..encoder.network import Encoder
from ..encoder.quantised import QuantisedLinear


class Adapters(nn.Module):
    """y = W x + B A x, for each matrix W of an encoder's top `depth` layers."""

    def __init__(self, width: int, hidden: int, depth: int, rank: int) -> None:
        super().__init__()
        shapes = {
            "attend": (width, 3 * width),
            "mix": (width, width),
            "expand": (width, hidden),
            "contract": (hidden, width),
        }
        self.layers = nn.ModuleList(
            nn.ModuleDict({name: _low_rank(*shape, rank) for name, shape in shapes.items()})
            for _ in range(depth)
        )

    def adapt(self, encoder: Encoder) -> Encoder:
        """A copy of a quantised encoder that shares its weights, and these."""
        shared = {id(tensor): tensor for tensor in encoder.state_dict(keep_vars=True).values()}
        adapted = copy.deepcopy(encoder, shared)
        for layer, changes in zip(adapted.layers[-len(self.layers) :], self.layers, strict=True):
            for name, change in changes.named_children():
                setattr(layer, name, _Adapted(getattr(layer, name), change))
        return adapted.to(encoder.positions.device)


class _Adapted(nn.Module):
    def __init__(self, frozen: QuantisedLinear, change: nn.Module) -> None:
        super().__init__()
        self.frozen, self.change = frozen, change

    def forward(self, inputs: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return self.frozen(inputs).add_(self.change(inputs))
        return F.linear(inputs, self._weight, self.frozen.bias) + self.change(inputs)

    @cached_property
    def _weight(self) -> Tensor:
        """Integers pass no gradient back, so training takes floats, in its own precision."""
        weight = (self.frozen.weight * self.frozen.scale).T.contiguous()
        device = weight.device.type
        mixed = torch.is_autocast_enabled(device)
        return weight.to(torch.get_autocast_dtype(device)) if mixed else weight


def _low_rank(inputs: int, outputs: int, rank: int) -> nn.Module:
    down, up = nn.Linear(inputs, rank, bias=False), nn.Linear(rank, outputs, bias=False)
    nn.init.zeros_(up.weight)
    return nn.Sequential(down, up)

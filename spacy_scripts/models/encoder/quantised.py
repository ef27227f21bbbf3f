"""Layers whose weights are small integers: a quarter of the size, and faster on most CPUs."""

import torch
from torch import Tensor, nn

from ..hardware import cpu_has

_GROUP = 32


class QuantisedLinear(nn.Module):
    """`nn.Linear` with 8-bit weights and a scale for each output.

    Where the CPU multiplies integers natively, each input row is rounded to 8 bits too, by a
    scale of its own, so that a result does not depend on the rest of its batch.
    """

    weight: Tensor
    scale: Tensor
    bias: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("weight", torch.empty(inputs, outputs, dtype=torch.int8))
        self.register_buffer("scale", torch.empty(outputs))
        self.register_buffer("bias", torch.empty(outputs))

    @classmethod
    def of(cls, layer: nn.Linear) -> "QuantisedLinear":
        """The nearest quantised layer."""
        quantised = cls(layer.in_features, layer.out_features)
        weight, scale = _round_rows(layer.weight.detach())
        quantised.weight, quantised.scale = weight.T.contiguous(), scale[:, 0]
        quantised.bias = layer.bias.detach()
        return quantised

    def forward(self, inputs: Tensor) -> Tensor:
        """`(rows, inputs)` to `(rows, outputs)`"""
        # Without these instructions, the integer product is far slower than the float one.
        if inputs.is_cpu and cpu_has("avx512_vnni"):
            rounded, scale = _round_rows(inputs)
            product = torch._int_mm(rounded, self.weight).float().mul_(scale)
        else:
            product = inputs @ self.weight.to(inputs.dtype)
        return torch.addcmul(self.bias, product, self.scale, out=product)


class QuantisedEmbedding(nn.Module):
    """`nn.Embedding` with 4-bit weights, two to a byte, and a scale for each 32 of them."""

    weight: Tensor
    scale: Tensor

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.register_buffer("weight", torch.zeros(rows, width // 2, dtype=torch.uint8))
        self.register_buffer("scale", torch.zeros(rows, -(-width // _GROUP), dtype=torch.float16))

    def assign(self, table: Tensor) -> None:
        """Take the nearest values to those of `table`."""
        groups = table.unflatten(1, (self.scale.shape[1], -1))
        self.scale = (groups.abs().amax(-1) / 8).clamp(min=1e-6).half()
        levels = (groups / self.scale[..., None] + 7.5).round().clamp(0, 15).byte().flatten(1)
        self.weight = levels[:, ::2] << 4 | levels[:, 1::2]

    def forward(self, ids: Tensor) -> Tensor:
        """`(ids,)` to `(ids, width)`"""
        packed = self.weight[ids]
        levels = torch.stack([packed >> 4, packed & 15], -1).view(len(ids), self.scale.shape[1], -1)
        return ((levels - 7.5) * self.scale[ids, :, None]).flatten(1)


def _round_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scale = matrix.abs().amax(1, keepdim=True).clamp_(min=1e-8) / 127
    return (matrix / scale).round_().to(torch.int8), scale

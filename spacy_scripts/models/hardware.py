"""Which number types this machine computes with natively."""

from functools import cache

import torch


@cache
def cpu_has(instructions: str) -> bool:
    """Whether PyTorch reports these instructions. Its older versions report none."""
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(capabilities.get(instructions))


def has_bfloat16(device: torch.device) -> bool:
    """Where it is native, bfloat16 is twice as fast as float32. Elsewhere it is far slower."""
    return torch.cuda.is_bf16_supported() if device.type == "cuda" else cpu_has("avx512_bf16")

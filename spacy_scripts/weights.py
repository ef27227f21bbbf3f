"""The one weights file: tensors and their description in safetensors, with a checksum.

The description is JSON. It has the `version` of its kind of file and, for a model, the `config`
that builds it.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from .errors import InputError

Tensors = dict[str, Tensor]
Description = dict[str, Any]

_DESCRIPTION = "description"


def pack(state: Mapping[str, Tensor], description: Description) -> bytes:
    """The file's contents. Each tensor keeps its type."""
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in state.items()}
    text = json.dumps(description | {"checksum": checksum(tensors)})
    return safetensors.torch.save(tensors | {_DESCRIPTION: to_tensor(zlib.compress(text.encode()))})


def unpack(
    data: bytes,
    origin: str,
    *,
    what: str,
    key: str,
    version: int,
    describe_older: Callable[[Tensors], Description] | None = None,
    damaged: InputError | None = None,
) -> tuple[Tensors, Description]:
    """The reverse of `pack`, for a file of `what`, whose description has the entry `key`.

    origin: names the data in errors.
    describe_older: gives the description of a file from before this layout.
    damaged: the error for a damaged file, if the usual advice does not suit it.
    """
    damaged = damaged or InputError(
        f"{origin}: the weights are damaged, or are not those of {what}. Restore the "
        "file, reinstall spacy-scripts if it is the bundled one, or train again."
    )
    try:
        tensors = safetensors.torch.load(data)
        if describe_older and _DESCRIPTION not in tensors:
            description = describe_older(tensors)
        else:
            description = json.loads(zlib.decompress(to_bytes(tensors.pop(_DESCRIPTION))))
    except (SafetensorError, KeyError, ValueError, zlib.error) as error:
        raise damaged from error
    if key not in description:
        raise damaged
    if description["version"] > version:
        raise InputError(
            f"{origin}: the weights have format {description['version']}, but this release "
            f"reads up to {version}. Upgrade spacy-scripts."
        )
    if "checksum" in description and description["checksum"] != checksum(tensors):
        raise damaged
    return tensors, description


def read_weights(path: Path, file_name: str) -> tuple[bytes, str]:
    """The contents and name of a weights file, given it, its folder or a saved pipeline."""
    if path.is_dir():
        in_pipeline = sorted(path.glob(f"*/{file_name}"))
        if not (path / file_name).exists() and len(in_pipeline) == 1:
            path = in_pipeline[0]
        else:
            path = path / file_name
    try:
        return path.read_bytes(), str(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


def is_weights_file(path: Path) -> bool:
    """Whether the file is laid out as ours are, or as those of an earlier release were."""
    try:
        with safe_open(path, "pt") as file:
            return not {_DESCRIPTION, "header", "version"}.isdisjoint(file.keys())
    except (SafetensorError, OSError):
        return False


def load_state(module: torch.nn.Module, tensors: Mapping[str, Tensor], origin: str) -> None:
    """Give the module the weights that `unpack` found."""
    try:
        module.load_state_dict(tensors)
    except RuntimeError as error:
        raise InputError(
            f"{origin}: the weights do not fit the model that their config builds. Use the "
            f"code that they were trained with, or train again.\n{error}"
        ) from error


def halve(state: Mapping[str, Tensor], *, rounding: bool) -> Tensors:
    """Floating-point tensors in float16: all, with `rounding`, or else those that lose nothing."""
    return {
        name: t.half() if t.is_floating_point() and (rounding or (t.half() == t).all()) else t
        for name, t in state.items()
    }


def under(tensors: Mapping[str, Tensor], prefix: str) -> Tensors:
    """The tensors whose names start with `prefix`, by the rest of their names."""
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}


def checksum(tensors: Mapping[str, Tensor]) -> int:
    """A CRC of the names and the values."""
    crc = 0
    for name in sorted(tensors):
        crc = zlib.crc32(name.encode() + to_bytes(tensors[name]), crc)
    return crc


def to_tensor(data: bytes) -> Tensor:
    """Bytes as a tensor, so that a weights file can hold them."""
    return torch.frombuffer(bytearray(data), dtype=torch.uint8)


def to_bytes(tensor: Tensor) -> bytes:
    """The reverse of `to_tensor`."""
    return tensor.cpu().numpy().tobytes()

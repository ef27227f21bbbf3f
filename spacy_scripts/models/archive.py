"""Weights and their description in one safetensors file, with a version and a checksum."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from catalogue import RegistryError
from safetensors import SafetensorError
from spacy.util import registry
from thinc.api import ConfigValidationError, Model
from torch import Tensor

from ..errors import InputError, ScriptsError
from .forks import guard_fork

_DESCRIPTION = "description"


def pack(state: Mapping[str, Tensor], description: dict[str, Any], half: bool) -> bytes:
    """The file's contents. Without `half`, float16 is used only where it loses nothing."""
    tensors = {}
    for name, tensor in state.items():
        if tensor.is_floating_point() and (half or torch.equal(tensor.half().float(), tensor)):
            tensor = tensor.half()
        tensors[name] = tensor.cpu().contiguous()
    packed = zlib.compress(json.dumps(description | {"checksum": checksum(tensors)}).encode())
    tensors[_DESCRIPTION] = torch.frombuffer(bytearray(packed), dtype=torch.uint8)
    return safetensors.torch.save(tensors)


def unpack(
    data: bytes, origin: str, *, what: str, key: str, version: int
) -> tuple[dict[str, Tensor], dict[str, Any], Model]:
    """The reverse of `pack`, and the model that the description's config makes.

    The description of `what` has the entry `key`. `origin` names the data in errors.
    """
    guard_fork()
    damaged = InputError(
        f"{origin}: the weights are damaged, or are not those of {what}. Restore the "
        "file, reinstall spacy-scripts if it is the bundled one, or train again."
    )
    try:
        tensors = safetensors.torch.load(data)
        description = json.loads(zlib.decompress(tensors.pop(_DESCRIPTION).numpy().tobytes()))
    except (SafetensorError, KeyError, ValueError, zlib.error) as error:
        raise damaged from error
    if description["version"] > version:
        raise InputError(
            f"{origin}: the weights have format {description['version']}, but this release "
            f"reads up to {version}. Upgrade spacy-scripts."
        )
    if key not in description or description["checksum"] != checksum(tensors):
        raise damaged
    try:
        return tensors, description, registry.resolve({"model": description["config"]})["model"]
    except (ConfigValidationError, RegistryError) as error:
        raise ScriptsError(
            f"{origin}: the model has a part that is not registered. Import the code that "
            f"registers it, or pass that file with --code.\n{str(error).splitlines()[0]}"
        ) from error


def load_state(network: torch.nn.Module, tensors: Mapping[str, Tensor], origin: str) -> None:
    """Give the network the weights that `unpack` found."""
    try:
        network.load_state_dict(tensors)
    except RuntimeError as error:
        raise InputError(
            f"{origin}: the weights do not fit the model that their config builds. Use the "
            f"code that they were trained with, or train again.\n{error}"
        ) from error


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
        raise InputError(f"{path}: cannot read the weights ({error.strerror}).") from error


def checksum(tensors: dict[str, Tensor]) -> int:
    """A CRC of the names and the values."""
    crc = 0
    for name in sorted(tensors):
        crc = zlib.crc32(name.encode() + tensors[name].numpy().tobytes(), crc)
    return crc

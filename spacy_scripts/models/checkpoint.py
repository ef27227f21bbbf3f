"""The weights file: one safetensors file with all that it takes to rebuild a network."""

import json
import zlib
from pathlib import Path

import safetensors.torch
import torch
from catalogue import RegistryError
from safetensors import SafetensorError
from spacy.util import registry
from thinc.api import ConfigValidationError
from torch import Tensor

from ..data import DATA
from ..errors import InputError, ScriptsError
from .forks import guard_fork
from .network import ScriptNetwork
from .vocabulary import Vocabulary

FORMAT_VERSION = 1
FILE_NAME = "scripts.safetensors"
BUNDLED = "bundled"

_DESCRIPTION = "description"


def network_to_bytes(network: ScriptNetwork, *, half: bool = False) -> bytes:
    """Serialise a network. Without `half`, float16 is used only where it loses nothing."""
    tensors = {}
    for name, tensor in network.state_dict().items():
        if tensor.is_floating_point() and (half or torch.equal(tensor.half().float(), tensor)):
            tensor = tensor.half()
        tensors[name] = tensor.cpu().contiguous()
    description = {
        "version": FORMAT_VERSION,
        "config": network.config,
        "vocabulary": network.vocabulary.to_json(),
        "encoder": network.encoder.describe(),
        "checksum": checksum(tensors),
    }
    packed = bytearray(zlib.compress(json.dumps(description).encode()))
    tensors[_DESCRIPTION] = torch.frombuffer(packed, dtype=torch.uint8)
    return safetensors.torch.save(tensors)


def network_from_bytes(data: bytes, origin: str) -> ScriptNetwork:
    """The reverse of `network_to_bytes`, on the CPU. `origin` names the data in errors."""
    guard_fork()
    damaged = InputError(
        f"{origin}: the weights are damaged, or are not those of a script model. Restore the "
        "file, reinstall spacy-scripts if it is the bundled one, or train again."
    )
    try:
        tensors = safetensors.torch.load(data)
        description = json.loads(zlib.decompress(tensors.pop(_DESCRIPTION).numpy().tobytes()))
    except (SafetensorError, KeyError, ValueError, zlib.error) as error:
        raise damaged from error
    if description["version"] > FORMAT_VERSION:
        raise InputError(
            f"{origin}: the weights have format {description['version']}, but this release "
            f"reads up to {FORMAT_VERSION}. Upgrade spacy-scripts."
        )
    if description["checksum"] != checksum(tensors):
        raise damaged
    try:
        model = registry.resolve({"model": description["config"]})["model"]
    except (ConfigValidationError, RegistryError) as error:
        raise ScriptsError(
            f"{origin}: the model has a part that is not registered. Import the code that "
            f"registers it, or pass that file with --code.\n{str(error).splitlines()[0]}"
        ) from error
    vocabulary = Vocabulary.from_json(description["vocabulary"])
    # Building draws initial weights; the user's random state must not notice.
    with torch.random.fork_rng(devices=[]):
        network: ScriptNetwork = model.attrs["build"](vocabulary, description["encoder"])
    try:
        network.load_state_dict(tensors)
    except RuntimeError as error:
        raise InputError(
            f"{origin}: the weights do not fit the model that their config builds. Use the "
            f"code that they were trained with, or train again.\n{error}"
        ) from error
    network.config = description["config"]
    return network


def read_network(weights: str | Path) -> ScriptNetwork:
    """Load "bundled", a weights file, its folder, or a saved pipeline that has one."""
    path = DATA / "scripts" if weights == BUNDLED else Path(weights)
    if path.is_dir():
        in_pipeline = sorted(path.glob(f"*/{FILE_NAME}"))
        if not (path / FILE_NAME).exists() and len(in_pipeline) == 1:
            path = in_pipeline[0]
        else:
            path = path / FILE_NAME
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read the weights ({error.strerror}).") from error
    return network_from_bytes(data, str(path))


def checksum(tensors: dict[str, Tensor]) -> int:
    """A CRC of the names and the values."""
    crc = 0
    for name in sorted(tensors):
        crc = zlib.crc32(name.encode() + tensors[name].numpy().tobytes(), crc)
    return crc

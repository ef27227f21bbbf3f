"""The weights file: one safetensors file with all that it takes to rebuild a network."""

from pathlib import Path

import torch

from ..data import BUNDLED, DATA, FAST
from ..weights import halve, load_state, pack, read_weights, to_bytes, to_tensor, unpack
from .archive import resolve_model
from .commonsense import network as commonsense
from .network import ScriptNetwork
from .vocabulary import Vocabulary

FORMAT_VERSION = 2
FILE_NAME = "scripts.safetensors"

_COMMONSENSE = "commonsense"


def network_to_bytes(network: ScriptNetwork, *, half: bool = False) -> bytes:
    """Serialise a network. Without `half`, float16 is used only where it loses nothing."""
    description = {
        # A network alone keeps the first format, which earlier releases read.
        "version": FORMAT_VERSION if network.commonsense else 1,
        "config": network.config,
        "vocabulary": network.vocabulary.to_json(),
        "encoder": network.encoder.describe(),
    }
    tensors = halve(network.state_dict(), rounding=half)
    if network.commonsense:
        tensors[_COMMONSENSE] = to_tensor(network.commonsense.to_bytes())
    return pack(tensors, description)


def network_from_bytes(data: bytes, origin: str) -> ScriptNetwork:
    """The reverse of `network_to_bytes`, on the CPU. `origin` names the data in errors."""
    tensors, description = unpack(
        data, origin, what="a script model", key="vocabulary", version=FORMAT_VERSION
    )
    model = resolve_model(description["config"], origin)
    vocabulary = Vocabulary.from_json(description["vocabulary"])
    # Building draws initial weights; the user's random state must not notice.
    with torch.random.fork_rng(devices=[]):
        network: ScriptNetwork = model.attrs["build"](vocabulary, description["encoder"])
    if _COMMONSENSE in tensors:
        network.commonsense = commonsense.from_bytes(to_bytes(tensors.pop(_COMMONSENSE)), origin)
    load_state(network, tensors, origin)
    network.config = description["config"]
    return network


def read_network(weights: str | Path) -> ScriptNetwork:
    """Load "bundled", "fast", a weights file, its folder, or a saved pipeline that has one."""
    path = DATA / "scripts" if weights in (BUNDLED, FAST) else Path(weights)
    network = network_from_bytes(*read_weights(path, FILE_NAME))
    if weights == BUNDLED:
        network.commonsense = commonsense.from_bytes(*read_weights(path, commonsense.FILE_NAME))
    return network

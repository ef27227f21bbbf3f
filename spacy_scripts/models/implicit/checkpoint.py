"""The weights file of an implicit relation classifier."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from ...data import DATA
from ...weights import halve, load_state, pack, read_weights, unpack
from ..archive import resolve_model
from .network import PairNetwork
from .scorer import Labels

FORMAT_VERSION = 1
"""A scorer's features are part of the format: new ones go into a new group or architecture."""

FILE_NAME = "implicit.safetensors"
READY = {"bundled": "encoder", "fast": "bundled", "accurate": "accurate"}
"""The file in the package for each name that `weights` can be."""

_unpack = partial(
    unpack, what="an implicit relation classifier", key="labels", version=FORMAT_VERSION
)


def network_to_bytes(network: PairNetwork, *, half: bool = False) -> bytes:
    """Serialise a network, without the transformers that it fetches."""
    state, borrowed = network.state_dict(), _borrowed(network)
    description = {
        "version": FORMAT_VERSION,
        "config": network.config,
        "labels": network.labels,
        "parts": {name: part.describe() for name, part in network.parts.items()},
    }
    own = {key: tensor for key, tensor in state.items() if key not in borrowed}
    return pack(halve(own, rounding=half), description)


def network_from_bytes(data: bytes, origin: str) -> PairNetwork:
    """The reverse of `network_to_bytes`, on the CPU. `origin` names the data in errors."""
    tensors, description = _unpack(data, origin)
    model = resolve_model(description["config"], origin)
    # Building draws initial weights; the user's random state must not notice.
    with torch.random.fork_rng(devices=[]):
        network = PairNetwork.of(Labels(*description["labels"]), model.attrs)
        for name, part in network.parts.items():
            own = {key.removeprefix(f"{name}."): value for key, value in tensors.items()}
            part.restore(description["parts"][name], own)
    load_state(network, tensors | _borrowed(network), origin)
    network.config = description["config"]
    return network.eval()


def read_network(weights: str | Path) -> PairNetwork:
    """Load a name in `READY`, a weights file, its folder, or a pipeline that has one."""
    return network_from_bytes(*read_file(weights))


def read_labels(weights: str | Path) -> Labels:
    """The labels of what `read_network` would load, without fetching any transformer."""
    return Labels(*_unpack(*read_file(weights))[1]["labels"])


def read_file(weights: str | Path) -> tuple[bytes, str]:
    """The contents and the name of the file that a `weights` setting stands for."""
    ready = READY.get(weights) if isinstance(weights, str) else None
    path = DATA / "implicit" / f"{ready}.safetensors" if ready else Path(weights)
    return read_weights(path, FILE_NAME)


def _borrowed(network: PairNetwork) -> dict[str, Tensor]:
    state = network.state_dict()
    keys = (f"{name}.{key}" for name, part in network.parts.items() for key in part.borrowed())
    return {key: state[key] for key in keys}

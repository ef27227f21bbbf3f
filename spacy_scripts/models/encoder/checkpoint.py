"""The encoder's weights file."""

import threading
from functools import cache
from pathlib import Path

import torch
from thinc.api import get_torch_default_device

from ...data import BUNDLED, DATA
from ...weights import load_state, pack, read_weights, unpack
from .network import Encoder

FILE_NAME = "encoder.safetensors"
FORMAT_VERSION = 1

_LOADING = threading.Lock()


def encoder_to_bytes(encoder: Encoder) -> bytes:
    """The contents of a weights file."""
    return pack(encoder.state_dict(), {"version": FORMAT_VERSION, "encoder": encoder.config})


def load_encoder(name: str = BUNDLED) -> Encoder:
    """The bundled encoder or the one in a file or folder, on the device that Thinc uses.

    It is read once for all pipelines and threads.
    """
    with _LOADING:
        return _read(name, get_torch_default_device())


@cache
def _read(name: str, device: torch.device) -> Encoder:
    data, origin = read_weights(DATA / "encoder" if name == BUNDLED else Path(name), FILE_NAME)
    tensors, description = unpack(
        data, origin, what="an encoder", key="encoder", version=FORMAT_VERSION
    )
    encoder = Encoder(**description["encoder"])
    load_state(encoder, tensors, origin)
    return encoder.requires_grad_(False).eval().to(device)

"""The Thinc model around a `ScriptNetwork`. It only converts inputs and outputs."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import torch
from thinc.api import ArgsKwargs, Model, PyTorchShim, torch2xp, xp2torch
from thinc.types import Floats2d

from ..annotations.records import EventTuple
from .checkpoint import network_from_bytes, network_to_bytes
from .network import ScriptNetwork

EventModel = Model[Sequence[EventTuple], Floats2d]


def wrap(build: Callable[..., ScriptNetwork]) -> EventModel:
    """A model with no network yet: its sizes wait for a vocabulary or for saved weights."""
    shim = _Shim(None, serialize_model=_serialize, deserialize_model=_deserialize)
    return Model("script_network", _forward, attrs={"build": build}, shims=[shim])


def get_network(model: EventModel) -> ScriptNetwork | None:
    """The model's network, if it has one yet."""
    network: ScriptNetwork | None = model.shims[0]._model
    return network


def set_network(model: EventModel, network: ScriptNetwork) -> None:
    """Give the model a network, on the device that Thinc had when the model was made."""
    on_gpu = model.ops.device_type == "gpu"
    model.shims[0]._model = network.to(f"cuda:{model.ops.device_id}" if on_gpu else "cpu")


class _Shim(PyTorchShim):
    """Leaves the network in evaluation mode, as threads may share it."""

    def predict(self, inputs: ArgsKwargs) -> Any:
        with torch.no_grad():
            return self._model(*inputs.args)

    def begin_update(self, inputs: ArgsKwargs) -> Any:
        try:
            return super().begin_update(inputs)
        finally:
            self._model.eval()


def _forward(
    model: EventModel, events: Sequence[EventTuple], is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], list[EventTuple]]]:
    vectors, backprop_torch = model.shims[0](ArgsKwargs((events,), {}), is_train)

    def backprop(d_vectors: Floats2d) -> list[EventTuple]:
        backprop_torch(ArgsKwargs((vectors,), {"grad_tensors": [xp2torch(d_vectors)]}))
        return []

    return model.ops.asarray2f(cast(Floats2d, torch2xp(vectors.detach()))), backprop


def _serialize(network: ScriptNetwork | None) -> bytes:
    return b"" if network is None else network_to_bytes(network)


def _deserialize(_: Any, data: bytes, device: torch.device) -> ScriptNetwork | None:
    return network_from_bytes(data, "the model's bytes").to(device) if data else None

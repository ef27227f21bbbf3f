"""The Thinc model around one of our PyTorch networks. It only converts inputs and outputs."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import torch
from thinc.api import ArgsKwargs, Model, PyTorchShim, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import nn

NetworkModel = Model[Sequence[Any], Floats2d]


def wrap_network(
    name: str,
    attrs: dict[str, Any],
    to_bytes: Callable[[Any], bytes],
    from_bytes: Callable[[bytes, str], nn.Module],
) -> NetworkModel:
    """A model with no network yet: its sizes wait for training data or for saved weights."""
    files = _Serializer(to_bytes, from_bytes)
    shim = _Shim(None, serialize_model=files.serialize, deserialize_model=files.deserialize)
    return Model(name, _forward, attrs=attrs, shims=[shim])


def get_network(model: NetworkModel) -> Any:
    """The model's network, or `None` if it has none yet."""
    return model.shims[0]._model


def set_network(model: NetworkModel, network: nn.Module) -> None:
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


class _Serializer:
    """Takes the place of Thinc's, which pickles."""

    def __init__(
        self, to_bytes: Callable[[Any], bytes], from_bytes: Callable[[bytes, str], nn.Module]
    ) -> None:
        self._to_bytes, self._from_bytes = to_bytes, from_bytes

    def serialize(self, network: nn.Module | None) -> bytes:
        return b"" if network is None else self._to_bytes(network)

    def deserialize(self, _: Any, data: bytes, device: torch.device) -> nn.Module | None:
        return self._from_bytes(data, "the model's bytes").to(device) if data else None


def _forward(
    model: NetworkModel, items: Sequence[Any], is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], list[Any]]]:
    rows, backprop_torch = model.shims[0](ArgsKwargs((items,), {}), is_train)

    def backprop(d_rows: Floats2d) -> list[Any]:
        backprop_torch(ArgsKwargs((rows,), {"grad_tensors": [xp2torch(d_rows)]}))
        return []

    return model.ops.asarray2f(cast(Floats2d, torch2xp(rows.detach()))), backprop

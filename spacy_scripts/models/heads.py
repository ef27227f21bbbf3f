"""A head: a small learned part of a component, and the file that holds heads."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Model, NumpyOps
from torch import Tensor, nn

from ..errors import InputError
from ..weights import Tensors, halve, load_state, pack, under, unpack
from .archive import resolve_model
from .migrations import describe_older_head
from .wrapper import wrap_network

FORMAT_VERSION = 3
"""A head's features are part of its architecture: new ones need a new registered version."""

SUFFIX = ".safetensors"


class Head(nn.Module):
    """A PyTorch module that knows no spaCy, with its loss and its score. It runs on the CPU.

    Its keyword arguments are the settings of its architecture, and what `survey` found.
    """

    config: dict[str, Any]
    surveyed: dict[str, Any]

    @classmethod
    def survey(cls, examples: Sequence[Any]) -> dict[str, Any]:
        """What the training examples decide, such as labels: plain data or tensors."""
        return {}

    def loss(self, examples: Sequence[Any]) -> Tensor:
        """The loss on a batch."""
        raise NotImplementedError

    def score(self, examples: Sequence[Any]) -> float:
        """How well it does on held-out examples, from 0 to 1."""
        raise NotImplementedError

    def calibrate(self, examples: Sequence[Any]) -> None:
        """Fit any thresholds or temperatures, which are buffers, to held-out examples."""


def wrap_head(head: type[Head], **settings: Any) -> Model:
    """What a registered architecture returns: the Thinc model that will hold such a head."""
    attrs = {"survey": head.survey, "build": partial(head, **settings)}
    model = wrap_network(head.__name__, attrs, _one_to_bytes, _one_from_bytes)
    model.ops = NumpyOps()
    return model


def build_head(config: Mapping[str, Any], examples: Sequence[Any]) -> Head:
    """An untrained head of the config's architecture, for these training examples."""
    config = registry.fill({"model": dict(config)})["model"]
    model = resolve_model(dict(config), "the config")
    return _build(model, config, model.attrs["survey"](examples))


def heads_to_bytes(heads: Mapping[str, Head], *, half: bool = False) -> bytes:
    """A weights file. Without `half`, float16 is used only where it loses nothing."""
    tensors: Tensors = {}
    described = {}
    for name, head in heads.items():
        tables = {key: t for key, t in head.surveyed.items() if isinstance(t, Tensor)}
        plain = {key: value for key, value in head.surveyed.items() if key not in tables}
        tensors |= {f"{name}/surveyed/{key}": t for key, t in tables.items()}
        tensors |= {f"{name}/weights/{key}": t for key, t in head.state_dict().items()}
        described[name] = {"config": head.config, "surveyed": plain}
    return pack(halve(tensors, rounding=half), {"version": FORMAT_VERSION, "heads": described})


def heads_from_bytes(data: bytes, origin: str, what: str = "a head") -> dict[str, Head]:
    """The reverse of `heads_to_bytes`. Errors name `origin`, and `what` it should have been."""
    tensors, description = unpack(
        data,
        origin,
        what=what,
        key="heads",
        version=FORMAT_VERSION,
        describe_older=describe_older_head,
    )
    if not description["heads"]:
        raise InputError(
            f"{origin}: the weights have format {description['version']}. Train again."
        )
    heads = {}
    for name, saved in description["heads"].items():
        model = resolve_model(saved["config"], origin)
        tables = under(tensors, f"{name}/surveyed/")
        tables = {key: t.float() if t.is_floating_point() else t for key, t in tables.items()}
        # Building draws initial weights; the user's random state must not notice.
        with torch.random.fork_rng(devices=[]):
            heads[name] = _build(model, saved["config"], saved["surveyed"] | tables)
        load_state(heads[name], under(tensors, f"{name}/weights/"), origin)
    return heads


def _build(model: Model, config: Mapping[str, Any], surveyed: dict[str, Any]) -> Head:
    head: Head = model.attrs["build"](**surveyed)
    head.config, head.surveyed = dict(config), surveyed
    return head.eval()


def _one_to_bytes(head: Head) -> bytes:
    return heads_to_bytes({"head": head})


def _one_from_bytes(data: bytes, origin: str) -> Head:
    return heads_from_bytes(data, origin)["head"]

"""A training in progress, as one safetensors file from which it can go on."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from spacy.language import Language
from torch import Tensor

from ..errors import InputError
from ..models.archive import checksum
from ..models.learner import under
from ..pipeline.event_embedder import EventEmbedder

FORMAT_VERSION = 1
FILE_NAME = "checkpoint.safetensors"


@dataclass
class Progress:
    """How far a training has come.

    step: the last one taken. They count from 0, as spaCy's do.
    places: for each process, its epoch and how many batches it has had of it.
    scores: the dev score and the step of each evaluation.
    losses: each component's, since the last evaluation.
    performance: what the last evaluation put into the pipeline's meta.
    """

    step: int = -1
    places: list[tuple[int, int]] = field(default_factory=list)
    scores: list[tuple[float, int]] = field(default_factory=list)
    losses: dict[str, float] = field(default_factory=dict)
    performance: dict[str, Any] = field(default_factory=dict)

    @property
    def best_step(self) -> int:
        """The step with the best score or, of several, the latest."""
        return max(self.scores)[1]


def trainable(nlp: Language) -> Iterator[tuple[str, Any]]:
    """The components that training changes, with their names."""
    frozen = nlp.config["training"]["frozen_components"]
    for name, pipe in nlp.pipeline:
        learns = getattr(pipe, "is_trainable", False) and pipe.model not in (True, False, None)  # type: ignore[attr-defined]
        if learns and name not in frozen:
            yield name, pipe


def checkpoint_to_bytes(nlp: Language, progress: Progress) -> bytes:
    """The weights, the state of our optimisers and samplers, and the progress."""
    tensors = {"progress": _pack(json.dumps(asdict(progress), default=float).encode())}
    for name, pipe in trainable(nlp):
        tensors[f"weights/{name}"] = _pack(pipe.to_bytes(exclude=["vocab"]))
        if isinstance(pipe, EventEmbedder):
            tensors |= {f"state/{name}/{key}": t for key, t in pipe.learner.state().items()}
    header = torch.tensor([FORMAT_VERSION, checksum(tensors)])
    return safetensors.torch.save({**tensors, "header": header})


def restore_checkpoint(nlp: Language, data: bytes, origin: str) -> Progress:
    """The reverse of `checkpoint_to_bytes`. `origin` names the data in errors."""
    damaged = InputError(f"{origin}: the checkpoint is damaged. Delete it to train afresh.")
    try:
        tensors = safetensors.torch.load(data)
        version, expected = tensors.pop("header").tolist()
    except (SafetensorError, KeyError, ValueError) as error:
        raise damaged from error
    if version > FORMAT_VERSION:
        raise InputError(f"{origin}: unknown format {version}. Upgrade spacy-scripts.")
    if expected != checksum(tensors):
        raise damaged
    for name, pipe in trainable(nlp):
        pipe.from_bytes(_unpack(tensors[f"weights/{name}"]), exclude=["vocab"])
        if isinstance(pipe, EventEmbedder):
            pipe.learner.load_state(under(tensors, f"state/{name}"))
    progress = Progress(**json.loads(_unpack(tensors["progress"])))
    progress.scores = [(score, step) for score, step in progress.scores]
    return progress


def _pack(data: bytes) -> Tensor:
    return torch.frombuffer(bytearray(data), dtype=torch.uint8)


def _unpack(tensor: Tensor) -> bytes:
    return tensor.numpy().tobytes()

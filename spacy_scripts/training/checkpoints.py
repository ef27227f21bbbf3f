"""A training in progress, as one weights file from which it can go on."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from ..errors import InputError
from ..weights import Description, Tensors, pack, to_bytes, unpack

FORMAT_VERSION = 2
FILE_NAME = "checkpoint.safetensors"


@dataclass
class Progress:
    """How far a training has come.

    step: the last one taken.
    places: for each process, its epoch and how many batches it has had of it.
    scores: the dev score and the step of each evaluation.
    losses: the sum of each loss since the last evaluation.
    performance: what the last evaluation put into a pipeline's meta.
    """

    step: int = 0
    places: list[tuple[int, int]] = field(default_factory=list)
    scores: list[tuple[float, int]] = field(default_factory=list)
    losses: dict[str, float] = field(default_factory=dict)
    performance: dict[str, Any] = field(default_factory=dict)

    @property
    def best_step(self) -> int:
        """The step with the best score or, of several, the latest."""
        return max(self.scores)[1]


def checkpoint_to_bytes(state: Tensors, progress: Progress) -> bytes:
    """`state` has the weights, and what the optimisers remember."""
    plain = json.loads(json.dumps(asdict(progress), default=float))
    return pack(state, {"version": FORMAT_VERSION, "progress": plain})


def checkpoint_from_bytes(data: bytes, origin: str) -> tuple[Tensors, Progress]:
    """The reverse of `checkpoint_to_bytes`. `origin` names the data in errors."""
    state, description = unpack(
        data,
        origin,
        what="a checkpoint",
        key="progress",
        version=FORMAT_VERSION,
        describe_older=_describe_version_1,
        damaged=InputError(f"{origin}: the checkpoint is damaged. Delete it to train afresh."),
    )
    progress = Progress(**description["progress"])
    progress.scores = [(score, step) for score, step in progress.scores]
    return state, progress


def _describe_version_1(tensors: Tensors) -> Description:
    version, checksum = tensors.pop("header").tolist()
    progress = json.loads(to_bytes(tensors["progress"]))
    return {"version": version, "checksum": checksum, "progress": progress}

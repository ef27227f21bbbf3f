"""The processes that train one model together under `torchrun`. Without it, there is one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import distributed

from ..pipeline.host import use_gpu

Value = TypeVar("Value")

# The others wait while the main process evaluates and saves.
_PATIENCE = timedelta(hours=2)


@dataclass(frozen=True)
class ProcessGroup:
    """This process's place among `size`. The one of rank 0 prints, evaluates and saves."""

    rank: int = 0
    size: int = 1
    gpu_id: int = -1

    @property
    def is_main(self) -> bool:
        """Whether this process is the main one."""
        return self.rank == 0

    def gather(self, value: Value) -> list[Value]:
        """Every process's value, by rank. All must call this together."""
        values: list[Any] = [value] * self.size
        if self.size > 1:
            distributed.all_gather_object(values, value)
        return values

    def broadcast(self, value: Value) -> Value:
        """The main process's value. All must call this together."""
        values = [value]
        if self.size > 1:
            distributed.broadcast_object_list(values, src=0)
        return values[0]


@contextmanager
def join_group(gpu_id: int) -> Iterator[ProcessGroup]:
    """Meet the others. On each machine they take the GPUs from `gpu_id` up, one each."""
    if not distributed.is_torchelastic_launched() or os.environ["WORLD_SIZE"] == "1":
        use_gpu(gpu_id)
        yield ProcessGroup(gpu_id=gpu_id)
        return
    if gpu_id >= 0:
        gpu_id += int(os.environ["LOCAL_RANK"])
        use_gpu(gpu_id)
        torch.cuda.set_device(gpu_id)
    distributed.init_process_group(
        "gloo" if gpu_id < 0 else "cpu:gloo,cuda:nccl", timeout=_PATIENCE
    )
    try:
        yield ProcessGroup(distributed.get_rank(), distributed.get_world_size(), gpu_id)
    finally:
        distributed.destroy_process_group()

"""Keep PyTorch from hanging in a forked process."""

import os

import torch

_IMPORTED_IN = os.getpid()


def guard_fork() -> None:
    """Use one thread in a forked child, which did not inherit its parent's thread pool."""
    if os.getpid() != _IMPORTED_IN and torch.get_num_threads() > 1:
        torch.set_num_threads(1)

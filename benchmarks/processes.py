"""Run our commands as processes, and note what they cost. Linux only."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

CONFIG = Path(__file__).parent.parent / "configs" / "default.cfg"
COMMAND = (sys.executable, "-m", "spacy_scripts")
TWO_PROCESSES = (sys.executable, "-m", "benchmarks.torchrun", "--nproc-per-node=2", *COMMAND[1:])


class Cost(NamedTuple):
    """Seconds on the clock and on a core, and the most memory that any one process held."""

    seconds: float
    core_seconds: float
    megabytes: int


def start(command: Sequence[object], env: Mapping[str, str] | None = None) -> subprocess.Popen:
    """Start a command with one thread, and with its output on standard error."""
    env = {**os.environ, "OMP_NUM_THREADS": "1", **(env or {})}
    return subprocess.Popen(list(map(str, command)), env=env, stdout=sys.__stderr__)


def measure(command: Sequence[object], env: Mapping[str, str] | None = None) -> Cost:
    """Run a command to its end."""
    began = time.monotonic()
    process = start(command, env)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


def wait_until(done: Callable[[], object], process: subprocess.Popen) -> None:
    """Wait for something that `process` must bring about before it ends."""
    while not done():
        if process.poll() is not None:
            raise RuntimeError(f"{process.args} ended too soon, with status {process.returncode}")
        time.sleep(0.05)

"""Run a stage's jobs as Ray tasks. Ray places them, and runs again those whose worker dies."""

import gc
import logging
import os
import socket
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from itertools import chain, islice
from pathlib import Path
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

from spacy.util import is_package
from threadpoolctl import threadpool_limits

from ..errors import ScriptsError

JOBS_AHEAD = 3
"""The jobs that may wait for each worker."""

LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
"""Under this, on Linux too, Ray listens on loopback and does not look for its own address."""

NODE = {
    # Even with usage statistics off, a head node asks the clouds' metadata services where it
    # is, and reports that they are off. With a proxy that has no host, it opens no connection.
    "RAY_USAGE_STATS_ENABLED": "0",
    "http_proxy": "http://",
    "https_proxy": "http://",
    "no_proxy": "",
    # Ray's default would starve the workers on a busy machine.
    "RAY_worker_niceness": "0",
}
"""The environment of a node that we start."""

_OBJECT_STORE_BYTES = 256 * 2**20
_CONNECT_SECONDS = 20


def run_on_ray(
    work: Callable[[Any], Any], jobs: Iterable[Any], n_process: int, address: str, gpu: bool
) -> Iterator[Any]:
    """`shards.run_jobs` on the cluster at `address`, or on a new one if that is "local".

    Ray prints its notices to `sys.stdout`, so meanwhile that stands for standard error.
    """
    jobs = iter(jobs)
    if not (first := list(islice(jobs, 1))):
        return
    with redirect_stdout(sys.stderr), _connect(address, n_process) as ray:
        unit = "GPU" if gpu else "CPU"
        if gpu and not ray.cluster_resources().get(unit):
            raise ScriptsError(f"The Ray cluster at {address} has no GPU. Leave out --gpu-id.")
        # Ray would end a GPU worker after each task, and with it the loaded pipeline.
        task = ray.remote(num_cpus=1, num_gpus=int(gpu), max_calls=0)(_run)
        running: deque[Any] = deque()
        for job in chain(first, jobs):
            if 0 < n_process <= len(running):
                ray.wait(list(running), num_returns=len(running) - n_process + 1)
            running.append(task.remote(work, job))
            workers = n_process if n_process > 0 else ray.cluster_resources().get(unit, 1)
            while len(running) > JOBS_AHEAD * workers:
                yield ray.get(running.popleft())
        while running:
            yield ray.get(running.popleft())


def as_workers_see(model: str, gpu_id: int, address: str | None) -> tuple[str, int]:
    """A Ray worker has its own working directory, and knows its own GPU as device 0."""
    if not address:
        return model, gpu_id
    is_path = not is_package(model) and Path(model).exists()
    return str(Path(model).absolute()) if is_path else model, min(gpu_id, 0)


@cache
def become_worker() -> None:
    """Tune a process that has one core, and does nothing but jobs."""
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1)
    # Jobs make millions of small lists and few cycles.
    gc.set_threshold(100_000)


def _run(work: Callable[[Any], Any], job: Any) -> Any:
    become_worker()
    return work(job)


@contextmanager
def _connect(address: str, n_process: int) -> Iterator[ModuleType]:
    """Ray, connected. Its errors become ours."""
    host = _reach(address)
    if address == "local" or host in ("127.0.0.1", "localhost"):
        for name, value in LOOPBACK.items():
            os.environ.setdefault(name, value)
    try:
        import ray
    except ImportError:
        raise ScriptsError(
            "--ray-address needs Ray. Install the `ray` extra of spacy-scripts, or: pip install ray"
        ) from None
    try:
        _init(ray, address, n_process)
        yield ray
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, ScriptsError):
            raise error.cause from None
        raise
    except ray.exceptions.RayError as error:
        cause = str(error).strip().partition("\n")[0]
        raise ScriptsError(
            f"Ray could not finish a job: {cause}\nFinished shards are kept: run the command again."
        ) from error
    finally:
        ray.shutdown()


def _reach(address: str) -> str | None:
    """The address's host, once it has answered. Ray would try a wrong one for minutes."""
    try:
        url = urlsplit(address if "://" in address else f"//{address}")
        if url.port:
            socket.create_connection((url.hostname, url.port), _CONNECT_SECONDS).close()
    except (OSError, ValueError) as error:
        raise _cannot_join(address, error) from error
    return url.hostname


def _cannot_join(address: str, error: Exception) -> ScriptsError:
    cause = str(error).strip().partition("\n")[0]
    return ScriptsError(f"Cannot join a Ray cluster at {address}: {cause}")


def _init(ray: ModuleType, address: str, n_process: int) -> None:
    quiet = {"log_to_driver": False, "logging_level": logging.ERROR}
    if address != "local":
        try:
            ray.init(address, **quiet)
        except (OSError, ValueError, RuntimeError) as error:
            raise _cannot_join(address, error) from error
        return
    before = dict(os.environ)
    proxies = {n: before.get(n, before.get(n.upper(), "")) for n in NODE if n.endswith("_proxy")}
    os.environ.update(NODE)
    try:
        ray.init(
            "local",
            num_cpus=n_process if n_process > 0 else None,
            include_dashboard=False,
            object_store_memory=_OBJECT_STORE_BYTES,
            # Workers get the user's proxies back, to reach remote shards.
            runtime_env={"env_vars": proxies},
            **quiet,
        )
    finally:
        for name in NODE:
            del os.environ[name]
        os.environ.update(before)

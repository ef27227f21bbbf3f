"""Folders of shards: how the corpus stages store work so that a rerun resumes it.

A shard's name is a hash of everything that went into it, so a finished shard is never
redone and a changed input never reuses one. `manifest.json` lists the shards of the
last complete run.
"""

import json
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from hashlib import blake2b
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from ..atomic import write_atomic
from ..errors import InputError, ScriptsError
from ..formats.files import MANIFEST, is_shard
from ..formats.locations import is_local
from ..outputs import claim_folder
from .cluster import JOBS_AHEAD, become_worker, run_on_ray

Job = TypeVar("Job")
Result = TypeVar("Result")

FORMAT_VERSION = 1


def shard_name(*inputs: str) -> str:
    """A name that changes whenever one of the inputs does."""
    return blake2b(json.dumps(inputs).encode(), digest_size=10).hexdigest()


def host_identity(model: str) -> Path | str:
    """What tells a spaCy pipeline from another: a package's name and version, or its folder."""
    from spacy.util import get_package_version

    installed = get_package_version(model) if model.replace("_", "").isalnum() else None
    return Path(model) if not installed and Path(model).is_dir() else f"{model}-{installed}"


def write_manifest(folder: Path, stage: str, **fields: Any) -> None:
    """Record that `stage` ran to its end in `folder`."""
    manifest = {"version": FORMAT_VERSION, "stage": stage, **fields}
    write_atomic(folder / MANIFEST, json.dumps(manifest, indent=1))


def read_manifest(folder: Path, stage: str) -> dict[str, Any]:
    """The manifest that `stage` left in `folder`."""
    path = folder / MANIFEST
    advice = f"Run `spacy-scripts {stage}` to its end first."
    if not path.is_file():
        raise InputError(f"{path}: no such file. {advice}")
    match manifest := _load_manifest(path):
        case {"version": int(version)} if version != FORMAT_VERSION:
            raise InputError(f"{path}: unknown format {version}. Upgrade spacy-scripts.")
        case {"stage": str(other)} if other != stage:
            raise InputError(f"{path}: this is the output of `{other}`, not of `{stage}`.")
        case {"stage": "parse", "version": int(), "shards": list(shards)} | {
            "stage": str(),
            "version": int(),
            "shards": list(shards),
            "events": {"train": int()},
        } if shards and all(isinstance(name, str) for name in shards):
            return manifest
    raise InputError(f"{path}: the file is damaged. {advice}")


@contextmanager
def claim_output(folder: Path, stage: str, *names: str) -> Iterator[None]:
    """Keep `folder` for a run of `stage`, which writes shards, a manifest and `names` there."""

    def is_ours(path: Path) -> bool:
        match manifest := _load_manifest(folder / MANIFEST):
            case {"version": int(), "stage": str(other), "shards": _} if other != stage:
                raise InputError(
                    f"{folder}: it holds the output of `{other}`. Give another folder."
                )
            case {"version": int(), "stage": str(), "shards": _}:
                return True
        # A manifest that is absent or damaged is known by the shards that it should list.
        files = chain(folder.glob("*"), folder.glob("train/*"))
        return not manifest and any(map(is_shard, files))

    with claim_folder(folder, (MANIFEST, *names), is_ours):
        yield


def check_written(path: Path) -> None:
    """Refuse to count a shard as done that a worker wrote where this process cannot see it."""
    if not is_local(path):
        path.fs.invalidate_cache()  # type: ignore[attr-defined]
    if not path.exists():
        raise InputError(
            f"{path}: a worker wrote this shard, but it is not there. The output must be a "
            "folder that all workers share, such as a network mount or an object store."
        )


def _load_manifest(path: Path) -> dict[str, Any]:
    """The manifest's fields: none if it is absent or unreadable."""
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return manifest if isinstance(manifest, dict) else {}


def available_cores() -> int:
    """The number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_jobs(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    n_process: int,
    ray_address: str | None = None,
    gpu: bool = False,
) -> Iterator[Result]:
    """Yield `work(job)` for each job in order, reading only a few jobs ahead.

    `n_process` below 1 means all cores. With a `ray_address` these are the cluster's, a job
    whose worker dies is run again, and with `gpu` each job gets a GPU, as its device 0.
    """
    if ray_address:
        yield from run_on_ray(work, jobs, n_process, ray_address, gpu)
        return
    n_process = n_process if n_process > 0 else available_cores()
    if n_process == 1:
        yield from map(work, jobs)
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(n_process, context, initializer=_start_worker)
    running: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > JOBS_AHEAD * n_process:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise ScriptsError(
            "A worker process was killed, perhaps for lack of memory. Finished shards "
            "are kept: run the command again, with a lower --n-process if need be."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    become_worker()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)

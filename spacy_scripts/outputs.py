"""Output folders: one run at a time, and no file of the user's is written over.

A user who names a folder has not named the files in it. So every command that chooses its own
file names writes inside `claim_folder`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from .errors import InputError

LOCK_FILE = ".spacy-scripts.lock"


@contextmanager
def claim_folder(
    folder: Path, names: Iterable[str], is_ours: Callable[[Path], bool]
) -> Iterator[None]:
    """Lock `folder`, and refuse it if one of `names` is there and `is_ours` does not know it.

    `names` are the files and folders that will be written. `is_ours` should go by what a file
    holds, or by a manifest, and not by its name. Object stores have no locks.
    """
    with _locked(folder) if isinstance(folder, Path) else nullcontext():
        for path in (folder / name for name in names):
            if path.exists() and not is_ours(path):
                raise InputError(
                    f"{path}: this would be overwritten, and it is not what spacy-scripts wrote "
                    "there. Give another output folder, or move it away."
                )
        yield


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system frees the lock of a run that is killed. One that fails leaves no empty folder."""
    from filelock import FileLock, Timeout

    made = [part for part in (folder, *folder.parents) if not part.exists()]
    lock = FileLock(folder / LOCK_FILE, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(
            f"{folder}: another run is writing to this folder. Wait for it, or give another folder."
        ) from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror or error}).") from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes the file on release
            (folder / LOCK_FILE).unlink()
        lock.release()
        with suppress(OSError):
            for part in made:
                part.rmdir()

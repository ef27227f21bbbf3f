"""Write, then rename: an interrupted write never leaves a half-written file."""

import os
from pathlib import Path

from .errors import InputError


def write_atomic(path: Path, content: bytes | str) -> None:
    """Replace `path` with `content` in one step, creating its folder if needed."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    partial = path.parent / f".{path.name}.{os.getpid()}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from error

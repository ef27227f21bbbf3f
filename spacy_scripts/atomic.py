"""Write, then rename: an interrupted write never leaves a half-written file."""

import os
import secrets
from pathlib import Path

from .errors import InputError


def write_atomic(path: Path, content: bytes | str) -> None:
    """Replace `path` with `content` in one step, creating its folder if needed.

    The path may be on another file system, as `formats.locations.locate` gives it.
    """
    data = content.encode("utf-8") if isinstance(content, str) else content
    # Workers on different machines can have the same process id.
    partial = path.parent / f".{path.name}.{secrets.token_hex(4)}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            if isinstance(partial, Path):
                with partial.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
            else:
                partial.write_bytes(data)
            move(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error}).") from error


def move(source: Path, target: Path) -> None:
    """Give a file another name, in place of any file that has it."""
    if isinstance(source, Path):
        source.replace(target)
    else:
        source.rename(target)

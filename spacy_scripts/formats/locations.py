"""Folders of shards may be on any file system that fsspec knows."""

from pathlib import Path
from typing import cast

from ..errors import InputError


def locate(name: str | Path) -> Path:
    """The path that a name or a URL stands for.

    One on another file system is a `UPath`: it has a Path's methods, but `open` refuses it.
    """
    if not isinstance(name, str):
        return name
    if "://" not in name:
        return Path(name)
    from upath import UPath

    try:
        path = UPath(name)
        if path.protocol in ("file", "local"):
            return Path(path.path)
        path.exists()  # finds a missing package or login now, and not in a worker
    except Exception as error:  # each file system fails in its own way
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise InputError(f"{name}: cannot be reached ({cause}).") from error
    return cast(Path, path)


def is_local(path: Path) -> bool:
    """Whether the operating system can open the path."""
    return isinstance(path, Path)


def read_bytes(path: Path, advice: str) -> bytes:
    """A file's contents, or an error that ends with `advice`."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. {advice}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror or error}). {advice}") from error

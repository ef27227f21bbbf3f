"""The one answer to "was this made by the same code, weights and settings?"."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent

Part = Path | bytes | str | float | None


def fingerprint(*settings: Part) -> str:
    """A name that changes with our code, lexicons and bundled weights, and with `settings`."""
    return digest(_package(), *settings)


def digest(*parts: Part) -> str:
    """A name that changes with any byte of the parts. A file or folder counts by its contents."""
    return hashlib.sha256(b"".join(map(_hash, parts))).hexdigest()[:32]


def _hash(part: Part) -> bytes:
    if not isinstance(part, Path):
        data = part if isinstance(part, bytes) else str(part).encode(errors="surrogatepass")
        return hashlib.sha256(data).digest()
    if part.is_dir():
        entries = sorted(entry for entry in part.glob("[!.]*") if entry.name != "__pycache__")
        return _hash(digest(*(p for entry in entries for p in (entry.name, entry))))
    with part.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


@cache
def _package() -> str:
    """Read once, as the code is, so that it stands for what this process runs."""
    return digest(PACKAGE)

"""Bytes to text, for files as people save them: compressed or not, in any usual encoding."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from .errors import InputError

STDIN = Path("-")

_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_SIGNATURES = {b"\x1f\x8b": ".gz", b"\xfd7zXZ": ".xz", b"BZh91AY": ".bz2"}
_BLOCK_BYTES = 1 << 16
# English has too few accents to tell one 8-bit encoding from another.
_DETECTED = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252".split()
_guessed: list[Path] = []


def content_suffix(path: Path) -> str:
    """The suffix under any compression: `.jsonl` for `news.JSONL.gz`."""
    if path.suffix.lower() in _OPENERS:
        path = path.with_suffix("")
    return path.suffix.lower()


def is_stream(path: Path) -> bool:
    """Whether this is standard input or a pipe, which can be read only once."""
    return path == STDIN or not path.is_file()


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """Open a file or standard input, decompressed. A failed read is an `InputError`."""
    try:
        with ExitStack() as stack:
            raw: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
            suffix = path.suffix.lower()
            if is_stream(path):
                start = raw.peek(_BLOCK_BYTES)
                suffix = next((s for mark, s in _SIGNATURES.items() if start.startswith(mark)), "")
            yield stack.enter_context(_OPENERS[suffix](raw)) if suffix in _OPENERS else raw
    except FileNotFoundError:
        raise InputError(f"{path}: no such file or folder.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({cause}).") from error


def read_blocks(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Yield a file's text in pieces, with no byte order mark and `\\n` for every line ending."""
    with open_bytes(path) as raw:
        decoder, line, is_first = None, 1, True
        for block in chain(_byte_blocks(raw, is_stream(path)), [b""]):
            if decoder is None or (
                block and encoding == "ascii"
            ):  # which does not tell what follows
                encoding = encoding if decoder is None and encoding else _detect(block, path)
                characters = codecs.getincrementaldecoder(encoding)()
                decoder = decoder or io.IncrementalNewlineDecoder(None, translate=True)
            try:
                text = decoder.decode(characters.decode(block, not block), not block)
            except UnicodeError as error:
                line += block.count(b"\n", 0, getattr(error, "start", 0))
                raise InputError(
                    f"{path}, line {line}: cannot be read as {encoding}. Give the right --encoding."
                ) from None
            yield text.removeprefix("\ufeff") if is_first else text
            line, is_first = line + text.count("\n"), False


def split_lines(blocks: Iterable[str], limit: int | None = None) -> Iterator[str]:
    """Yield the lines of a text that comes in pieces.

    A line of more than `limit` characters is never held whole: it is cut to `limit + 1`, by
    which the caller knows it.
    """
    most = sys.maxsize if limit is None else limit + 1
    pieces: list[str] = []
    size = 0
    for block in blocks:
        for piece in io.StringIO(block, newline="\n"):
            if size < most:
                pieces.append(piece[: most - size])
                if piece.endswith("\n") or size + len(piece) >= most:
                    yield "".join(pieces)
                    pieces = []
            size = 0 if piece.endswith("\n") else size + len(piece)
    if pieces:
        yield "".join(pieces)


def read_lines(path: Path, limit: int | None = None) -> Iterator[str]:
    """Yield a file's lines, as `split_lines` gives them."""
    return split_lines(read_blocks(path), limit)


def read_text(path: Path) -> str:
    """A whole file, as `read_blocks` gives it."""
    return "".join(read_blocks(path))


def _byte_blocks(raw: Any, is_pipe: bool) -> Iterator[bytes]:
    """Blocks that show a whole character or two, without waiting for a slow pipe to fill them."""
    while block := raw.read1(_BLOCK_BYTES) if is_pipe else raw.read(_BLOCK_BYTES):
        if is_pipe and not block.endswith((b"\n", b"\0")):
            block += raw.readline(_BLOCK_BYTES)
        yield block if block[-1:].isascii() else block + raw.read(_BLOCK_BYTES)


def _detect(sample: bytes, path: Path) -> str:
    import chardet

    encoding = chardet.detect(sample, include_encodings=_DETECTED)["encoding"]
    if encoding is None:
        raise InputError(
            f"{path}: this is a binary file, not text. A PDF, DOCX or the like needs its suffix."
        )
    if (encoding := codecs.lookup(encoding).name) == "cp1252" and not _guessed:
        _guessed.append(path)
        logging.getLogger(__name__).warning(
            "%s: not Unicode, so read as Windows-1252, like any other such file. If accents come "
            "out wrong, give --encoding.",
            path,
        )
    return encoding

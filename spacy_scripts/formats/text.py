"""Read text files as people save them: compressed or not, in any usual encoding."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import STDIN

_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_SIGNATURES = {b"\x1f\x8b": ".gz", b"\xfd7zXZ": ".xz", b"BZh91AY": ".bz2"}
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 4096
_CONTROLS = re.compile(rb"[\x01-\x07\x0e-\x19]")
_FALLBACK = "spacy_scripts.cp1252"


def _decode_as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_FALLBACK, _decode_as_cp1252)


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
                start = raw.peek(_SAMPLE_BYTES)
                suffix = next((s for mark, s in _SIGNATURES.items() if start.startswith(mark)), "")
            yield stack.enter_context(_OPENERS[suffix](raw)) if suffix in _OPENERS else raw
    except FileNotFoundError:
        raise InputError(f"{path}: no such file or folder.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({cause}).") from error


def _detect_encoding(sample: bytes, path: Path) -> str:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    if b"\0" in sample:
        # English in UTF-16 without a mark has a zero in nearly every other byte.
        even, odd = sample[::2].count(0), sample[1::2].count(0)
        if max(even, odd) > len(sample) * 0.35 and min(even, odd) < len(sample) * 0.02:
            return "utf-16-be" if even > odd else "utf-16-le"
    elif not sample.startswith(b"%PDF-") and len(_CONTROLS.findall(sample)) <= 4 + len(sample) / 25:
        return "utf-8"
    raise InputError(
        f"{path}: this is a binary file, not text: it has NUL or other control bytes. "
        "Save it as text, CSV or JSONL."
    )


def read_lines(path: Path, limit: int | None = None) -> Iterator[str]:
    """Yield a file's lines, each ending in `\\n` whatever the file used.

    Bytes that are not valid UTF-8 are read as Windows-1252. A line of more than `limit`
    characters is never held whole: it is cut to `limit + 1`, by which the caller knows it.
    """
    size = -1 if limit is None else limit + 1
    with open_bytes(path) as raw:
        encoding = _detect_encoding(raw.peek(_SAMPLE_BYTES)[:_SAMPLE_BYTES], path)
        errors = _FALLBACK if encoding.startswith("utf-8") else "strict"
        stream = io.TextIOWrapper(raw, encoding=encoding, errors=errors)
        try:
            while line := stream.readline(size):
                yield line
                while len(line) == size and not line.endswith("\n"):
                    line = stream.readline(size)
        finally:
            if not raw.closed:
                stream.detach()  # or it would close standard input


def read_text(path: Path) -> str:
    """A whole file, decoded as by `read_lines`."""
    return "".join(read_lines(path))


def read_jsonl(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and JSON object, skipping blank lines."""
    for number, line in filled_lines(read_lines(path)):
        yield number, parse_object(line, f"{path}, line {number}")


def filled_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that is not blank."""
    for number, line in enumerate(lines, start=1):
        # Files that were joined with `cat` keep their byte order marks.
        if line.lstrip("\ufeff").strip():
            yield number, line


def parse_object(line: str, place: str) -> dict[str, Any]:
    """The JSON object on a line."""
    try:
        value = json.loads(line.lstrip("\ufeff").strip(), strict=False)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too large or too deeply nested")
        raise InputError(f"{place}: not JSON ({cause}). Each line must be one object.") from None
    if not isinstance(value, dict):
        raise InputError(f"{place}: expected a JSON object.")
    return value

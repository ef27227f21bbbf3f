"""Read text files as people save them: compressed or not, in any usual encoding."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError

_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 4096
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


def _detect_encoding(sample: bytes, path: Path) -> str:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    if b"\0" not in sample:
        return "utf-8"
    # English in UTF-16 without a mark has a zero in nearly every other byte.
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) * 0.35 and min(even, odd) < len(sample) * 0.02:
        return "utf-16-be" if even > odd else "utf-16-le"
    raise InputError(f"{path}: this is a binary file, not text.")


def read_lines(path: Path) -> Iterator[str]:
    """Yield a file's lines, each ending in `\\n` whatever the file used.

    Bytes that are not valid UTF-8 are read as Windows-1252.
    """
    opener = _OPENERS.get(path.suffix.lower(), open)
    try:
        with opener(path, "rb") as raw:
            encoding = _detect_encoding(raw.peek(_SAMPLE_BYTES)[:_SAMPLE_BYTES], path)
            errors = _FALLBACK if encoding.startswith("utf-8") else "strict"
            yield from io.TextIOWrapper(raw, encoding=encoding, errors=errors)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file or folder.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({cause}).") from error


def read_text(path: Path) -> str:
    """A whole file, decoded as by `read_lines`."""
    return "".join(read_lines(path))


def read_jsonl(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and JSON object, skipping blank lines."""
    for number, line in enumerate(read_lines(path), start=1):
        # Files that were joined with `cat` keep their byte order marks.
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        try:
            value = json.loads(line, strict=False)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {number}: not JSON ({error.msg}). Each line must be one object."
            ) from None
        if not isinstance(value, dict):
            raise InputError(f"{path}, line {number}: expected a JSON object.")
        yield number, value

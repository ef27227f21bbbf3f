"""PDF with a text layer. Its lines stay as they were set, for the cleaning to join."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from statistics import quantiles
from typing import Any

from ...errors import InputError
from .records import Record, Records, Request, blame_format

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?#(?: (?:of|/) #)?\W*", re.IGNORECASE)
_CHAPTER = re.compile(r"(?:chapter|part|book) ", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*$")
_MARGIN_LINES = 2
_FEWEST_REPEATS = 3
_FULL_LINE = 0.8


def read_pdf(request: Request) -> Records:
    """Yield the file's record, without its page numbers and running heads."""
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it tells of each fault that it repairs
    content = io.BytesIO(request.read_bytes())
    with blame_format(request, "a PDF file"):
        try:
            pages = list(_pages(pypdf.PdfReader(content), request))
        except pypdf.errors.DependencyError:
            raise InputError(
                f'{request.path}: it is encrypted. To read it: pip install "pypdf[crypto]"'
            ) from None
    if not any(pages):
        raise InputError(f"{request.path}: this PDF has no text layer. Run OCR on it first.")
    yield Record(0, _paragraphs(list(_body_lines(pages))), {})


def _pages(reader: Any, request: Request) -> Iterator[list[str]]:
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError(f"{request.path}: it has a password. Save a copy without one.")
    size = 0
    for page in reader.pages:
        text = page.extract_text()
        request.check_size(size := size + len(text), str(request.path))
        yield list(filter(None, map(str.strip, text.splitlines())))


def _body_lines(pages: list[list[str]]) -> Iterator[str]:
    """A running head is at a page's edge, and reads the same on other pages but for numbers."""
    margins = [
        {
            i: _DIGITS.sub("#", line)
            for i, line in enumerate(page)
            if min(i, len(page) - 1 - i) < _MARGIN_LINES and not _SENTENCE_END.search(line[-6:])
        }
        for page in pages
    ]
    counts = Counter(line for margin in margins for line in set(margin.values()))
    fewest = max(min(_FEWEST_REPEATS, len(pages)), 2)
    for page, margin in zip(pages, margins, strict=True):
        for i, line in enumerate(page):
            shape = margin.get(i, "")
            is_running = counts[shape] >= fewest and not _CHAPTER.match(line)
            if not (is_running or _PAGE_NUMBER.fullmatch(shape)):
                yield line


def _paragraphs(lines: list[str]) -> str:
    """A paragraph ends with a sentence that leaves its line short."""
    full = quantiles(map(len, lines))[-1] * _FULL_LINE if len(lines) > 1 else 0
    ends = ("\n\n" if len(x) < full and _SENTENCE_END.search(x[-6:]) else "\n" for x in lines)
    return "".join(line + end for line, end in zip(lines, ends, strict=True)).rstrip()

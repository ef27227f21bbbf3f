"""The way back from a Doc of cleaned text to the text that the user gave."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, Token

_KEY = "spacy_scripts.source"


def set_source(doc: Doc, text: str, origins: NDArray[np.int32]) -> None:
    """Note that character `i` of the Doc stands for `text[origins[i, 0] : origins[i, 1]]`."""
    doc.user_data[_KEY] = {"text": text, "origins": origins}


def source_text(doc: Doc) -> str:
    """The text before it was cleaned: `doc.text` if it never was."""
    return doc.user_data[_KEY]["text"] if _KEY in doc.user_data else doc.text


def source_offsets(span: Span | Token) -> tuple[int, int]:
    """Where a span or a token starts and ends in `source_text`."""
    if isinstance(span, Token):
        return _offsets(span.doc, span.idx, span.idx + len(span))
    return _offsets(span.doc, span.start_char, span.end_char)


def point_to_source(doc: Doc, value: Any) -> None:
    """Make each `{text, start, end}` in these nested lists and dicts index `source_text`."""
    if _KEY not in doc.user_data:
        return
    text, pending = source_text(doc), [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict) and {"text", "start", "end"} <= item.keys():
            start, end = _offsets(doc, item["start"], item["end"])
            item.update(text=text[start:end], start=start, end=end)
        inner = item.values() if isinstance(item, dict) else item
        pending += [part for part in inner if isinstance(part, dict | list | tuple)]


def _offsets(doc: Doc, start: int, end: int) -> tuple[int, int]:
    if _KEY not in doc.user_data:
        return start, end
    origins = doc.user_data[_KEY]["origins"]
    if start == end:
        place = origins.item(start - 1, 1) if start else 0
        return place, place
    return origins.item(start, 0), origins.item(end - 1, 1)

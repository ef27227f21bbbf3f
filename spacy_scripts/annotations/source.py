"""Between clean text and the text that the user gave, whichever of them a Doc holds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, Token

_KEY = "spacy_scripts.source"
_SPELLINGS = "spacy_scripts.spellings"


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


def set_spellings(doc: Doc, spellings: dict[int, str]) -> None:
    """Note how these tokens of an uncleaned Doc read, with the space after them, once cleaned."""
    changed = {_name(doc[i]): new for i, new in spellings.items() if new != doc[i].text_with_ws}
    if changed or _SPELLINGS in doc.user_data:
        doc.user_data[_SPELLINGS] = changed


def clean_spelling(span: Span) -> str:
    """`span.text`, without the soft hyphens, emphasis and citation marks among its tokens."""
    if not (spellings := span.doc.user_data.get(_SPELLINGS)):
        return span.text
    return "".join(spellings.get(_name(t), t.text_with_ws) for t in span).strip() or span.text


def _name(token: Token) -> str:
    """Unlike an index, this names no other token once the Doc is retokenized."""
    return f"{token.idx} {token.text}"


def _offsets(doc: Doc, start: int, end: int) -> tuple[int, int]:
    if _KEY not in doc.user_data:
        return start, end
    origins = doc.user_data[_KEY]["origins"]
    if start == end:
        place = origins.item(start - 1, 1) if start else 0
        return place, place
    return origins.item(start, 0), origins.item(end - 1, 1)

"""spaCy's DocBin: Docs, which bring their tokens and whatever was stored about them."""

from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ..text import open_bytes
from .records import Record, Records, Request


def read_docbin(request: Request) -> Records:
    """Yield each Doc's record. Its columns are the simple values in `user_data` and `doc._`."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    path = request.path
    with open_bytes(path) as raw:
        content = raw.read()
    try:
        docs = DocBin(store_user_data=True).from_bytes(content).get_docs(Vocab())
        for number, doc in enumerate(docs, start=1):
            if len(text := doc.text) > request.limit:
                yield InputError(request.too_long(f"{path}, document {number}"))
                continue
            alone = DocBin(docs=[doc], store_user_data=True)
            yield Record(number, text, dict(_columns(doc.user_data)), alone.to_bytes())
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise InputError(f"{path}: damaged, or not a DocBin.") from error


def _columns(user_data: dict[Any, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in user_data.items():
        if isinstance(value, str | int | float):
            match key:
                case str():
                    yield key, value
                case ("._.", str(extension), None, None):
                    yield extension, value

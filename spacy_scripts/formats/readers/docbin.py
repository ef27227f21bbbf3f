"""spaCy's DocBin: Docs, which bring their tokens and whatever was stored about them."""

import zlib
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from .records import Record, Records, Request

_BLOCK_BYTES = 1 << 20


def read_docbin(request: Request) -> Records:
    """Yield each Doc's record. Its columns are the simple values in `user_data` and `doc._`."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    path = request.path
    content = request.read_bytes()
    try:
        request.check_bytes(_unpacked_sizes(content))
        docs = DocBin(store_user_data=True).from_bytes(content).get_docs(Vocab())
        for number, doc in enumerate(docs, start=1):
            if doc.to_array(["LENGTH", "SPACY"]).sum() > request.limit:
                yield InputError(request.too_long(f"{path}, document {number}"))
                continue
            alone = DocBin(docs=[doc], store_user_data=True)
            yield Record(number, doc.text, dict(_columns(doc.user_data)), alone.to_bytes())
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, IndexError, zlib.error) as error:
        raise InputError(f"{path}: damaged, or not a DocBin.") from error


def _unpacked_sizes(content: bytes) -> Iterator[int]:
    """Unpack a block at a time, and keep none."""
    unpacker = zlib.decompressobj()
    for start in range(0, len(content), _BLOCK_BYTES):
        rest = content[start : start + _BLOCK_BYTES]
        while rest and not unpacker.eof:
            yield len(unpacker.decompress(rest, _BLOCK_BYTES))
            rest = unpacker.unconsumed_tail


def _columns(user_data: dict[Any, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in user_data.items():
        if isinstance(value, str | int | float):
            match key:
                case str():
                    yield key, value
                case ("._.", str(extension), None, None):
                    yield extension, value

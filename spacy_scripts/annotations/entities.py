"""Views of the entity layer."""

import unicodedata
from collections.abc import Sequence
from typing import Any, overload

from spacy.tokens import Doc, Span

from .records import EntityRecord, Phrase
from .source import clean_spelling
from .store import Layer, Stored


def span_text(span: Span) -> str:
    """A span's words with single spaces and composed accents, and no marks among them."""
    return unicodedata.normalize("NFC", " ".join(clean_spelling(span).replace("\xad", "").split()))


class EntityChain(Sequence[Span]):
    """The mentions of one entity, in text order.

    `id` is the chain's index in `doc._.entity_chains`.
    """

    __slots__ = ("_main", "_mentions", "_name", "_stored", "id")

    def __init__(self, stored: Stored, id: int, row: Sequence[Any]) -> None:
        self.id = id
        self._stored = stored
        self._mentions, self._main = row
        cast = stored.doc.user_data.get(Layer.CHARACTERS.key)
        self._name: str | None = cast and cast["data"][0][id]

    @property
    def main(self) -> Span:
        """A mention of its usual name if it has one, else its usual description."""
        return self[int(self._main)]

    @property
    def name(self) -> str:
        """The name that the text uses most, or else the text of the main mention."""
        return self._name or span_text(self.main)

    @overload
    def __getitem__(self, index: int) -> Span: ...
    @overload
    def __getitem__(self, index: slice) -> list[Span]: ...
    def __getitem__(self, index: int | slice) -> Span | list[Span]:
        if isinstance(index, slice):
            return [self._stored.span(start, end) for start, end, _ in self._mentions[index]]
        start, end, _ = self._mentions[index]
        return self._stored.span(start, end)

    def __len__(self) -> int:
        return len(self._mentions)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, EntityChain)
            and self._stored.doc is other._stored.doc
            and self.id == other.id
        )

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"EntityChain({self.name!r}, mentions={len(self)})"


def get_entity_chains(doc: Doc) -> list[EntityChain]:
    """`doc._.entity_chains`"""
    stored = Stored(doc, Layer.ENTITIES)
    return [EntityChain(stored, i, row) for i, row in enumerate(stored.data)]


def entity_records(doc: Doc) -> list[EntityRecord]:
    """The entity layer as the records that it was made from."""
    return [
        EntityRecord([Phrase(*mention) for mention in mentions], main)
        for mentions, main in Stored(doc, Layer.ENTITIES).data
    ]

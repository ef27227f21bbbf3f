"""Views of the entity layer."""

from collections.abc import Sequence
from typing import Any, overload

from spacy.tokens import Doc, Span

from .records import EntityRecord, Phrase
from .store import Layer, Stored


def span_text(span: Span) -> str:
    """A span's text with single spaces."""
    return " ".join(span.text.split())


class EntityChain(Sequence[Span]):
    """The mentions of one entity, in text order.

    `id` is the chain's index in `doc._.entity_chains`.
    """

    __slots__ = ("_main", "_mentions", "_stored", "id")

    def __init__(self, stored: Stored, id: int, row: Sequence[Any]) -> None:
        self.id = id
        self._stored = stored
        self._mentions, self._main = row

    @property
    def main(self) -> Span:
        """The most specific mention: a name if there is one, else a description."""
        return self[int(self._main)]

    @property
    def name(self) -> str:
        """The text of the most specific mention."""
        return span_text(self.main)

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

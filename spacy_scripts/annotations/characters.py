"""Views of a text's characters and quotes."""

from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import AnnotationError
from .entities import EntityChain
from .records import CharacterRecord, QuoteRecord
from .store import Layer, Stored


@dataclass(frozen=True)
class Character:
    """A person, or anything that the text treats as one.

    aliases: its other names and its stable descriptions, the most used first.
    pronouns: as in `("she", "her")`, or none if the text does not tell.
    """

    name: str
    aliases: list[str]
    pronouns: tuple[str, ...]
    entity: EntityChain


@dataclass(frozen=True)
class Quote:
    """One turn of speech. `spans` are its pieces, without their quotation marks.

    cue: the verb of its speech tag. score: how likely the speaker is, from 0 to 1.
    """

    spans: list[Span]
    speaker: EntityChain | None
    addressee: EntityChain | None
    cue: Span | None
    score: float


def get_characters(doc: Doc) -> list[Character]:
    """`doc._.characters`, the most mentioned first."""
    stored, (_, rows, _) = _read(doc)
    characters = []
    for id, aliases, pronouns in map(CharacterRecord._make, rows):
        entity = EntityChain(stored, id, stored.data[id])
        characters.append(Character(entity.name, list(aliases), tuple(pronouns), entity))
    return characters


def get_quotes(doc: Doc) -> list[Quote]:
    """`doc._.quotes`, in the order of their starts."""
    stored, (_, _, rows) = _read(doc)

    def entity(id: int | None) -> EntityChain | None:
        return None if id is None else EntityChain(stored, id, stored.data[id])

    return [
        Quote(
            [stored.span(*piece) for piece in pieces],
            entity(speaker),
            entity(addressee),
            None if cue is None else stored.span(cue, cue + 1),
            score,
        )
        for pieces, speaker, addressee, cue, score, _ in rows
    ]


def has_characters(doc: Doc) -> bool:
    """False for a Doc that was stored before there were characters and quotes."""
    return Layer.CHARACTERS.key in doc.user_data


def quote_records(doc: Doc) -> list[QuoteRecord]:
    """The quotes as records, whose nested records are bare tuples."""
    return list(map(QuoteRecord._make, _read(doc)[1][2])) if has_characters(doc) else []


def _read(doc: Doc) -> tuple[Stored, Any]:
    stored = Stored(doc, Layer.ENTITIES)
    if not has_characters(doc):
        raise AnnotationError(
            "This Doc was annotated by a release that found no characters or quotes. Run the "
            'component again: doc = nlp.get_pipe("entity_chains")(doc)'
        )
    return stored, stored.related(Layer.CHARACTERS)

"""The rows of a record's characters and quotations."""

from collections import Counter

from .document import Document, Json, Row, tidy


def character_tables(document: Document) -> dict[str, list[Row]]:
    """The rows of each table, without the document's ids."""
    quotes = document.record.get("quotes") or ()
    said = Counter(quote["speaker"] for quote in quotes)
    characters = document.record.get("characters") or ()
    return {
        "characters": [_character(document, found, said[found["entity"]]) for found in characters],
        "quotes": [_quote(document, quote) for quote in quotes],
    }


def _character(document: Document, character: Json, quotes: int) -> Row:
    entity = character["entity"]
    return (
        *(document.first_entity + entity, character["name"], "; ".join(character["aliases"])),
        "/".join(character["pronouns"]),
        *(len(document.record["entities"][entity]["mentions"]), quotes),
    )


def _quote(document: Document, quote: Json) -> Row:
    entities, spans = (quote["speaker"], quote["addressee"]), quote["spans"]
    return (
        *(None if entity is None else document.names[entity] for entity in entities),
        tidy(" … ".join(span["text"] for span in spans)),
        *(quote["cue"] and tidy(quote["cue"]["text"]), quote["score"]),
        *(None if entity is None else document.first_entity + entity for entity in entities),
        *(spans[0]["start"], spans[-1]["end"], *document.chapter(spans[0]["start"])),
    )

"""The rows of a record's characters and quotes, and of who speaks to and acts on whom."""

from collections import Counter
from collections.abc import Iterator

from .document import Document, Json, Row, tidy

ALIAS_SEPARATOR = "; "
_HAPPENED = ("asserted", "reported")


def character_tables(document: Document) -> dict[str, list[Row]]:
    """The rows of each table, without the document's ids."""
    quotes = document.record.get("quotes") or ()
    said = Counter(quote["speaker"] for quote in quotes)
    characters = document.record.get("characters") or ()
    return {
        "characters": [_character(document, found, said[found["entity"]]) for found in characters],
        "quotes": [_quote(document, quote) for quote in quotes],
        "interactions": _interactions(document, {found["entity"] for found in characters}),
    }


def _interactions(document: Document, people: set[int]) -> list[Row]:
    ties = Counter(t for t in _ties(document.record) if t[0] != t[1] and {*t[:2]} <= people)
    names, first = document.names, document.first_entity
    return [
        (names[actor], names[target], relation, count, first + actor, first + target)
        for (actor, target, relation), count in ties.most_common()
    ]


def _ties(record: Json) -> Iterator[tuple[int, int, str]]:
    for quote in record.get("quotes") or ():
        if None not in (pair := (quote["speaker"], quote["addressee"])):
            yield *pair, "speaks_to"
    for event in record["events"]:
        if event["modality"] in _HAPPENED and not event["negated"] and event["predicate"] != "be":
            entities = {argument["role"]: argument["entity"] for argument in event["arguments"]}
            if entities.get("subject") is not None and entities.get("object") is not None:
                yield entities["subject"], entities["object"], "acts_on"


def _character(document: Document, character: Json, quotes: int) -> Row:
    entity = character["entity"]
    return (
        *(
            document.first_entity + entity,
            character["name"],
            ALIAS_SEPARATOR.join(character["aliases"]),
        ),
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

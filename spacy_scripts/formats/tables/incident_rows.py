"""The rows of a record's incidents, with their mentions and participants."""

from collections.abc import Iterator

from .document import Document, Json, Row, tidy


def incident_tables(document: Document) -> dict[str, list[Row]]:
    """The rows of each table, without the document's ids."""
    return {
        "incidents": [_incident(document, id, found) for id, found in document.incidents.items()],
        "mentions": list(_mentions(document)),
        "participants": list(_participants(document)),
    }


def _incident(document: Document, id: int, incident: Json) -> Row:
    """Until reports are joined across the corpus, each is joined with itself alone."""
    time, first = incident["time"], incident["mentions"][0]
    value = time and time["value"]
    place = incident["place"] and tidy(incident["place"]["text"])
    return (
        *(id, incident["name"], incident["happened"], incident["salience"]),
        *(len(incident["mentions"]), time and tidy(time["span"]["text"]), value, place),
        *(id, value, place, first["start"], first["end"]),
        *(document.sentence(first["start"], first["end"]), *document.chapter(first["start"])),
    )


def _mentions(document: Document) -> Iterator[Row]:
    event_at = {start: id for id, start in enumerate(document.triggers, document.first_event)}
    for id, incident in document.incidents.items():
        for mention, lemma in zip(incident["mentions"], incident["lemmas"], strict=True):
            start, end = mention["start"], mention["end"]
            sentence = document.sentence(start, end)
            yield id, lemma, mention["text"], event_at.get(start), start, end, sentence


def _participants(document: Document) -> Iterator[Row]:
    for id, incident in document.incidents.items():
        for found in incident["participants"]:
            name, text, entity = document.participant(found["span"], found["entity"])
            yield id, found["role"], name, text, found["number"], entity

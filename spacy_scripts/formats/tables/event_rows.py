"""The rows of a record's events, their arguments and links, and its entities."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from .document import Document, Json, Row, tidy


def event_tables(document: Document) -> dict[str, list[Row]]:
    """The rows of each table, without the document's ids."""
    arguments = list(_arguments(document))
    return {
        "events": [_event(document, i, event) for i, event in enumerate(document.events)],
        "entities": list(_entities(document, arguments)),
        "arguments": arguments,
    }


def link_rows(document: Document) -> list[Row]:
    """The first columns of the relations."""
    ids = dict(enumerate(range(document.first_event, document.first_event + len(document.events))))
    return [
        (ids[link["head"]], ids[link["tail"]], link["relation"], link["kind"], link["score"])
        for link in document.record["relations"]
    ]


def _event(document: Document, i: int, event: Json) -> Row:
    entities = {argument["span"]["start"]: argument["entity"] for argument in event["arguments"]}
    names, texts, ids = zip(
        *(
            document.participant(span, span and entities.get(span["start"]))
            for span in (event["subject"], event["object"])
        ),
        strict=True,
    )
    source, trigger = event["source"], event["trigger"]
    return (
        *(document.first_event + i, event["predicate"], *names),
        *(event["negated"], event["modality"], document.speaker(source)),
        *(*texts, *ids, trigger["text"], trigger["start"], trigger["end"]),
        document.sentence(trigger["start"], trigger["end"]),
        *document.chapter(trigger["start"]),
    )


def _arguments(document: Document) -> Iterator[Row]:
    # Only the chains tell that Noor takes part in what "Noor and Felix" do.
    chained = defaultdict(list)
    for chain in document.record["chains"]:
        for i, role in zip(chain["events"], chain["roles"], strict=True):
            chained[i].append((role, chain["protagonist"]))
    for i, event in enumerate(document.events):
        found = [(a["role"], a["span"], a["entity"]) for a in event["arguments"]]
        direct = {entity for _, _, entity in found}
        found += [(role, event[role], e) for role, e in chained[i] if e not in direct]
        for role, span, entity in found:
            participant = document.participant(span, entity)
            yield document.first_event + i, event["predicate"], role, *participant


def _entities(document: Document, arguments: list[Row]) -> Iterator[Row]:
    events = Counter(entity for _, entity in {(row[0], row[-1]) for row in arguments})
    for i, entity in enumerate(document.record["entities"]):
        mentions, id = entity["mentions"], document.first_entity + i
        main = next((m for m in mentions if tidy(m["text"]) == document.names[i]), mentions[0])
        start, end = main["start"], main["end"]
        sentence = document.sentence(start, end)
        yield id, document.names[i], len(mentions), events[id], start, end, sentence

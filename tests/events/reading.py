"""Run the event extractor with given entity chains, so that no resolver takes part."""

from spacy_scripts.annotations.records import EntityRecord, Phrase
from spacy_scripts.annotations.store import Layer, write_layer
from spacy_scripts.pipeline.event_extractor import EventExtractor

from ..trees import tree


def annotate(doc, chains=(), **settings):
    """A chain is a list of `(start, end, head)`, and is named after the first."""
    entities = [EntityRecord([Phrase(*mention) for mention in chain], 0) for chain in chains]
    write_layer(doc, Layer.ENTITIES, entities)
    return EventExtractor(**settings)(doc)


def events(spec, chains=(), **settings):
    return annotate(tree(spec), chains, **settings)._.events


def tuples(spec, **settings):
    return [event.as_tuple() for event in events(spec, **settings)]


def tabbed(text):
    """Columns that are written with spaces, as a tab-separated file."""
    return "".join(
        line if line.startswith("#") else line.replace(" ", "\t") for line in text.splitlines(True)
    )

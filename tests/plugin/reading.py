"""Texts that fill every layer, and ways to compare what a Doc holds."""

from spacy_scripts import to_dict

STORY = (
    "Mary Ellen Ford opened a shop because she needed money. She sold bread, but nobody paid. "
    "Then she closed the shop."
)
SET_BY = {
    "entity_chains": "entity_chains",
    "events": "event_extractor",
    "event_chains": "event_extractor",
    "event_relations": "event_extractor",
    "discourse_relations": "discourse_annotator",
    "causes": "discourse_annotator",
    "event_vectors": "event_embedder",
}


def everything(doc):
    return to_dict(doc, vectors=True)


def tuples(owner):
    return [event.as_tuple() for event in owner._.events]

"""Lay labelled discourse relations over a pipeline's own tokens."""

from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ...formats.relations import LabelledText
from ...linguistics.offsets import token_finder
from ...linguistics.parse import Parse
from ...pipeline.layers import read_parse
from ...scoring.discourse import GoldRelation


def parse_labelled(
    nlp: Language, documents: Sequence[LabelledText]
) -> Iterator[tuple[Parse, list[GoldRelation]]]:
    """Parse each document's text, and give its explicit relations over that parse."""
    docs = nlp.pipe((document.text for document in documents), batch_size=8)
    for doc, document in zip(docs, documents, strict=True):
        yield read_parse(doc, "discourse_annotator"), explicit_relations(doc, document)


def explicit_relations(doc: Doc, labelled: LabelledText) -> list[GoldRelation]:
    """The explicit relations of `labelled`, whose text `doc` was made from."""
    tokens = token_finder(doc)
    relations = [
        GoldRelation(tokens(r.connective), r.senses, tokens(r.arg1), tokens(r.arg2))
        for r in labelled.relations
        if r.type == "Explicit"
    ]
    return relations + [GoldRelation(tokens(spans), (), (), ()) for spans in labelled.connectives]

"""Lay labelled discourse relations over a pipeline's own tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..formats.relations import Characters, LabelledText
from ..linguistics.parse import Parse
from ..pipeline.layers import read_parse
from ..scoring.discourse import GoldRelation


def parse_labelled(
    nlp: Language, documents: Sequence[LabelledText]
) -> Iterator[tuple[Parse, list[GoldRelation]]]:
    """Parse each document's text, and give its explicit relations over that parse."""
    docs = nlp.pipe((document.text for document in documents), batch_size=8)
    for doc, document in zip(docs, documents, strict=True):
        yield read_parse(doc, "discourse_annotator"), explicit_relations(doc, document)


def explicit_relations(doc: Doc, labelled: LabelledText) -> list[GoldRelation]:
    """The explicit relations of `labelled`, whose text `doc` was made from."""
    words = [token for token in doc if not token.is_space]
    starts, ends = [w.idx for w in words], [w.idx + len(w) for w in words]

    def tokens(spans: Characters) -> tuple[int, ...]:
        runs = (words[bisect_right(ends, a) : bisect_left(starts, b)] for a, b in spans)
        return tuple(sorted({word.i for run in runs for word in run}))

    relations = [
        GoldRelation(tokens(r.connective), r.senses, tokens(r.arg1), tokens(r.arg2))
        for r in labelled.relations
        if r.type == "Explicit"
    ]
    return relations + [GoldRelation(tokens(spans), (), (), ()) for spans in labelled.connectives]

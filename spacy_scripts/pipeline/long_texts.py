"""Annotate a document as the commands do: by its layout, and past spaCy's length limit too."""

import multiprocessing
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from tqdm import tqdm

from ..annotations.store import Layer, has_layer
from .bare import MOVABLE, BareCopy, words_and_starts

# The parser's memory grows with the length of a text.
_MAX_CHARACTERS = 100_000
_BREAKS = ("\n\n", ".\n", ". ", "\n", " ")
_PARSE = ("TAG", "POS", "LEMMA", "DEP")
# These leave nothing on a Doc but tokens' attributes, which can be moved to another.
_TOKEN_LEVEL = frozenset(
    "tok2vec curated_transformer tagger morphologizer parser senter sentencizer attribute_ruler "
    "lemmatizer trainable_lemmatizer ner entity_ruler".split()
)


def annotate_text(nlp: Language, text: str, parsed: bytes | None = None) -> Doc:
    """`nlp(text)`, but sentences follow the layout, and a long text is parsed in parts.

    Our components see the whole text, so chains run across the parts. `parsed` is a DocBin
    of this text: its tokens, parse, chains, events and explicit relations are kept.
    """
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    ours = {layer.value for layer in Layer}
    host = list(takewhile(lambda name: factories[name] not in ours, factories))
    rest = list(factories)[len(host) :]
    kinds = {factories[name] for name in host}
    if "parser" not in kinds or not kinds <= _TOKEN_LEVEL:
        parts = [_with_starts(nlp.make_doc(part)) for part in cut_text(text, _MAX_CHARACTERS)]
        return _run(nlp, rest, _parse(nlp, host, parts, len(parts)))

    doc = _stored_doc(nlp, parsed) if parsed else None
    if doc is None:
        doc = nlp.tokenizer(text)
    if not doc.has_annotation("DEP"):
        movable = () if doc.spans else [layer.value for layer in MOVABLE]
        doc = _annotate_bare(nlp, host, takewhile(lambda n: factories[n] in movable, rest), doc)
    present = {layer.value for layer in MOVABLE if has_layer(doc, layer)}
    return _run(nlp, [name for name in rest if factories[name] not in present], doc)


def _stored_doc(nlp: Language, parsed: bytes) -> Doc | None:
    """The Doc, unless it has a parse that lacks something and cannot be added to."""
    [doc] = DocBin(store_user_data=True).from_bytes(parsed).get_docs(nlp.vocab)
    return doc if all(map(doc.has_annotation, _PARSE)) or not doc.has_annotation("DEP") else None


def _annotate_bare(nlp: Language, host: Sequence[str], rules: Iterable[str], doc: Doc) -> Doc:
    copy = BareCopy(doc)
    if not (text := copy.text):
        return _run(nlp, host, doc)
    lengths = [len(part) for part in cut_text(text, _MAX_CHARACTERS)]
    bare = _parse(nlp, host, copy.parts(lengths), len(lengths))
    return copy.move_back(_run(nlp, list(rules), bare))


def _with_starts(doc: Doc) -> Doc:
    for i in words_and_starts(doc)[1]:
        doc[i].is_sent_start = True
    return doc


def _parse(nlp: Language, host: Sequence[str], parts: Iterable[Doc], count: int) -> Doc:
    if count == 1:
        return _run(nlp, host, next(iter(parts)))
    docs = []
    # The bar is for a terminal, where workers would draw over each other.
    hidden = True if multiprocessing.parent_process() else None
    for part in tqdm(parts, "parse", total=count, unit="part", leave=False, disable=hidden):
        docs.append(_run(nlp, host, part))
        docs[-1].tensor = docs[-1].tensor[:0].copy()
    return Doc.from_docs(
        docs,
        ensure_whitespace=False,
        exclude=["tensor", "user_data"],  # type: ignore[call-arg]  # spaCy's stub lacks it
    )


def _run(nlp: Language, names: Sequence[str], doc: Doc) -> Doc:
    return nlp(doc, disable=[name for name in nlp.pipe_names if name not in names])


def cut_text(text: str, limit: int) -> Iterator[str]:
    """Yield parts of at most `limit` characters that join back into `text`.

    A part ends with a paragraph if it can, else with a sentence, else with a word.
    """
    start = 0
    while len(text) - start > limit:
        end = start + limit
        for mark in _BREAKS:
            found = text.rfind(mark, start + limit // 2, start + limit)
            if found >= 0:
                end = found + len(mark)
                break
        yield text[start:end]
        start = end
    yield text[start:]

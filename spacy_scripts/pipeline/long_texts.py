"""Annotate a document as the commands do: cleaned, and past spaCy's length limit too."""

import datetime
import multiprocessing
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise, takewhile
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from tqdm import tqdm

from ..annotations.source import set_source
from ..annotations.store import Layer, has_layer
from ..linguistics import cleaning
from .mending import PARSING, leave_unmended
from .tokens import mark_starts, tokenize

# The parser's memory grows with the length of a text.
_MAX_CHARACTERS = 100_000
_BREAKS = ("\n\n", ".\n", ". ", "\n", " ")
_PARSE = ("TAG", "POS", "LEMMA", "DEP")
_PARSED: list[int | str] = [*_PARSE, "HEAD", "MORPH"]
_KEPT = (Layer.ENTITIES, Layer.EVENTS, Layer.EXPLICIT)
# spaCy's own components, which set nothing but tokens' attributes.
_TOKEN_LEVEL = PARSING | {"senter", "sentencizer", "ner", "entity_ruler"}


def annotate_text(
    nlp: Language,
    text: str,
    parsed: bytes | None = None,
    *,
    clean: bool = True,
    date: datetime.date | None = None,
) -> Doc:
    """`nlp(clean_text(text))`, but a paragraph ends a sentence, and a long text is parsed in parts.

    The Doc's text is the cleaned one: `annotations.source` leads back to `text`. Our components
    see the whole of it, so chains run across the parts. `parsed` is a DocBin of this text: it
    is not cleaned, and its tokens, parse, chains, events and explicit relations are kept.
    """
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    ours = {layer.value for layer in Layer}
    host = list(takewhile(lambda name: factories[name] not in ours, factories))
    kinds = {factories[name] for name in host}
    is_plain = "parser" in kinds and kinds <= _TOKEN_LEVEL
    doc = _stored_doc(nlp, parsed) if parsed and is_plain else None
    if doc is None:
        # A user's component may read the lines.
        keep_layout = not set(factories.values()) <= _TOKEN_LEVEL | ours
        cleaned = cleaning.clean(text, keep_layout) if clean else None
        parts = list(cut_text(cleaned.text if cleaned else text, _MAX_CHARACTERS))
        doc = _parse(nlp, host, (mark_starts(tokenize(nlp, part)) for part in parts), len(parts))
        if cleaned and cleaned.text != text:
            set_source(doc, text, cleaned.origins)
    elif not doc.has_annotation("DEP"):
        doc = _parse_stored(nlp, host, mark_starts(doc))
    leave_unmended(doc)
    if date is not None:
        doc._.date = date
    kept = {layer.value for layer in _KEPT if parsed and has_layer(doc, layer)}
    return _run(nlp, [n for n in factories if n not in host and factories[n] not in kept], doc)


def _stored_doc(nlp: Language, parsed: bytes) -> Doc | None:
    """The Doc, unless it has a parse that lacks something and cannot be added to."""
    [doc] = DocBin(store_user_data=True).from_bytes(parsed).get_docs(nlp.vocab)
    return doc if all(map(doc.has_annotation, _PARSE)) or not doc.has_annotation("DEP") else None


def _parse_stored(nlp: Language, host: Sequence[str], doc: Doc) -> Doc:
    ends = accumulate(map(len, cut_text(doc.text, _MAX_CHARACTERS)), initial=0)
    edges = dict.fromkeys(doc.to_array("IDX").searchsorted(list(ends)).tolist())
    if len(edges) <= 2:
        return _run(nlp, host, doc)
    parts = (doc[a:b].as_doc() for a, b in pairwise(edges))
    table: Any = _parse(nlp, host, parts, len(edges) - 1).to_array(_PARSED)
    return doc.from_array(_PARSED, table)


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

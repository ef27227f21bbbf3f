"""A sound parse for a Doc whose text nobody cleaned, as in `nlp("She _never_ left.")`.

Emphasis, a soft hyphen or a glued dash misleads the tagger and the parser. So spaCy's own
components read a clean copy of each such sentence, and our rules get that parse on the Doc's
tokens. The Doc keeps its own.
"""

from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ..annotations.source import set_spellings
from ..linguistics.cleaning import clean
from ..linguistics.parse import Parse, depths, parse_table
from .tokens import tokenize

PARSING = frozenset(
    "tok2vec transformer curated_transformer tagger morphologizer parser attribute_ruler "
    "lemmatizer trainable_lemmatizer".split()
)
"""The factories of spaCy that make a parse."""

# For each Doc, its own table and the mended one; `None` if it is to be taken as it is.
_MENDED: WeakKeyDictionary[Doc, tuple[Any, Any] | None] = WeakKeyDictionary()


def leave_unmended(doc: Doc) -> None:
    """Have the rules take this Doc's parse as it is."""
    _MENDED[doc] = None


def mended_table(doc: Doc, nlp: Language | None) -> Any:
    """`parse_table(doc)`, mended by the components of `nlp` unless it has been already."""
    own = parse_table(doc)
    if (known := _MENDED.get(doc, ())) is None:
        return own
    if known and np.array_equal(known[0], own):
        return known[1]
    kinds = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names} if nlp else {}
    if nlp is None or "parser" not in kinds.values():
        return own
    pipes = [pipe for name, pipe in nlp.pipeline if kinds[name] in PARSING]
    table = own.copy()
    spellings: dict[int, str] = {}
    for sentence, copy, places in _clean_copies(doc, nlp):
        for pipe in pipes:
            copy = pipe(copy)
        spellings |= _move_parse(copy, places, sentence, table)
    set_spellings(doc, spellings)
    _MENDED[doc] = own, table
    return table


def _clean_copies(doc: Doc, nlp: Language) -> Iterator[tuple[Span, Doc, list[int]]]:
    """Yield each sentence that cleaning gives other words, its copy, and where each word was."""
    source = doc.text
    text, origins = clean(source, keep_layout=True)
    if text == source:
        return
    starts, offsets = origins[:, 0].copy(), doc.to_array(IDX).astype(np.int64)
    for sentence in doc.sents:
        start, end = starts.searchsorted((sentence.start_char, sentence.end_char)).tolist()
        if text[start:end].strip() != source[sentence.start_char : sentence.end_char].strip():
            words = [word for word in tokenize(nlp, text[start:end]) if not word.is_space]
            if [w.text for w in words] != [token.text for token in sentence if not token.is_space]:
                places = offsets.searchsorted(starts[[start + w.idx for w in words]], "right") - 1
                spaces = [
                    text[at : at + 1].isspace() for at in (start + w.idx + len(w) for w in words)
                ]
                copy = Doc(nlp.vocab, [word.text for word in words], spaces)
                for word, given in zip(copy, words, strict=True):
                    word.norm_ = given.norm_
                yield sentence, copy, places.tolist()


def _move_parse(copy: Doc, places: list[int], sentence: Span, table: Any) -> dict[int, str]:
    """Write the copy's parse into the sentence's rows. Returns the tokens' clean spellings.

    A token that holds several words stands for the one highest in the tree. One that holds
    none becomes punctuation.
    """
    main: dict[int, Token] = {}
    depth = depths(Parse(copy))
    for word in sorted(copy, key=lambda word: (word.is_punct, depth[word.i])):
        main.setdefault(places[word.i], word)
    kept = {word.i for word in main.values()}
    root = next(iter(main), sentence.start)
    strings, spellings = sentence.doc.vocab.strings, {}
    for token in sentence:
        if token.i not in main:
            kind = ("SPACE", "_SP", "dep") if token.is_space else ("PUNCT", "NFP", "punct")
            labels, head = (token.text, token.text, *kind), root
            spellings[token.i] = ""
        else:
            word = main[token.i]
            above = next((a for a in word.ancestors if a.i in kept), word)
            dep = word.dep_ if above.i == word.head.i else "ROOT" if above.i == word.i else "dep"
            labels, head = (word.text, word.lemma_, word.pos_, word.tag_, dep), places[above.i]
            after = copy[word.i + 1 : word.i + 2]
            has_hyphen = after.text == "-" and places[word.i + 1] == token.i
            spellings[token.i] = word.text + after.text_with_ws if has_hyphen else word.text_with_ws
        table[token.i, :6] = (*map(strings.add, labels), (head - token.i) % 2**64)
    return spellings

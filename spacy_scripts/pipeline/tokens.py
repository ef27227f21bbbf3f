"""Tokenize in linear time, and start a sentence wherever the layout does."""

import re
from bisect import bisect_left

from spacy.attrs import IDX, IS_SPACE
from spacy.language import Language
from spacy.tokens import Doc

from ..linguistics.cleaning.layout import read_layout

# spaCy strips punctuation from a word a mark at a time, and searches the rest for each.
_UNBROKEN = re.compile(r"((?<!\S)\S{400,}+|(?:[^\w\s]|_){40,}+)( ?)")


def tokenize(nlp: Language, text: str) -> Doc:
    """`nlp.make_doc(text)`, but a long row of symbols, or a word of great length, is one token."""
    parts, at = [], 0
    for found in _UNBROKEN.finditer(text):
        parts += [nlp.make_doc(text[at : found.start()])]
        parts += [Doc(nlp.vocab, [found[1]], [bool(found[2])])]
        at = found.end()
    rest = nlp.make_doc(text[at:])
    return Doc.from_docs([*parts, rest], ensure_whitespace=False) if parts else rest


def mark_starts(doc: Doc) -> Doc:
    """Start a sentence after each blank line, headline, list item and table cell."""
    layout = read_layout(doc.text)
    offsets, is_space = doc.to_array([IDX, IS_SPACE]).reshape(-1, 2).T.tolist()
    words = [i for i, at in enumerate(offsets) if not is_space[i] and at not in layout.marks]
    word_offsets = [offsets[i] for i in words]
    for k in {bisect_left(word_offsets, at) for at in layout.breaks}:
        if 0 < k < len(words):
            doc[words[k]].is_sent_start = True
    return doc

"""Parse labelled documents from their raw text, and map their tokens to the parser's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc


@dataclass(frozen=True)
class Aligned:
    """A parsed Doc. Labelled token `i` overlaps its tokens `first[i]` to `last[i]`."""

    doc: Doc
    first: list[int]
    last: list[int]


def join_words(sentences: Iterable[Sequence[str]]) -> tuple[str, list[int]]:
    """Running text for data that has only tokens, and each token's offset in it."""
    text, offsets = "", []
    for word in (word for sentence in sentences for word in sentence):
        clitic = word.lower().replace("’", "'") in ("'s", "n't", "'ll", "'d", "'ve", "'re", "'m")
        if text and not clitic and word not in tuple(",.;:!?)]”’") and text[-1] not in "([“‘":
            text += " "
        offsets.append(len(text))
        text += word
    return text, offsets


def parse_aligned(
    nlp: Language, documents: Iterable[tuple[str, Sequence[int], Sequence[str]]]
) -> Iterator[Aligned]:
    """Run `nlp` over each `(text, offsets, words)`, with its own tokens and sentences."""
    texts = ((text, (offsets, words)) for text, offsets, words in documents)
    for doc, (offsets, words) in nlp.pipe(texts, as_tuples=True, batch_size=8):
        yield align(doc, offsets, words)


def align(doc: Doc, offsets: Sequence[int], words: Sequence[str]) -> Aligned:
    """Map labelled words, given with their offsets in `doc.text`, to the Doc's tokens."""
    starts = np.array([token.idx for token in doc])
    ends = [offset + max(len(word), 1) - 1 for offset, word in zip(offsets, words, strict=True)]
    first, last = (np.searchsorted(starts, edge, "right") - 1 for edge in (offsets, ends))
    return Aligned(doc, first.tolist(), last.tolist())

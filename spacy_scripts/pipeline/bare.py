"""A copy of a Doc without its layout, and the way back.

A line break or a bullet among the words changes a parse, and with it the events. So the
commands annotate a copy that has only words and paragraph breaks, which is the same however
the text was wrapped, and move its annotations onto the Doc of the text as it was read.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, IDX, IS_SPACE, LEMMA, MORPH, NORM, ORTH, POS, SENT_START, TAG
from spacy.tokens import Doc, Span

from ..annotations.causes import CauseRecord
from ..annotations.records import ArgumentRecord, DiscourseRecord, EventRecord, Phrase
from ..annotations.store import Layer, Stored, has_layer, write_layer
from .layout import read_layout

MOVABLE = (Layer.ENTITIES, Layer.EVENTS, Layer.EXPLICIT)
_COPIED: list[int | str] = [HEAD, DEP, TAG, POS, LEMMA, MORPH]


def words_and_starts(doc: Doc) -> tuple[list[int], set[int]]:
    """The tokens that are no white space or mark, and those that the layout makes start anew."""
    layout = read_layout(doc.text)
    offsets, is_space = doc.to_array([IDX, IS_SPACE]).reshape(-1, 2).T.tolist()
    words = [i for i, at in enumerate(offsets) if not is_space[i] and at not in layout.marks]
    word_offsets = [offsets[i] for i in words]
    after_breaks = {bisect_left(word_offsets, at) for at in layout.breaks}
    return words, {words[k] for k in after_breaks if 0 < k < len(words)}


class BareCopy:
    """The words of a tokenized Doc, with a break wherever its layout ends a sentence."""

    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        self._kept: list[int] = []  # where each token of the copy stands in the Doc
        self._words: list[str] = []
        self._spaces: list[bool] = []
        self._breaks: list[int] = []  # the copy's tokens that stand for layout
        words, starts = words_and_starts(doc)
        for i, following in zip_longest(words, words[1:]):
            token, is_last = doc[i], following is None or following in starts
            has_gap = following is not None and following > i + 1
            self._add(i, token.text, not is_last if has_gap else bool(token.whitespace_))
            if is_last and has_gap:
                # After a bare word, the parser would take a blank line for another word.
                needs_stop = token.text[-1].isalnum()
                self._breaks.append(len(self._kept))
                self._add(i + 1, "." if needs_stop else "\n\n", needs_stop)
        self._given: Any = doc.to_array([NORM, SENT_START]).reshape(-1, 2)[self._kept]
        self._given[np.isin(self._kept, list(starts)), 1] = 1
        for i in self._breaks:
            self._given[i, 0] = doc.vocab[self._words[i]].norm
        self._is_break = np.isin(np.arange(len(self._kept)), self._breaks)

    def _add(self, i: int, word: str, space: bool) -> None:
        self._kept.append(i)
        self._words.append(word)
        self._spaces.append(space)

    @property
    def text(self) -> str:
        """The copy's text."""
        return "".join(w + " " * s for w, s in zip(self._words, self._spaces, strict=True))

    def parts(self, lengths: Sequence[int]) -> Iterator[Doc]:
        """Yield the copy as Docs of about so many characters each."""
        ends = np.cumsum([len(w) + s for w, s in zip(self._words, self._spaces, strict=True)])
        edges = np.unique(np.searchsorted(ends, np.cumsum([0, *lengths]), side="right"))
        for start, end in pairwise(edges.tolist()):
            part = Doc(self._doc.vocab, self._words[start:end], self._spaces[start:end])
            self._given[start, 1] = 1
            yield part.from_array([NORM, SENT_START], self._given[start:end].copy())

    def move_back(self, bare: Doc) -> Doc:
        """The original Doc, with the annotations of the copy."""
        doc = self._doc
        self._move_parse(bare)
        if bare.has_annotation("ENT_IOB") and not doc.has_annotation("ENT_IOB"):
            doc.ents = tuple(Span(doc, *self._range(e.start, e.end), e.label) for e in bare.ents)
        for layer in MOVABLE:
            if has_layer(bare, layer):
                write_layer(doc, layer, self._move_layer(layer, Stored(bare, layer).data))
        return doc

    def _move_parse(self, bare: Doc) -> None:
        """White space hangs on the token before it, and a mark on the next sentence's root."""
        doc, kept = self._doc, self._kept
        parsed = bare.to_array(_COPIED).reshape(-1, len(_COPIED))
        table: Any = np.zeros((len(doc), len(_COPIED)), dtype=np.uint64)
        table[kept] = parsed
        heads = np.arange(len(doc))
        heads[kept] = np.take(kept, np.arange(len(bare)) + parsed[:, 0].astype(np.int64))
        roots = [kept[root] for s in bare.sents for root in [s.root.i] * len(s)]
        space, mark = (
            [doc.vocab.strings.add(label) for label in labels]
            for labels in (("dep", "_SP", "SPACE"), ("punct", "NFP", "PUNCT"))
        )
        is_set, words = parsed[:, 1:].any(axis=0), doc.to_array([ORTH, IS_SPACE]).tolist()
        breaks = {kept[i] for i in self._breaks}
        for i in breaks.union(np.setdiff1d(np.arange(len(doc)), kept).tolist()):
            word, is_space = words[i]
            if i not in breaks:
                following = min(bisect_left(kept, i), len(kept) - 1)
                heads[i] = i - 1 if is_space and i else roots[following]
            dep = table[i, 1]
            table[i, 1:] = np.array([*(space if is_space else mark), word, 0], np.uint64) * is_set
            if heads[i] == i:
                table[i, 1] = dep
        table[:, 0] = (heads - np.arange(len(doc))).astype(np.uint64)
        doc.from_array(_COPIED, table)

    def _move_layer(self, layer: Layer, data: Any) -> Any:
        if layer is Layer.ENTITIES:
            return [([self._phrase(*m) for m in mentions], main) for mentions, main in data]
        if layer is Layer.EVENTS:
            return [self._event(EventRecord(*row)) for row in data]
        relations, causes = data
        return (
            [self._relation(DiscourseRecord(*row)) for row in relations],
            [self._cause(CauseRecord(*row)) for row in causes],
        )

    def _cause(self, found: CauseRecord) -> CauseRecord:
        start, end = found.cue
        return found._replace(
            cause=self._range(*found.cause),
            effect=self._range(*found.effect),
            cue=self._range(start, end) if start < end else (self._kept[start],) * 2,
            source=found.source and self._range(*found.source),
        )

    def _event(self, event: EventRecord) -> EventRecord:
        arguments = (ArgumentRecord(*row) for row in event.arguments)
        return event._replace(
            trigger=self._kept[event.trigger],
            clause=self._kept[event.clause],
            arguments=[a._replace(phrase=self._phrase(*a.phrase)) for a in arguments],
            source=None if event.source is None else self._phrase(*event.source),
        )

    def _relation(self, relation: DiscourseRecord) -> DiscourseRecord:
        return relation._replace(
            arg1=[self._range(*part) for part in relation.arg1],
            arg2=[self._range(*part) for part in relation.arg2],
            arg1_head=self._kept[relation.arg1_head],
            arg2_head=self._kept[relation.arg2_head],
            connective=[self._kept[i] for i in relation.connective],
        )

    def _phrase(self, start: int, end: int, head: int) -> Phrase:
        return Phrase(*self._range(start, end), self._kept[head])

    def _range(self, start: int, end: int) -> tuple[int, int]:
        last = end - 2 if self._is_break[end - 1] and end - start > 1 else end - 1
        return self._kept[start], self._kept[last] + 1

"""A Doc's tokens and tree as Python lists, which rules read far faster than Tokens."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc

Result = TypeVar("Result")

_BULLET = re.compile(r"[-*•‣◦▪·–]|\d{1,2}[.)]")


def parse_table(doc: Doc) -> Any:
    """What a `Parse` is made of, with a row for each token."""
    attributes = [ORTH, LEMMA, POS, TAG, DEP, HEAD, SENT_START, SPACY]
    return doc.to_array(attributes).reshape(len(doc), len(attributes))


class Parse:
    """Parallel lists with an item for each token.

    words: the text, with accents composed and no soft hyphens.
    lower, lemmas: in lower case, with straight apostrophes.
    spaces: whether a space follows. pos, tags, deps: spaCy's labels.
    heads: the head's index, which for a root is its own.
    children: the dependents' indices in text order.
    sentences: the number of the token's sentence; `sentence_starts` has each first token.
    blocks: the number of its paragraph or list item.
    """

    def __init__(self, doc: Doc, table: Any = None) -> None:
        table = parse_table(doc) if table is None else table
        columns = table[:, :5].T.tolist()
        strings = doc.vocab.strings
        text = {key: _plain(strings[key]) for key in set().union(*columns)}
        folded = {key: value.lower().replace("’", "'") for key, value in text.items()}
        self.words: list[str] = [text[key] for key in columns[0]]
        self.lower: list[str] = [folded[key] for key in columns[0]]
        self.lemmas: list[str] = [
            folded[lemma or word] for word, lemma in zip(columns[0], columns[1], strict=True)
        ]
        self.pos: list[str] = [text[key] for key in columns[2]]
        self.tags: list[str] = [text[key] for key in columns[3]]
        self.deps: list[str] = [text[key] for key in columns[4]]
        self.spaces: list[bool] = table[:, 7].astype(bool).tolist()
        self.heads: list[int] = (table[:, 5].astype(np.int64) + np.arange(len(doc))).tolist()
        self.children: list[list[int]] = [[] for _ in self.heads]
        for i, head in enumerate(self.heads):
            if head != i:
                self.children[head].append(i)
        starts = table[:, 6] == 1
        starts[:1] = True
        self.sentences: list[int] = (np.cumsum(starts) - 1).tolist()
        self.sentence_starts: list[int] = np.flatnonzero(starts).tolist()
        self.blocks: list[int] = self._number_blocks()
        self._results: dict[Callable[..., Any], Any] = {}

    def __len__(self) -> int:
        return len(self.words)

    def child(self, i: int, *deps: str) -> int | None:
        """The first dependent of token `i` that has one of these labels."""
        labels = self.deps
        for child in self.children[i]:
            if labels[child] in deps:
                return child
        return None

    def cached(self, analyse: Callable[["Parse"], Result]) -> Result:
        """`analyse(self)`, computed once however many steps ask for it."""
        if analyse not in self._results:
            self._results[analyse] = analyse(self)
        result: Result = self._results[analyse]
        return result

    def _number_blocks(self) -> list[int]:
        words = self.words
        starts = np.zeros(len(words) + 1, dtype=np.int64)
        for i in [i for i, word in enumerate(words) if word.isspace()]:
            breaks = len((words[i] + ".").splitlines()) - 1
            if breaks > 1 or "\u2029" in words[i] or (breaks and self._is_bullet(i + 1)):
                starts[i + 1] = 1
        blocks: list[int] = np.cumsum(starts[:-1]).tolist()
        return blocks

    def _is_bullet(self, start: int) -> bool:
        for end in range(start, min(start + 2, len(self))):
            if self.spaces[end] or "".join(self.words[end + 1 : end + 2]).isspace():
                return bool(_BULLET.fullmatch("".join(self.words[start : end + 1])))
        return False


def _plain(word: str) -> str:
    return (
        word if word.isascii() else unicodedata.normalize("NFC", word.replace("\xad", "") or word)
    )


def top_down(parse: Parse) -> list[int]:
    """Every token, each after its head. Use `parse.cached`."""
    order = [i for i, head in enumerate(parse.heads) if head == i]
    for i in order:
        order += parse.children[i]
    return order


def depths(parse: Parse) -> list[int]:
    """How far each token is from its root. Use `parse.cached`."""
    found = [0] * len(parse)
    for i in parse.cached(top_down):
        for child in parse.children[i]:
            found[child] = found[i] + 1
    return found


def subtree_edges(parse: Parse) -> tuple[list[int], list[int]]:
    """The first and the last token of each token's subtree. Use `parse.cached`."""
    first, last = list(range(len(parse))), list(range(len(parse)))
    for i in reversed(parse.cached(top_down)):
        head = parse.heads[i]
        if first[i] < first[head]:
            first[head] = first[i]
        if last[i] > last[head]:
            last[head] = last[i]
    return first, last


def conjuncts(parse: Parse, first: int) -> list[int]:
    """Token `first` and the tokens that are coordinated with it further on."""
    found = [first]
    for i in found:
        found.extend(child for child in parse.children[i] if parse.deps[child] == "conj")
    return sorted(found)

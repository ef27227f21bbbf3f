"""Read CoNLL-U files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ..decoding import read_lines
from ..errors import InputError


class Word(NamedTuple):
    """A syntactic word. `head` indexes the document's words; a root heads itself.

    `enhanced` has its `(head, label)` pairs in the enhanced graph, if the file has one.
    """

    form: str
    lemma: str
    upos: str
    xpos: str
    head: int | None
    deprel: str
    misc: str
    space_after: bool
    starts_sentence: bool
    starts_paragraph: bool
    enhanced: tuple[tuple[int, str], ...] = ()


@dataclass
class Treebank:
    """One document of a CoNLL-U file."""

    id: str
    words: list[Word] = field(default_factory=list)

    def text(self) -> tuple[str, list[int]]:
        """The running text, with blank lines between paragraphs, and each word's offset."""
        pieces: list[str] = []
        offsets = []
        length, gap = 0, ""
        for word in self.words:
            if pieces and word.starts_sentence:
                gap = "\n\n" if word.starts_paragraph else " "
            offsets.append(length + len(gap))
            pieces += [gap, word.form]
            length += len(gap) + len(word.form)
            gap = " " if word.space_after else ""
        return "".join(pieces), offsets


def read_conllu(path: Path) -> Iterator[Treebank]:
    """Yield a file's documents. Multiword token lines and empty nodes are not words."""
    document = Treebank(path.name.partition(".")[0])
    sentence_start, new_paragraph = 0, False
    token_end, space_after_token = 0, True
    for number, line in enumerate(read_lines(path), start=1):
        if line.startswith("# newdoc"):
            if document.words:
                yield _checked(path, document)
            document = Treebank(line.partition("=")[2].strip() or document.id)
            sentence_start = 0
        new_paragraph |= line.startswith("# newpar")
        if line.startswith("#") or not line.strip():
            continue
        try:
            columns = line.rstrip("\n").split("\t")
            id_, form, lemma, upos, xpos, _, head, deprel, graph, misc = columns
            if "." in id_:
                continue
            space_after = "SpaceAfter=No" not in misc
            if id_.partition("-")[0] == "1":
                sentence_start = len(document.words)
            if "-" in id_:
                token_end, space_after_token = int(id_.partition("-")[2]), space_after
                continue
            position = int(id_)
            parent = None if head == "_" else sentence_start + (int(head) or position) - 1
        except ValueError:
            raise InputError(
                f"{path}, line {number}: expected the 10 tab-separated columns of CoNLL-U."
            ) from None
        if token_end:
            space_after = position == token_end and space_after_token
            token_end = 0 if position == token_end else token_end
        starts = (position == 1, new_paragraph)
        edges = _read_edges(graph, sentence_start)
        document.words.append(
            Word(form, lemma, upos, xpos, parent, deprel, misc, space_after, *starts, edges)
        )
        new_paragraph = False
    if document.words:
        yield _checked(path, document)


def _checked(path: Path, document: Treebank) -> Treebank:
    """The document, if each word's heads are words of its own sentence."""
    sentences = list(accumulate(word.starts_sentence for word in document.words))
    for word, sentence in zip(document.words, sentences, strict=True):
        for head in (word.head, *(head for head, _ in word.enhanced)):
            if head is not None and (head < 0 or sentences[head : head + 1] != [sentence]):
                raise InputError(
                    f"{path}: in sentence {sentence:d} of {document.id}, "
                    f"the head of {word.form!r} is not a word of that sentence."
                )
    return document


def _read_edges(column: str, sentence_start: int) -> tuple[tuple[int, str], ...]:
    """The edges of the DEPS column, without those from the root or an empty node."""
    edges = (edge.partition(":") for edge in column.split("|"))
    return tuple(
        (sentence_start + int(head) - 1, label)
        for head, _, label in edges
        if head.isdecimal() and head != "0"
    )

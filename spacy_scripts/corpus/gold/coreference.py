"""Labelled coreference, mapped onto the tokens of a pipeline's own parse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import InputError
from ...formats.conll_coref import CorefDocument, read_conll_coref
from ...formats.conllu import read_conllu
from ...linguistics.coreference.sources import Key, span_key
from .aligned import Aligned, join_words, parse_aligned
from .files import CONLL, find_gold, find_litbank


@dataclass(frozen=True)
class Labelled:
    """A parsed Doc and its true chains.

    With `partial`, only some kinds of entity are marked, but singletons among them too.
    A mention that the parse gives the same key as a shorter one has a negative head.
    `weight` is how much each mention counts in training.
    """

    doc: Doc
    chains: list[list[Key]]
    partial: bool
    weight: float = 1.0


def read_documents(
    nlp: Language, conll: Iterable[Path], litbank: Path | None, split: str
) -> list[Labelled]:
    """Run `nlp` on one split of LitBank, and on CoNLL-2012 files or folders of them."""
    files, stories = find_gold(conll, CONLL), find_litbank(litbank, CONLL, split) if litbank else []
    return [*read_labelled(nlp, stories, partial=True), *read_labelled(nlp, files, partial=False)]


def read_labelled(nlp: Language, files: Sequence[Path], *, partial: bool) -> Iterator[Labelled]:
    """Run `nlp` on the documents in CoNLL-2012 files."""
    documents = []
    for file in files:
        found = [(document, running_text(file, document)) for document in read_conll_coref(file)]
        if not found:
            raise InputError(f"{file}: this file has no documents.")
        documents += found
    parsed = parse_aligned(nlp, (text for _, text in documents))
    for (document, _), aligned in zip(documents, parsed, strict=True):
        yield Labelled(aligned.doc, gold_chains(document, aligned), partial)


def running_text(file: Path, document: CorefDocument) -> tuple[str, list[int], list[str]]:
    """Text, offsets and words. OntoGUM's spacing and paragraphs are in the `dep` folder."""
    treebank = file.resolve().parent.parent.parent / "dep" / f"{document.id}.conllu"
    for original in read_conllu(treebank) if treebank.is_file() else ():
        if len(original.words) == len(document.words):
            return *original.text(), [word.form for word in original.words]
    return *join_words([document.words]), document.words


def gold_chains(document: CorefDocument, aligned: Aligned) -> list[list[Key]]:
    """Each mention as its key in the parse."""
    spans = [(*span, n) for n, chain in enumerate(document.chains) for span in chain]
    chains: list[list[Key]] = [[] for _ in document.chains]
    taken: set[Key] = set()
    for start, end, n in sorted(spans, key=lambda span: span[1] - span[0]):
        key = span_key(aligned.doc[aligned.first[start] : aligned.last[end - 1] + 1])
        if key in taken:
            key = (-len(taken), False)
        taken.add(key)
        chains[n].append(key)
    return chains

"""The examples of the cause tagger."""

import random
from collections.abc import Iterator
from pathlib import Path

from ..corpus.gold.answers import split_of
from ..corpus.gold.causes import SETS, read_causes, read_marked
from ..corpus.gold.discourse import explicit_relations
from ..formats.relation_files import read_relations
from ..linguistics.parse import Parse
from ..models.choices import Choices
from .cache import cached_docs
from .cause_decisions import cause_decisions, connective_cue_decisions
from .choices import as_choices
from .examples import head_reader


@head_reader("spacy_scripts.Causes.v1", head="causes")
def cause_examples(
    answers: str, marked: str, treebank: str, split: str, host: str, cache: str | None
) -> Iterator[Choices]:
    """The labelled sets in `answers`, the `marked` lines, and a treebank's causal connectives."""
    lines = [line for file in sorted(Path(marked).glob("*.txt")) for line in read_marked(file)]
    texts = [line for line in lines if split_of(line.text) == split]
    texts += (text for name in SETS for text in read_causes(Path(answers), name, split))
    for doc, text in zip(cached_docs([t.text for t in texts], host, cache), texts, strict=True):
        yield from as_choices(doc, cause_decisions(doc, Parse(doc), text), cache)
    documents = read_relations([Path(treebank)])
    docs = cached_docs([document.text for document in documents], host, cache)
    rng = random.Random(0)
    for doc, document in zip(docs, documents, strict=True):
        decisions = connective_cue_decisions(Parse(doc), explicit_relations(doc, document), rng)
        yield from as_choices(doc, decisions, cache)

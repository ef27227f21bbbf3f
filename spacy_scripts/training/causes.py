"""The examples of the cause tagger."""

import random
from collections.abc import Iterator
from pathlib import Path

from ..corpus.gold.causes import SETS, read_causes, read_marked
from ..corpus.gold.discourse import explicit_relations
from ..data import DATA
from ..formats.relation_files import read_relations
from ..linguistics.parse import Parse
from ..models.choices import Choices
from .cache import cached_docs
from .cause_decisions import cause_decisions, connective_cue_decisions
from .choices import as_choices
from .examples import head_reader

_MARKED = DATA / "causes" / "examples.txt"
_HELD_OUT = 6
"""One in so many of our own examples is for dev."""
_REPEATS = 3
"""Our own examples are few, and the only ones that label just what we mean by a cause."""


@head_reader("spacy_scripts.Causes.v1", head="causes")
def cause_examples(
    answers: str, treebank: str, split: str, host: str, cache: str | None
) -> Iterator[Choices]:
    """The labelled sets in `answers`, our own examples, and a treebank's causal connectives."""
    own = [
        t for n, t in enumerate(read_marked(_MARKED)) if (n % _HELD_OUT == 0) == (split == "dev")
    ]
    sets = [(read_causes(Path(answers), name, split), 1) for name in SETS]
    for texts, repeats in (*sets, (own, _REPEATS)):
        for doc, text in zip(cached_docs([t.text for t in texts], host, cache), texts, strict=True):
            yield from as_choices(doc, cause_decisions(doc, Parse(doc), text), cache) * repeats
    documents = read_relations([Path(treebank)])
    docs = cached_docs([document.text for document in documents], host, cache)
    rng = random.Random(0)
    for doc, document in zip(docs, documents, strict=True):
        decisions = connective_cue_decisions(Parse(doc), explicit_relations(doc, document), rng)
        yield from as_choices(doc, decisions, cache)

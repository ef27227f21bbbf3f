"""The mention ranker's examples."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ...corpus.gold.coreference import Labelled, read_documents
from ...errors import InputError
from ...linguistics.coreference.features import describe_pairs, list_pairs
from ...linguistics.coreference.lexicon import Lexicon
from ...linguistics.coreference.mentions import Mention, add_proposals, find_mentions
from ...linguistics.coreference.problem import pose_problem
from ...linguistics.coreference.sources import mention_key
from ...linguistics.parse import Parse
from ...models.coreference.ranker import LabelledPairs, RankerExample
from ...pipeline.entity_chains import bundled_lexicon
from ...pipeline.host import load_host
from ...pipeline.layers import read_parse
from ..examples import as_paths, head_reader
from .examples import read_examples
from .lexicon import build_lexicon, load_vectors

_UNMARKED = -1


def read_coreference(
    conll: str | Sequence[str | Path] = (),
    litbank: str | Path | None = None,
    split: str = "train",
    host: str = "en_core_web_sm",
    word_vectors: str | None = None,
    add_bundled: bool = False,
) -> list[RankerExample]:
    """The documents of CoNLL-2012 files or folders, and of one split of LitBank.

    word_vectors: a pipeline to build a lexicon from, in place of the bundled one.
    add_bundled: add the short labelled texts that come with the package.
    """
    vocab = load_vectors(word_vectors) if word_vectors else None
    nlp = load_host(host, exclude=["ner"])
    documents = read_documents(nlp, as_paths(conll), Path(litbank) if litbank else None, split)
    lexicon = bundled_lexicon() if vocab is None else build_lexicon(vocab, documents)
    documents += read_examples(nlp) if add_bundled else ()
    examples = [
        RankerExample(cache(partial(label_pairs, document)), lexicon, document.weight)
        for document in documents
        if pose_problem(*_mentions(document), lexicon).choices
    ]
    if not examples:
        raise InputError("The documents have no mentions that could be linked.")
    return examples


coreference_corpus = head_reader("spacy_scripts.Coreference.v1", head="resolver")(read_coreference)


def _mentions(document: Labelled) -> tuple[Parse, list[Mention]]:
    parse = read_parse(document.doc, "entity_chains")
    return parse, find_mentions(parse)


def label_pairs(
    document: Labelled, lexicon: Lexicon, vectors: Tensor | None = None
) -> LabelledPairs:
    """An unmarked mention may be new or refer to any other unmarked one: nobody has said."""
    parse, mentions = _mentions(document)
    if vectors is not None:
        mentions = add_proposals(parse, mentions)
    _, _, table, choices = pose_problem(parse, mentions, lexicon, vectors)
    entity_of = {key: n for n, chain in enumerate(document.chains) for key in chain}
    entities = np.array(
        [
            entity_of.get(mention_key(m), _UNMARKED if document.partial else len(entity_of) + i)
            for i, m in enumerate(mentions)
        ]
    )
    pairs = list_pairs(choices)
    right = entities[pairs.mentions] == entities[pairs.candidates]
    unmarked = entities[pairs.mentions[pairs.starts]] == _UNMARKED
    may_be_new = unmarked | ~np.logical_or.reduceat(right, pairs.starts)
    arrays = describe_pairs(table, pairs), right, may_be_new, np.ones_like(right)
    return LabelledPairs(table, pairs, *map(torch.from_numpy, arrays))

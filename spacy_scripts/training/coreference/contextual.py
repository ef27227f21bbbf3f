"""The contextual ranker's examples: labelled documents and pronouns, with the encoder's vectors."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ...corpus.gold.coreference import Labelled, read_documents
from ...corpus.gold.pronouns import LabelledPronoun, read_pronouns
from ...linguistics.coreference.features import MentionTable, Pairs, describe_pairs, list_pairs
from ...linguistics.coreference.lexicon import Lexicon
from ...linguistics.coreference.mentions import add_proposals, find_mentions
from ...linguistics.coreference.problem import pose_problem
from ...linguistics.parse import Parse
from ...models.coreference.ranker import LabelledPairs, RankerExample
from ...pipeline.assemble import load_on_device
from ...pipeline.entity_chains import bundled_lexicon
from ..cache import cached_vectors
from ..examples import as_paths, head_reader
from .examples import read_examples
from .ranker import label_pairs

_JOINED = 48
"""Short texts in one example."""


@head_reader("spacy_scripts.ContextualCoreference.v1", head="resolver")
def read_contextual(
    conll: str | Sequence[str] = (),
    litbank: str | None = None,
    answers: str | None = None,
    pronouns: Sequence[str] = (),
    split: str = "train",
    host: str = "en_core_web_sm",
    add_bundled: bool = False,
    cache: str | None = None,
) -> Iterator[RankerExample]:
    """CoNLL-2012 files, and one split of LitBank and of the `pronouns` sets in `answers`.

    add_bundled: add the short labelled texts that come with the package.
    """
    nlp = load_on_device(host, -1, exclude=["ner"])
    return contextual_examples(
        read_documents(nlp, as_paths(conll), Path(litbank) if litbank else None, split),
        list(read_examples(nlp)) if add_bundled else [],
        chain.from_iterable(read_pronouns(nlp, Path(answers or ""), n, split) for n in pronouns),
        cache,
    )


def contextual_examples(
    documents: Iterable[Labelled],
    short_texts: Sequence[Labelled],
    pronouns: Iterable[LabelledPronoun],
    cache: str | None,
) -> Iterator[RankerExample]:
    """An example for each document, and for each few dozen of the short texts and pronouns."""
    lexicon = bundled_lexicon()

    def label(document: Labelled) -> LabelledPairs:
        return label_pairs(document, lexicon, cached_vectors(document.doc, cache))

    def examples(parts: Sequence[LabelledPairs], size: int, weight: float) -> list[RankerExample]:
        joined = (_join(parts[at : at + size]) for at in range(0, len(parts), size))
        return [RankerExample(lambda _, one=one: one, lexicon, weight) for one in joined]  # type: ignore[misc]

    for document in documents:
        yield from examples([label(document)], 1, document.weight)
    if short_texts:
        yield from examples(list(map(label, short_texts)), _JOINED, short_texts[0].weight)
    found = (_label_pronoun(one, lexicon, cached_vectors(one.doc, cache)) for one in pronouns)
    yield from examples(list(filter(None, found)), _JOINED, 2.0)


def _label_pronoun(
    labelled: LabelledPronoun, lexicon: Lexicon, vectors: Tensor
) -> LabelledPairs | None:
    """The pronoun's choice, among the candidates that are known to be right or wrong."""
    parse = Parse(labelled.doc)
    mentions = add_proposals(parse, find_mentions(parse))
    _, _, table, choices = pose_problem(parse, mentions, lexicon, vectors)
    if not (choices := [c for c in choices if mentions[c[0]].head == labelled.pronoun][:1]):
        return None
    pairs = list_pairs(choices)
    heads = [-1 if mentions[j].kind == "coordination" else mentions[j].head for j in choices[0][1]]
    right, wrong = np.isin(heads, labelled.right), np.isin(heads, labelled.wrong)
    arrays = describe_pairs(table, pairs), right, ~right.any(keepdims=True), right | wrong
    return LabelledPairs(table, pairs, *map(torch.from_numpy, arrays))


def _join(parts: Sequence[LabelledPairs]) -> LabelledPairs:
    tables, pairs, features, *masks = zip(*parts, strict=True)
    labels, *columns, context = zip(*tables, strict=True)
    keys, values, feminine = map(np.concatenate, columns)
    table = MentionTable(list(chain(*labels)), keys, values, feminine, torch.cat(context))
    offsets = np.cumsum([0, *map(len, labels)])
    mentions, candidates = (
        np.concatenate([one[side] + offset for one, offset in zip(pairs, offsets, strict=False)])
        for side in (0, 1)
    )
    sizes = np.concatenate([one.sizes for one in pairs])
    joined = Pairs(mentions, candidates, sizes.cumsum() - sizes, sizes)
    return LabelledPairs(table, joined, torch.cat(features).half(), *map(torch.cat, masks))

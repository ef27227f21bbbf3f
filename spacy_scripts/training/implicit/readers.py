"""Labelled and unlabelled text, read into the pairs that a classifier learns from."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab
from tqdm import tqdm

from ...corpus.parse import read_parsed
from ...corpus.shards import read_manifest
from ...formats.relation_files import read_relations
from ...formats.relations import LabelledText
from ...linguistics.discourse.clauses import Clauses
from ...linguistics.discourse.senses import find_sense
from ...linguistics.implicit.labelled import Label, LabelledDoc, LabelledPair, attach_labels
from ...linguistics.implicit.mining import mine_pairs
from ...linguistics.implicit.pairs import Pair, Reading
from ...linguistics.implicit.proposals import propose_pairs
from ...pipeline.discourse_annotator import DiscourseAnnotator
from ...pipeline.host import load_host
from ...pipeline.implicit_relation_classifier import NAME, READS
from ...pipeline.layers import LayerPipe, fill_layers, read_parse
from ..cache import cached_vectors

IMPLICIT = ("Implicit",)

_PER_CONNECTIVE = 6000
"""Without a limit, "and" and "but" would be half of the mined pairs."""

_SHORT = 24


def implicit_labels(document: LabelledText, types: Collection[str] = IMPLICIT) -> list[Label]:
    """A document's relations of these types. One without a sense, as EntRel, has its type."""
    return [
        (r.arg1, r.arg2, [_spelled(sense) for sense in r.senses or [r.type]], r.inserted.lower())
        for r in document.relations
        if r.type in types and ("NoRel" in types or "NoRel" not in r.senses)
    ]


def hold_out(documents: Sequence[LabelledText]) -> tuple[list[LabelledText], list[LabelledText]]:
    """The documents to train on, and every tenth to choose on."""
    return [d for i, d in enumerate(documents) if i % 10 != 9], list(documents[9::10])


def read_labelled(
    nlp: Language,
    documents: Sequence[LabelledText],
    types: Collection[str] = IMPLICIT,
    preset: str = "fast",
    cache: str | None = None,
) -> list[LabelledDoc]:
    """Annotate the documents from their raw text, and lay their relations over the result.

    `preset` fills the layers below. `cache` is a folder that keeps the encoder's vectors.
    """
    docs = nlp.pipe((document.text for document in documents), batch_size=8)
    progress = tqdm(documents, desc="annotate", unit="doc")
    return [
        LabelledDoc(_reading(doc, READS, preset, cache), implicit_labels(document, types))
        for doc, document in zip(docs, progress, strict=True)
    ]


@registry.readers("spacy_scripts.Relations.v1")
def relation_corpus(
    path: Path | None, host: str = "en_core_web_sm", types: Sequence[str] = IMPLICIT
) -> Callable[[Language], Iterator[Example]]:
    """Examples from files of labelled relations, which `host` parses once."""
    references: list[Doc] = []

    def read(nlp: Language) -> Iterator[Example]:
        if not references:
            documents = read_relations([Path(path or "")], types)
            docs = load_host(host, exclude=["ner"]).pipe(d.text for d in documents)
            for doc, document in zip(docs, documents, strict=True):
                parsed = Doc(nlp.vocab).from_bytes(doc.to_bytes(exclude=["tensor"]))
                references.append(attach_labels(parsed, implicit_labels(document, types)))
        for reference in references:
            predicted = reference.copy()
            predicted.user_data = {}
            yield Example(predicted, reference)

    return read


def mine_corpus(parsed: Path, words: int) -> list[LabelledPair]:
    """Explicit relations without their connectives, from the output of `parse`."""
    counts: Counter[str] = Counter()
    mined = []
    with tqdm(total=words, desc="mine", unit="word", unit_scale=True) as progress:
        for doc in chain.from_iterable(_shards(parsed)):
            for example in mine_pairs(_reading(doc, [DiscourseAnnotator])):
                counts[example.connective] += 1
                if counts[example.connective] <= _PER_CONNECTIVE:
                    mined.append(example)
            progress.update(len(doc))
            if (words := words - len(doc)) <= 0:
                break
    return mined


def like_labelled(
    mined: Sequence[LabelledPair], labelled: Sequence[LabelledPair]
) -> list[LabelledPair]:
    """The mined pairs, with no sense much commoner than it is among the labelled ones.

    Some connectives, such as "if", are never left out, so their pairs teach nothing useful.
    """
    counts = Counter(example.senses[0] for example in labelled)
    room = Counter({sense: count * len(mined) / len(labelled) for sense, count in counts.items()})
    kept = []
    for example in random.Random(0).sample(mined, len(mined)):
        room[example.senses[0]] -= 1
        if room[example.senses[0]] >= 0:
            kept.append(example)
    return kept


def unlabelled_pairs(
    parsed: Path, count: int, related: Callable[[Sequence[Pair]], list[float]]
) -> list[Pair]:
    """Proposed pairs for a teacher to label, in equal numbers from each shard of `parse`.

    A pair is drawn with its chance of being related, times what it is worth.
    """
    draws, shards = random.Random(0), _shards(parsed)
    pairs: list[Pair] = []
    for i, docs in enumerate(tqdm(shards, desc="propose", unit="shard"), start=1):
        wanted = count * i // len(shards)
        while len(pairs) < wanted and (doc := next(docs, None)) is not None:
            proposed = propose_pairs(_reading(doc, READS))
            for pair, chance in zip(proposed, related(proposed), strict=True):
                if draws.random() < chance * _worth(pair):
                    pairs.append(pair)
        del pairs[wanted:]
    return pairs


def spare_pairs(docs: Iterable[LabelledDoc]) -> list[Pair]:
    """The adjacent sentences that have no label: unlabelled pairs of just the right genres."""
    found = (zip(doc.proposed, doc.related, strict=True) for doc in docs)
    return [
        p for p, related in chain.from_iterable(found) if not related and p.boundary != "clause"
    ]


def _worth(pair: Pair) -> float:
    """Long pairs cost the teacher more, and those with one tense are common enough already."""
    tenses = {pair.parse.cached(Clauses).shape(argument.head).tense for argument in pair.arguments}
    return min(1, _SHORT / (len(pair.arg1.tokens) + len(pair.arg2.tokens))) * len(tenses) / 2


def _shards(parsed: Path) -> list[Iterator[Doc]]:
    """Each shard's Docs. The shards' names are hashes, so their order is a fixed, random one."""
    vocab = Vocab()
    return [
        read_parsed(parsed / name, vocab)
        for name in sorted(read_manifest(parsed, "parse")["shards"])
    ]


def _reading(
    doc: Doc, layers: Iterable[type[LayerPipe]], preset: str = "fast", cache: str | None = None
) -> Reading:
    parse = read_parse(doc, NAME)
    fill_layers(doc, layers, NAME, parse, preset=preset)
    reading = Reading(doc, parse, partial(cached_vectors, folder=cache))
    if preset != "fast":
        _ = reading.vectors  # while the layers' pass over this Doc is still at hand
    return reading


def _spelled(sense: str) -> str:
    """A PDTB 3 sense as we spell it; any other label as it is."""
    return (find_sense(sense) if "." in sense else None) or sense

"""Learn from word vectors which nouns and names are people, and of which gender."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from spacy.vocab import Vocab

from ...corpus.gold.coreference import Labelled
from ...errors import PipelineError
from ...linguistics.coreference.features import Floats
from ...linguistics.coreference.lexicon import Lexicon
from ...linguistics.coreference.mentions import find_mentions
from ...linguistics.coreference.sources import mention_key
from ...linguistics.coreference.words import GENDERS
from ...linguistics.parse import Parse
from ...pipeline.host import load_host
from .seeds import SEEDS

_NOUNS, _NAMES = 22_000, 42_000
_NOUN_VECTORS, _NAME_VECTORS = 11_000, 5_000
_WIDTH = 24
_PENALTY = 0.1

Evidence = dict[str, list[bool]]


def load_vectors(model: str) -> Vocab:
    """The vocabulary of a pipeline that has word vectors."""
    vocab = load_host(model, exclude=["parser", "tagger", "ner"]).vocab
    if vocab.vectors.mode != "default" or vocab.vectors.shape[1] < _WIDTH:
        raise PipelineError(f"'{model}' has no table of word vectors. Use en_core_web_lg.")
    return vocab


def build_lexicon(vocab: Vocab, documents: Iterable[Labelled]) -> Lexicon:
    """Spread what the pronouns of labelled chains show to all the common words of `vocab`."""
    rows = _common_words(vocab)
    nouns = [word for word in rows if word.islower()][:_NOUNS]
    names = [word for word in rows if not word.islower()][:_NAMES]
    embedded = nouns[:_NOUN_VECTORS] + names[:_NAME_VECTORS]
    words = embedded + nouns[_NOUN_VECTORS:] + names[_NAME_VECTORS:]
    vectors = _unit(np.asarray(vocab.vectors.data)[[rows[word] for word in words]])

    traits = np.zeros((len(words), 2), dtype=np.float32)
    is_noun = np.array([word.islower() for word in words])
    for column, evidence in enumerate(_gather_evidence(documents)):
        for group in (np.flatnonzero(is_noun), np.flatnonzero(~is_noun)):
            shares = {i: fmean(evidence[words[i]]) for i in group.tolist() if words[i] in evidence}
            traits[group, column] = 2 * _regress(vectors, shares)[group] - 1
    _trust_seeds(words, traits)

    centred = vectors[: len(embedded)] - vectors[: len(embedded)].mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced = _unit(centred @ axes[:, -_WIDTH:])
    unknown = ((1, 0), (0, 0))
    return Lexicon(["", *words], np.pad(traits, unknown), np.pad(reduced, unknown))


def _trust_seeds(words: list[str], traits: Floats) -> None:
    """Vectors that ignore case cannot tell "Bill" from "bill"."""
    seeds = {word: pronoun for pronoun, listed in SEEDS.items() for word in listed.split()}
    for row, word in zip(traits, words, strict=True):
        if pronoun := seeds.get(word):
            row[0] = -1 if pronoun == "it" else 1
            row[1] = {"he": -1, "she": 1}.get(pronoun, row[1] / 2)


def _common_words(vocab: Vocab) -> dict[str, int]:
    """Each word's row, without the obvious inflections. spaCy lists the commonest first."""
    rows: dict[str, int] = {}
    for key, row in vocab.vectors.key2row.items():
        word = vocab.strings[key]
        if not (word.isalpha() and (word.islower() or word.istitle() or word.isupper())):
            continue
        if not word.islower():
            rows.setdefault(word.capitalize(), row)
        elif (
            not (len(word) > 6 and word.endswith(("ed", "ly")))
            and word.removesuffix("s") not in rows
        ):
            rows.setdefault(word, row)
    return rows


def _gather_evidence(documents: Iterable[Labelled]) -> tuple[Evidence, Evidence]:
    """For each word, the times that it was or was not a person, and feminine."""
    person: Evidence = defaultdict(list)
    feminine: Evidence = defaultdict(list)

    def note(word: str, pronoun: str) -> None:
        person[word].append(pronoun != "it")
        if pronoun in ("he", "she"):
            feminine[word].append(pronoun == "she")

    for pronoun, words in SEEDS.items():
        for word in words.split():
            note(word, pronoun)
    for word, pronoun in GENDERS.items():
        note(word, pronoun)
    for document in documents:
        mentions = {mention_key(m): m for m in find_mentions(Parse(document.doc))}
        for keys in document.chains:
            chain = [mentions.pop(key) for key in keys if key in mentions]
            genders = {mention.gender for mention in chain} - {""}
            if len(genders) != 1:
                continue
            pronoun = genders.pop()
            for word in {m.word for m in chain if m.kind == "noun" and not m.plural}:
                note(word, pronoun)
            for name in {m.name for m in chain if m.name}:
                note(name[-1].capitalize(), "it" if pronoun == "it" else "someone")
                if len(name) > 1 and pronoun != "it":
                    note(name[0].capitalize(), pronoun)
        if document.partial:
            for word in {m.word for m in mentions.values() if m.kind == "noun"}:
                note(word, "it")
    return person, feminine


def _regress(vectors: Floats, shares: Mapping[int, float]) -> NDArray[np.float64]:
    """Every word's probability, by logistic regression on the words that have a share."""
    from scipy.special import expit

    inputs = np.pad(vectors[list(shares)], ((0, 0), (0, 1)), constant_values=1).astype(np.float64)
    targets = np.array(list(shares.values()))
    weights = np.zeros(inputs.shape[1])
    for _ in range(8):  # Newton's method
        guess = expit(inputs @ weights)
        curvature = (inputs.T * (guess * (1 - guess))) @ inputs + _PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, inputs.T @ (guess - targets) + _PENALTY * weights)
    probabilities: NDArray[np.float64] = expit(
        vectors @ weights[:-1].astype(np.float32) + weights[-1]
    )
    return probabilities


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return unit

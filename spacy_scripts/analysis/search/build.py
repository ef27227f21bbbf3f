"""Embed the distinct words and predicates of a corpus. The slow part of a first search."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import torch

from ...linguistics.events.inflection import base_form, is_past
from ...linguistics.thesaurus import read_thesaurus
from ...models.network import ScriptNetwork
from ...models.vocabulary import headword
from .lexicon import PARTICLES, Floats, Ints, Lexicon, base_candidates
from .query import DENIALS, FUNCTION_WORDS, WORD

_ACTION_ENDINGS = ("ion", "ment", "al", "ance", "ence", "ure", "age", "ery")
_ACTION_NOUNS = {"death": "die", "loss": "lose", "sale": "sell", "theft": "steal"}
_RELATED = 0.45
_ALTERED = 3  # letters, as from "detain" to "detention"
_UNSURE = 0.3  # keeps a word that was seen once or twice from being all capitals
_BATCH = 4096
_MAX_WORDS = 30


class LexiconBuilder:
    """Numbers a model's words and predicates, and then those of a corpus."""

    def __init__(self, network: ScriptNetwork) -> None:
        assert network.encoder.words is not None
        self._network = network
        self._vectors = _unit(network.encoder.words.weight.detach().numpy()[1:])
        self._words = {word: i for i, word in enumerate(network.vocabulary.words)}
        self._predicates: dict[str, int] = {}
        self.predicates(network.vocabulary.predicates)
        self._n_known = len(self._predicates)
        self._capitals = array("i")

    def predicates(self, predicates: Iterable[str]) -> tuple[Ints, np.ndarray]:
        """Each predicate's id, and whether it denies its last verb, as `refuse_pay` does."""
        ids, negated = [], []
        for predicate in predicates:
            words = predicate.split("_")
            denials = 0
            while (
                words[0] in DENIALS
                and words[1:]
                and words[1] not in FUNCTION_WORDS - {"be", "do", "have"}
            ):
                words, denials = words[1:], denials + 1
            ids.append(self._predicates.setdefault("_".join(words), len(self._predicates)))
            negated.append(denials % 2 == 1)
        return np.array(ids, dtype=np.int32), np.array(negated, dtype=bool)

    def phrases(self, phrases: Iterable[str]) -> tuple[Ints, Ints, Ints]:
        """The `heads`, `starts` and `tokens` of an `EventIndex`."""
        heads, starts, tokens = array("i"), array("i", [0]), array("i")
        for phrase in phrases:
            heads.append(self._word(headword(phrase.lower())))
            for word in WORD.findall(phrase)[:_MAX_WORDS]:
                if (lower := word.lower()) not in FUNCTION_WORDS:
                    tokens.append(self._word(lower))
                    if lower != word:
                        self._capitals.append(tokens[-1])
            if len(tokens) == starts[-1]:
                tokens.append(heads[-1])
            starts.append(len(tokens))
        return np.array(heads), np.array(starts), np.array(tokens)

    def words(self, words: Iterable[str]) -> Ints:
        """Each word's id."""
        return np.array([self._word(word) for word in words], dtype=np.int32)

    def lexicon(self, actions: Ints, nouns: Ints, forms: Mapping[str, str]) -> Lexicon:
        """Finish, given the corpus's uses of predicates and of words, and its verbs' lemmas."""
        parts = [predicate.split("_") for predicate in self._predicates]
        verbs = np.array([[self._word(p[0]), self._word(_last_verb(p))] for p in parts], np.int32)
        is_verb = {p[0] for p in parts}
        for form in forms:
            self._word(form)
        words = list(self._words)
        lemmas = np.array([self._words[self._lemma(w, is_verb, forms)] for w in words], np.int32)
        # Each verb counts once more, so that those of the model alone are verbs too.
        as_verb = np.bincount(verbs[actions, 0], minlength=len(words))
        as_verb[np.unique(verbs[:, 0])] += 1
        as_noun = np.bincount(lemmas[nouns], minlength=len(words)) + 1
        capitals = np.bincount(lemmas[np.array(self._capitals)], minlength=len(words)) + 1
        particles = [next((PARTICLES.index(w) for w in p[1:] if w in PARTICLES), -1) for p in parts]
        known = self._predicates
        pairs = [[known[a], known[b]] for a, b in _synonyms() if a in known and b in known]
        return Lexicon(
            words=words,
            word_vectors=self._vectors,
            vector_rows=self._vector_rows(lemmas),
            lemmas=lemmas,
            roots=self._roots(words, {p[0] for p in parts[: self._n_known]})[lemmas],
            verb_shares=(as_verb / (as_verb + as_noun)).astype(np.float32),
            capital_shares=(capitals / (as_noun + _UNSURE)).astype(np.float32),
            predicates=list(self._predicates),
            predicate_vectors=self._embed(list(self._predicates)),
            verbs=verbs,
            particles=np.array(particles, dtype=np.int32),
            synonyms=np.array([*pairs, *(pair[::-1] for pair in pairs)], dtype=np.int32),
        )

    def _word(self, word: str) -> int:
        return self._words.setdefault(word, len(self._words))

    def _lemma(self, word: str, verbs: set[str], forms: Mapping[str, str]) -> str:
        if forms.get(word) in verbs:
            return forms[word]
        if (is_past(word) or word.endswith("ing")) and base_form(word) in verbs:
            return base_form(word)
        singulars = base_candidates(word) if word.endswith("s") else []
        if word.endswith("men"):
            singulars = [word[:-2] + "an"]
        return next(
            (s for s in singulars if s in self._words and self._cosine(s, word) > _RELATED), word
        )

    def _vector_rows(self, lemmas: Ints) -> Ints:
        """The model knows "demonstrators" but not "demonstrator", so they share a vector."""
        own = np.arange(len(self._vectors), dtype=np.int32)
        by_lemma = np.full(len(lemmas), -1, dtype=np.int32)
        by_lemma[lemmas[own[::-1]]] = own[::-1]
        return np.concatenate([own, by_lemma[lemmas[len(own) :]]])

    def _roots(self, words: Sequence[str], verbs: set[str]) -> Ints:
        """A noun of action leads to the verb that is like it in spelling and in meaning."""
        by_start = defaultdict(list)
        for verb in sorted(verbs):
            if not verb.endswith(("ion", "ment", "al")):  # "national" is a predicate too
                by_start[verb[:3]].append(verb)
        roots = np.arange(len(words), dtype=np.int32)
        for i, word in enumerate(words[: len(self._vectors)]):
            if word in _ACTION_NOUNS:
                roots[i] = self._words.get(_ACTION_NOUNS[word], i)
            elif word.endswith(_ACTION_ENDINGS):
                related = [
                    (_shared(verb, word), cosine, verb)
                    for verb in by_start[word[:3]]
                    if len(word) > len(verb) and word.startswith(verb[:-_ALTERED])
                    if (cosine := self._cosine(verb, word)) > _RELATED
                ]
                if related:
                    roots[i] = self._words[max(related)[2]]
        return roots

    def _cosine(self, first: str, second: str) -> float:
        """1 if a word has no vector, so that its spelling decides."""
        i, j = self._words[first], self._words[second]
        return float(self._vectors[i] @ self._vectors[j]) if max(i, j) < len(self._vectors) else 1

    @torch.no_grad()
    def _embed(self, predicates: Sequence[str]) -> Floats:
        batches = (predicates[i : i + _BATCH] for i in range(0, len(predicates), _BATCH))
        found = [self._network([(p, None, None) for p in batch]).numpy() for batch in batches]
        vectors = np.concatenate(found)
        return _unit(vectors - vectors[: self._n_known].mean(axis=0))


def _synonyms() -> Iterator[tuple[str, str]]:
    return ((verb, other) for verb, synonyms, _ in read_thesaurus() for other in synonyms)


def _shared(first: str, second: str) -> int:
    """How many letters two words begin with in common."""
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _last_verb(words: Sequence[str]) -> str:
    content = [word for word in words[1:] if word not in FUNCTION_WORDS and word not in PARTICLES]
    return content[-1] if content else words[0]


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-8)

"""How near words and predicates are to each other. Needs neither spaCy nor PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...linguistics.incidents.words import kind_of

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

PARTICLES = tuple("up down out off away back".split())
"""The words that make another verb of a verb, as in "step down"."""

_SUFFIXES = [
    ("ies", "y"),
    ("s", ""),
    ("es", ""),
    ("ed", "e"),
    ("ed", ""),
    ("ing", ""),
    ("ing", "e"),
]

# The cosines of unrelated words and of synonyms, by word vector and by event vector.
_WORD_RANGE = 0.32, 0.73
_EVENT_RANGE = 0.55, 0.93
_THESAURUS_RANGE = 0.0, 0.7
_SYNONYM = 0.9
_EVENT_SHARE = 0.6
_PHRASAL = 0.7
_LATER_VERB = 0.85  # "resign" in `threaten_resign`
_OTHER_PARTICLE = 0.45  # "step down" and `step_into`
_EXTRA_PARTICLE = 0.75  # "take" and `take_off`


@dataclass
class Lexicon:
    """The W words and P predicates of a model and a corpus.

    word_vectors (K, d): unit vectors of the model's words.
    vector_rows (W,): each word's vector or that of another of its forms, else -1.
    lemmas (W,): each word's base form. roots (W,): the same, but "resign" for "resignation".
    verb_shares (W,): how much of a base form's use is as a verb, or 0 if it is no verb.
    capital_shares (W,): how much of its use is with a capital letter.
    predicate_vectors (P, e): centred unit vectors of each predicate as an event alone.
    verbs (P, 2): each predicate's first and last verb. particles (P,): its particle, or -1.
    synonyms (S, 2): the pairs of predicates that a thesaurus gives, both ways round.
    """

    words: Sequence[str]
    word_vectors: Floats
    vector_rows: Ints
    lemmas: Ints
    roots: Ints
    verb_shares: Floats
    capital_shares: Floats
    predicates: Sequence[str]
    predicate_vectors: Floats
    verbs: Ints
    particles: Ints
    synonyms: Ints

    def find(self, word: str) -> int | None:
        """The id of a word, or else of the word without its ending, or of its plural."""
        forms = [word, *base_candidates(word), f"{word}s"]
        return next((self._word_ids[form] for form in forms if form in self._word_ids), None)

    def verb_of(self, word: str) -> int | None:
        """The verb that a word is or comes from, by the vectors or else by its ending."""
        found = self.find(word)
        if found is not None and self.verb_shares[self.roots[found]]:
            return int(self.roots[found])
        singular = word.removesuffix("s")
        return None if kind_of(singular) == singular else self._verb_ids.get(kind_of(singular))

    def like_word(self, word: int | None, is_name: bool = False) -> Floats:
        """(W,): 1 for the word's own forms, less for a synonym, 0 for an unrelated word.

        A name has no synonyms: its vector is near those of other people.
        """
        scores = np.zeros(len(self.words), dtype=np.float32)
        if word is not None:
            for row in set() if is_name else {*self.vector_rows[[word, self.lemmas[word]]]} - {-1}:
                near = _SYNONYM * _spread(self.word_vectors @ self.word_vectors[row], _WORD_RANGE)
                scores = np.maximum(scores, np.append(near, np.float32(0))[self.vector_rows])
            scores[self.lemmas == self.lemmas[word]] = 1
        return scores

    def like_verb(self, verb: int, particle: int) -> Floats:
        """(P,): how near each predicate is to a verb with its particle.

        Word vectors know nothing of "step down", and event vectors put a verb near all the
        others of its script. So a verb has to be near in both, or else in the thesaurus.
        """
        by_word = self.like_word(verb)[self.verbs[:, 0]] / _SYNONYM
        name = self.words[verb] + (f"_{PARTICLES[particle]}" if particle >= 0 else "")
        if (known := self._predicate_ids.get(name)) is None:
            near = by_word * (particle < 0)
        else:
            cosines = self.predicate_vectors @ self.predicate_vectors[known]
            by_event = _spread(cosines, _EVENT_RANGE)
            mixed = by_event**_EVENT_SHARE * by_word ** (1 - _EVENT_SHARE)
            near = np.where((self.particles >= 0) | (particle >= 0), _PHRASAL * by_event, mixed)
            for other in self.synonyms[self.synonyms[:, 0] == known, 1]:
                forms = (self.verbs[:, 0] == self.verbs[other, 0]) & (
                    self.particles == self.particles[other]
                )
                near[forms] = np.maximum(near[forms], _spread(cosines[other], _THESAURUS_RANGE))
        first, last = (self.verbs == verb).T
        same = np.maximum(first, _LATER_VERB * last)
        same[self.particles != particle] *= _OTHER_PARTICLE if particle >= 0 else _EXTRA_PARTICLE
        return np.asarray(np.maximum(same, _SYNONYM * np.minimum(near, 1)), dtype=np.float32)

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    @cached_property
    def _verb_ids(self) -> dict[str, int]:
        """The likeliest verb of each kind."""
        verbs = sorted(np.flatnonzero(self.verb_shares).tolist(), key=lambda i: self.verb_shares[i])
        return {kind_of(self.words[i]): i for i in verbs}

    @cached_property
    def _predicate_ids(self) -> dict[str, int]:
        return {predicate: i for i, predicate in enumerate(self.predicates)}


def base_candidates(word: str) -> list[str]:
    """What a word might be without a regular ending."""
    return [
        word.removesuffix(suffix) + ending
        for suffix, ending in _SUFFIXES
        if word.endswith(suffix) and len(word) + len(ending) > len(suffix) + 2 and word[-2:] != "ss"
    ]


def _spread(cosines: Floats, between: tuple[float, float]) -> Floats:
    return np.clip((cosines - between[0]) / (between[1] - between[0]), 0, 1)

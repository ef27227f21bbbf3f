"""Score incidents, and each of their mentions, against a query such as "plane crash"."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...linguistics.incidents.words import kind_of
from .lexicon import Floats, Ints, Lexicon
from .query import Reading, Word, readings

_MODIFIER = 0.85
_ELSEWHERE = 0.8  # the word is not among the participants, but the document is about it
_MISSED = 0.15
_NEAR_NOUN = 0.85
_OPPOSITE = 0.45
_EVIDENCE = 3
_PRIOR = 0.3
_PREFIX = "incidents."
_SYNONYM = 0.9
_LEAST = 0.6  # below this likeness, words are of one field but do not mean the same
# Vectors put "bus" nearer to "train" than to "coach", and mishaps are named by their vehicles.
_VEHICLES = [
    line.split()
    for line in """plane airplane aeroplane aircraft airliner jet jetliner turboprop flight boeing
    helicopter chopper aircraft
    bus coach minibus
    train locomotive railway rail
    car automobile taxi van
    truck lorry
    ship boat ferry vessel tanker""".splitlines()
]
_CRASHES = frozenset(map(kind_of, "crash collide derail overturn wreck".split()))
_NARROWER = {kind_of("crash"): _CRASHES, kind_of("accident"): _CRASHES}
"""A query for train crashes asks for derailments too, but not the reverse."""


@dataclass
class IncidentIndex:
    """I incidents with M mentions, and T words in the phrases of their participants and places.

    incidents, lemmas (M,): each mention's incident and word. actions (M,): its verb's predicate.
    documents, happened, salience (I,).
    owners, words, is_head (T,): each word's incident, its id, and whether it heads its phrase.
    """

    lexicon: Lexicon
    incidents: Ints
    lemmas: Ints
    actions: Ints
    documents: Ints
    happened: NDArray[np.bool_]
    salience: Floats
    owners: Ints
    words: Ints
    is_head: NDArray[np.bool_]

    def mention_scores(self, query: str) -> Floats:
        """(M,): from 0 to 1, under the reading of the query that the incidents bear out best."""

        def support(pair: tuple[Reading, Floats]) -> float:
            return float(np.sort(pair[1])[-_EVIDENCE:].sum() * (1 + _PRIOR * pair[0].likelihood))

        found = ((reading, self._score(reading)) for reading in readings(query, self.lexicon))
        return max(found, key=support)[1]

    def scores(self, query: str) -> Floats:
        """(I,): the score of each incident's best mention."""
        return _best(self.incidents, self.mention_scores(query), len(self.documents))

    def _score(self, reading: Reading) -> Floats:
        context = np.where(self.happened != reading.negated, 1, _OPPOSITE).astype(np.float32)
        for word, _ in reading.others:
            likeness = self._like(word)
            matches = likeness[self.words] * np.where(self.is_head, 1, _MODIFIER)
            own = _best(self.owners, matches, len(context))
            own = np.maximum(own, _best(self.incidents, likeness[self.lemmas], len(context)))
            # "The crash" is a plane crash in an article whose main incidents have a plane in them.
            about = _best(
                self.documents, own * self.salience**0.25, self.documents.max(initial=0) + 1
            )
            found = np.maximum(own, _ELSEWHERE * about[self.documents])
            context *= (_MISSED + (1 - _MISSED) * found) ** (1 / len(reading.others) ** 0.5)
        return self._kind(reading) * context[self.incidents]

    def _kind(self, reading: Reading) -> Floats:
        """(M,): how well each mention names what happens, as a verb or as a noun."""
        lexicon = self.lexicon
        by_word = self._like(reading.pivot)[self.lemmas]
        pivot = reading.pivot.id
        lemma = "" if pivot is None else lexicon.words[lexicon.lemmas[pivot]]
        if narrower := _NARROWER.get(kind_of(lemma)):
            by_word = np.maximum(by_word, np.float32(_SYNONYM) * self._is_of(narrower))
        if reading.verb is None:
            return by_word
        by_verb = np.append(lexicon.like_verb(reading.verb, reading.particle), np.float32(0))
        best = np.where(by_verb >= _LEAST, by_verb, 0)[self.actions]
        if reading.particle < 0:
            kind = kind_of(lexicon.words[reading.verb])
            best[self._is_of(_NARROWER.get(kind, [kind]))] = _SYNONYM
            best[lexicon.roots[self.lemmas] == reading.verb] = 1
            # The nouns near a verb are its cast ("minister" for "resign"), so they count for less.
            best = np.maximum(best, np.where(self.actions < 0, _NEAR_NOUN * by_word, 0))
        return np.asarray(best, dtype=np.float32)

    def _is_of(self, kinds: Container[str]) -> NDArray[np.bool_]:
        """(M,): whether each mention is of one of these kinds."""
        alike = [i for i in np.unique(self.lemmas) if kind_of(self.lexicon.words[i]) in kinds]
        return np.isin(self.lemmas, alike)

    def _like(self, word: Word) -> Floats:
        """(W,): 1 for the word's own forms, less for a synonym, and 0 for any other."""
        lexicon = self.lexicon
        likeness = lexicon.like_word(*word)
        likeness[likeness < _LEAST] = 0
        lemma = None if word.id is None else lexicon.words[lexicon.lemmas[word.id]]
        if same := {other for line in _VEHICLES if lemma in line for other in line}:
            for other in (other for line in _VEHICLES for other in line if other != lemma):
                if (found := lexicon.find(other)) is not None:
                    likeness[lexicon.lemmas == lexicon.lemmas[found]] = _SYNONYM * (other in same)
        return likeness

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Everything but the lexicon, which is stored with the events, as named arrays."""
        return {_PREFIX + field.name: getattr(self, field.name) for field in fields(self)[1:]}

    @classmethod
    def from_arrays(cls, lexicon: Lexicon, arrays: Mapping[str, Any]) -> "IncidentIndex":
        """The reverse of `to_arrays`."""
        return cls(lexicon, *(arrays[_PREFIX + field.name] for field in fields(cls)[1:]))


def _best(owners: Ints, values: Floats, size: int) -> Floats:
    """The greatest of each owner's values."""
    best, hits = np.zeros(size, dtype=np.float32), np.flatnonzero(values)
    np.maximum.at(best, owners[hits], values[hits])
    return best

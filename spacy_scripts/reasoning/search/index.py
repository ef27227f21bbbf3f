"""Score every event against a query, part by part."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .lexicon import Floats, Ints, Lexicon
from .query import ANY, OBJECT, SUBJECT, Reading, Word, readings

# What a word is worth in each slot, by the slot that the query gave it.
_SLOT_WEIGHTS = {
    SUBJECT: np.array([1, 0.4, 0.5], dtype=np.float32),
    OBJECT: np.array([0.4, 1, 0.95], dtype=np.float32),
    ANY: np.array([1, 1, 0.9], dtype=np.float32),
}
_MODIFIER = 0.85  # "police" in "the police chief"
_UNSAID = 0.35  # the subject of "He was arrested" could be anyone
_MISSED = 0.2
_AS_NOUN = 0.72  # "resign" in "announced his resignation"
_AS_VERB = 0.95  # "resignation" in "he resigned"
_AS_TYPED = 0.85  # "resignation" in "called for his resignation"
_OPPOSITE = 0.45
_FEWEST = 1.7  # the other words count by their geometric mean, but one alone a little less
_EVIDENCE = 3
_PRIOR = 0.3
_LEAST = 0.25
_LISTS = ("words", "predicates")


@dataclass
class EventIndex:
    """N events with A arguments, which are F distinct phrases of T words in all.

    actions (N,): predicates of the lexicon, or -1 for a bare phrase. negated (N,).
    owners, slots, phrases (A,): each argument's event, slot and phrase.
    heads, starts (F,): each phrase's head word, and where it begins in `tokens` (T,).
    """

    lexicon: Lexicon
    actions: Ints
    negated: NDArray[np.bool_]
    owners: Ints
    slots: NDArray[np.int8]
    phrases: Ints
    heads: Ints
    starts: Ints
    tokens: Ints

    def scores(self, query: str) -> Floats:
        """(N,): from 0 to 1, under the reading of the query that the events bear out best."""
        matches: dict[Word, Floats] = {}
        best, best_support = np.zeros(len(self.actions), dtype=np.float32), 0.0
        for reading in readings(query, self.lexicon):
            events, scores = self._score(reading, matches)
            support = np.sort(scores)[-_EVIDENCE:].sum() * (1 + _PRIOR * reading.likelihood)
            if support > best_support:
                best[:], best_support = 0, support
                best[events] = scores
        return best

    def _score(self, reading: Reading, matches: dict[Word, Floats]) -> tuple[Any, Floats]:
        """The events that are at all like the pivot, and their scores."""
        action, by_noun = self._action(reading)
        is_kept = action >= _LEAST
        events, rows = np.flatnonzero(is_kept), np.flatnonzero(is_kept[self.owners])
        owners = (np.cumsum(is_kept, dtype=np.int32) - 1)[self.owners[rows]]
        slots, phrases = self.slots[rows], self.phrases[rows]
        # The nouns of "the resignation of the mayor" are all in one slot.
        by_noun = by_noun[self.owners[rows]]
        fit = np.ones(len(events), dtype=np.float32)
        for word, slot in reading.others:
            if word not in matches:
                matches[word] = self._phrase_scores(self.lexicon.like_word(*word))
            found = np.zeros(len(events), dtype=np.float32)
            if slot == SUBJECT and not word.is_name:
                found[:] = _UNSAID
                found[owners[slots == SUBJECT]] = 0
            weights = np.where(by_noun, _SLOT_WEIGHTS[ANY][slots], _SLOT_WEIGHTS[slot][slots])
            np.maximum.at(found, owners, matches[word][phrases] * weights)
            fit *= _MISSED + (1 - _MISSED) * found
        scores = action[events] * fit ** (1 / max(len(reading.others), _FEWEST))
        scores[self.negated[events] != reading.negated] *= _OPPOSITE
        return events, scores

    def _action(self, reading: Reading) -> tuple[Floats, NDArray[np.bool_]]:
        """(N,): how well each event names what happens, and whether a noun does so best."""
        lexicon, action = self.lexicon, np.zeros(len(self.actions), dtype=np.float32)
        if reading.pivot.id is None:
            return action, action > 0
        nouns = lexicon.like_word(*reading.pivot)
        if reading.verb is not None:
            is_verb = reading.verb == lexicon.lemmas[reading.pivot.id]
            verbs = np.append(lexicon.like_verb(reading.verb, reading.particle), np.float32(0))
            action = verbs[self.actions] * (1 if is_verb else _AS_VERB)
            if reading.particle >= 0 or reading.negated:
                return action, np.zeros(len(action), dtype=bool)
            # The nouns near a verb are its cast ("minister" for "resign"), not its synonyms.
            nouns = np.float32(_AS_NOUN if is_verb else _AS_TYPED) * (lexicon.roots == reading.verb)
        by_phrase = self._phrase_scores(nouns, _MODIFIER**2)
        rows = np.flatnonzero((by_phrase >= _LEAST)[self.phrases])
        found = by_phrase[self.phrases[rows]] * _SLOT_WEIGHTS[ANY][self.slots[rows]]
        best = action.copy()
        np.maximum.at(best, self.owners[rows], found)
        return best, best > action

    def _phrase_scores(self, words: Floats, modifier: float = _MODIFIER) -> Floats:
        """(F,): the score of each phrase's best word."""
        anywhere = np.maximum.reduceat(words[self.tokens], self.starts)
        return np.maximum(words[self.heads], modifier * anywhere)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Everything as named arrays. A list of strings becomes the bytes of its JSON."""
        parts = {field.name: getattr(self.lexicon, field.name) for field in fields(Lexicon)}
        for name in _LISTS:
            parts[name] = np.frombuffer(json.dumps(parts[name]).encode(), dtype=np.uint8)
        return parts | {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "EventIndex":
        """The reverse of `to_arrays`."""
        parts = {field.name: arrays[field.name] for field in fields(Lexicon)}
        parts |= {name: json.loads(parts[name].tobytes()) for name in _LISTS}
        return cls(Lexicon(**parts), *(arrays[field.name] for field in fields(cls)[1:]))

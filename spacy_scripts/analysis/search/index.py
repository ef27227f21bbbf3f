"""Score every event against a query, part by part."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .lexicon import Floats, Ints, Lexicon
from .query import ANY, OBJECT, SUBJECT, Reading, readings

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
_LEAST = 0.3
_LISTS = ("words", "predicates")


@dataclass
class EventIndex:
    """N events with A arguments, which are F distinct phrases of T words in all.

    actions (N,): predicates of the lexicon, or -1 for a bare phrase. negated (N,).
    owners, slots, phrases (A,): each argument's event, slot and phrase.
    heads (F,): each phrase's head word. starts (F + 1,): where each begins in `tokens` (T,).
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
        like_word = cache(self.lexicon.like_word)
        best, best_support = np.zeros(len(self.actions), dtype=np.float32), 0.0
        for reading in readings(query, self.lexicon):
            events, scores = self._score(reading, like_word)
            support = np.sort(scores)[-_EVIDENCE:].sum() * (1 + _PRIOR * reading.likelihood)
            if support > best_support:
                best[:], best_support = 0, support
                best[events] = scores
        return best

    def _score(self, reading: Reading, like_word: Callable[..., Floats]) -> tuple[Any, Floats]:
        """The events that are at all like the pivot, and their scores."""
        action, by_noun = self._action(reading)
        is_kept = action >= _LEAST
        events = np.flatnonzero(is_kept)
        scores = action[events] * np.where(self.negated[events] == reading.negated, 1, _OPPOSITE)
        if not reading.others:
            return events, scores
        rows = np.flatnonzero(is_kept.take(self.owners))
        owners = (np.cumsum(is_kept, dtype=np.int32) - 1)[self.owners[rows]]
        slots, by_noun = self.slots[rows], by_noun[self.owners[rows]]
        words, places, weights = self._words(self.phrases[rows])
        for word, slot in reading.others:
            # The nouns of "the resignation of the mayor" are all in one slot.
            in_slot = np.where(by_noun, _SLOT_WEIGHTS[ANY][slots], _SLOT_WEIGHTS[slot][slots])
            found = np.zeros(len(events), dtype=np.float32)
            if slot == SUBJECT and not word.is_name:
                found[:] = _UNSAID
                found[owners[slots == SUBJECT]] = 0
            likeness = like_word(*word)
            hits = np.flatnonzero((likeness > 0).take(words))
            matches = likeness[words[hits]] * weights[hits] * in_slot[places[hits]]
            np.maximum.at(found, owners[places[hits]], matches)
            scores *= (_MISSED + (1 - _MISSED) * found) ** (1 / max(len(reading.others), _FEWEST))
        return events, scores

    def _action(self, reading: Reading) -> tuple[Floats, NDArray[np.bool_]]:
        """(N,): how well each event names what happens, and whether a noun does so best."""
        lexicon, verbs = self.lexicon, np.zeros(len(self.actions), dtype=np.float32)
        if reading.verb is None:
            nouns = lexicon.like_word(*reading.pivot)
        else:
            pivot = reading.pivot.id
            is_verb = pivot is not None and reading.verb == lexicon.lemmas[pivot]
            likeness = lexicon.like_verb(reading.verb, reading.particle)
            verbs = np.append(likeness * (1 if is_verb else _AS_VERB), np.float32(0))[self.actions]
            if reading.particle >= 0 or reading.negated:
                return verbs, np.zeros(len(verbs), dtype=bool)
            # The nouns near a verb are its cast ("minister" for "resign"), not its synonyms.
            nouns = (lexicon.roots == reading.verb) * np.float32(_AS_NOUN if is_verb else _AS_TYPED)
        hits = np.flatnonzero((nouns >= _LEAST).take(self.tokens))
        words, phrases = self.tokens[hits], np.searchsorted(self.starts, hits, side="right") - 1
        weights = np.where(words == self.heads[phrases], np.float32(1), np.float32(_MODIFIER**2))
        by_phrase = np.zeros(len(self.heads), dtype=np.float32)
        np.maximum.at(by_phrase, phrases, nouns[words] * weights)
        rows = np.flatnonzero((by_phrase > 0).take(self.phrases))
        found = by_phrase[self.phrases[rows]] * _SLOT_WEIGHTS[ANY][self.slots[rows]]
        best = verbs.copy()
        np.maximum.at(best, self.owners[rows], found)
        return best, best > verbs

    def _words(self, phrases: Ints) -> tuple[Any, Any, Floats]:
        """The words of some phrases, each with its phrase's place among them and its weight."""
        starts = self.starts[phrases]
        sizes = self.starts[phrases + 1] - starts
        places = np.repeat(np.arange(len(phrases)), sizes)
        words = self.tokens[np.arange(len(places)) + (starts - np.cumsum(sizes) + sizes)[places]]
        is_head = words == self.heads[phrases][places]
        return (
            words.astype(np.intp),
            places,
            np.where(is_head, np.float32(1), np.float32(_MODIFIER)),
        )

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

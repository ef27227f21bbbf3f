"""Baselines that count: chance, frequency, shared words, PPMI and bigrams."""

from array import array
from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from ...annotations.labels import Relation
from ...annotations.records import EventTuple
from ...annotations.story import Story
from ...models.context import CONTEXT_LENGTH
from ...models.vocabulary import event_words
from ...reasoning.scorer import Events, Scorer
from .roles import guess_slots, typed_predicate


class Random(Scorer):
    """Seeded guesses."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)

    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        return self._random.random((len(heads), len(tails)))


class Majority(Scorer):
    """How common the relation is, whatever the events."""

    def __init__(self, stories: Iterable[Story]) -> None:
        self._counts = Counter(link[2] for story in stories for link in story.links)

    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        return np.full((len(heads), len(tails)), float(self._counts[relation]))


class WordOverlap(Scorer):
    """The Jaccard index of two events' words."""

    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        left, right = ([set(event_words(event)) for event in side] for side in (heads, tails))
        return np.array([[len(a & b) / len(a | b) for b in right] for a in left])


class ChainCounts:
    """How often each typed predicate is in a chain, and comes shortly after each other."""

    def __init__(self, stories: Iterable[Story]) -> None:
        self._ids = {"": 0}
        ids, chains = array("i"), array("i")
        for story in stories:
            for chain in story.content_chains():
                chains.extend([len(ids)] * len(chain))
                keys = (typed_predicate(story.events[i], slot) for i, slot in chain)
                ids.extend(self._ids.setdefault(key, len(self._ids)) for key in keys)
        flat, chain_of, size = np.array(ids), np.array(chains), len(self._ids)
        self.singles = np.bincount(flat, minlength=size)
        self.by_distance: list[csr_array] = []
        for distance in range(1, CONTEXT_LENGTH + 1):
            same = chain_of[distance:] == chain_of[:-distance]
            pairs = flat[:-distance][same], flat[distance:][same]
            self.by_distance.append(csr_array((np.ones(same.sum()), pairs), shape=(size, size)))

    def ids(self, story: Events, events: Events) -> np.ndarray:
        """Each event's row, or 0 if its typed predicate was never seen."""
        keys = map(typed_predicate, events, guess_slots(story, events))
        return np.array([self._ids.get(key, 0) for key in keys])


class Frequency(Scorer):
    """How common the candidate is, whatever came before."""

    def __init__(self, counts: ChainCounts) -> None:
        self._counts = counts

    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        frequencies = self._counts.singles[self._counts.ids(heads, tails)]
        return np.tile(np.log1p(frequencies), (len(heads), 1))

    def similarity(self, first: EventTuple, second: EventTuple) -> float:
        return 0.0


class Ppmi(Scorer):
    """Positive PMI of sharing a chain, discounted for rare pairs (Chambers and Jurafsky 2008)."""

    def __init__(self, counts: ChainCounts) -> None:
        ordered = sum(counts.by_distance[1:], counts.by_distance[0])
        self._counts, self._pairs = counts, (ordered + ordered.T).tocsr()
        self._margins, self._total = self._pairs.sum(axis=1) + 1, self._pairs.sum()

    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        rows, columns = self._counts.ids(heads, heads)[:, None], self._counts.ids(heads, tails)
        both = self._pairs[rows, columns[None]].toarray()
        first, second = self._margins[rows], self._margins[columns]
        rarer = np.minimum(first, second)
        ppmi = np.log(np.maximum(both * self._total / (first * second), 1))
        return np.asarray(ppmi * both / (both + 1) * rarer / (rarer + 1))


class Bigram(Scorer):
    """P(tail | head), over bigrams that skip up to two events (Jans et al. 2012)."""

    def __init__(self, counts: ChainCounts) -> None:
        self._counts = counts
        self._pairs = sum(counts.by_distance[1:3], counts.by_distance[0])
        self._margins = self._pairs.sum(axis=1) + 1

    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        rows, columns = self._counts.ids(heads, heads)[:, None], self._counts.ids(heads, tails)
        return np.asarray(self._pairs[rows, columns[None]].toarray() / self._margins[rows])

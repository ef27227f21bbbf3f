"""Predict from the store: what followed events like this one, and what the energy expects."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from spacy.lang.en.stop_words import STOP_WORDS
from torch import Tensor
from torch.nn import functional as F

from ..annotations.labels import Relation
from ..annotations.records import EventTuple
from ..models.commonsense.composition import Phrases
from ..models.commonsense.network import EVIDENCE, Commonsense
from ..models.commonsense.store import SOURCES, Pool
from ..models.network import ScriptNetwork
from .commonsense import RECENT, SentenceVectors, recency
from .english.roles import FIRST, SECOND
from .results import Prediction
from .sentences import Statement, all_events
from .slots import Cast, casts_of

POOLS = {
    Relation.REASON: Relation.REASON,
    Relation.RESULT: Relation.RESULT,
    **dict.fromkeys(
        [Relation.COREF_NEXT, Relation.NEXT, Relation.ASYNCHRONOUS], Relation.COREF_NEXT
    ),
}
"""The relations that the store can answer, and the tails that each draws on."""

_NEIGHBOURS = 48
_PREDICATE_SHARE = 0.15
_SHORTLIST = 40
_VOTE_TEMPERATURE = 0.08
_REPEAT = 0.8
_PER_STATE = 2
_STATES = ("attribute", "reaction")
_STORIES_AT_ONCE = 128
_WORD = re.compile(r"[a-z]{3,}")
_DEFINITE = re.compile(r"\b(?:the|his) (\w+)")
_SLOTS = re.compile(r"\b(john|tom|his|its?)\b")
_LATE_IT = re.compile(r" it\b")
_EMPTY = STOP_WORDS | {FIRST.lower(), SECOND.lower(), "got", "went", "took", "gave", "felt"}


class Candidate(NamedTuple):
    """A stored tail for one cast of a story, with a value for each item of `EVIDENCE`."""

    cast: Cast
    tail: int
    vector: Tensor
    evidence: list[float]


class Retriever:
    """Ranks stored events by a logistic function of the evidence for each."""

    def __init__(self, network: ScriptNetwork, commonsense: Commonsense) -> None:
        self._network, self._commonsense = network, commonsense
        self._vectors = SentenceVectors(commonsense)

    def __call__(
        self, stories: Sequence[Sequence[Statement]], relations: Sequence[Relation], k: int
    ) -> list[dict[Relation, list[Prediction]]]:
        """The best `k` of each, each with a predicate of its own that the story lacks."""
        found = self.candidates(stories, relations, max(_SHORTLIST, 4 * k))
        return [
            {r: self._choose(story, candidates[r], k) for r in relations}
            for story, candidates in zip(stories, found, strict=True)
        ]

    @torch.no_grad()
    def candidates(
        self,
        stories: Sequence[Sequence[Statement]],
        relations: Sequence[Relation],
        shortlist: int = _SHORTLIST,
    ) -> Iterator[dict[Relation, list[Candidate]]]:
        """For each story, the tails of its nearest heads and those of the lowest energy."""
        for start in range(0, len(stories) if relations else 0, _STORIES_AT_ONCE):
            batch = [casts_of(story) for story in stories[start : start + _STORIES_AT_ONCE]]
            self._vectors([text for casts in batch for c in casts for text in c.story[-RECENT:]])
            for casts in batch:
                found: dict[Relation, list[Candidate]] = {r: [] for r in relations}
                for cast in casts:
                    heads = self._commonsense.energy(self._vectors(cast.story[-RECENT:]))
                    query = F.normalize(recency(len(heads)).square() @ heads, dim=0)
                    neighbours = self._neighbours(query, cast.predicate)
                    for relation, some in found.items():
                        some += self._weigh(cast, query, neighbours, POOLS[relation], shortlist)
                yield found

    def _neighbours(self, query: Tensor, predicate: str) -> dict[int, tuple[float, float]]:
        """The nearest heads in order, each with its nearness and the likeness of its predicate.

        Sentence vectors follow the topic, and "crash" must be nearer "explode" than "land".
        """
        store = self._commonsense.store
        cosines = store.head_vectors @ query
        near = cosines.topk(min(3 * _NEIGHBOURS, len(cosines)))
        rows = near.indices.tolist()
        predicates = [predicate, *(store.contents.predicates[row] for row in rows)]
        events = [(name, None, None) for name in predicates]
        vectors = self._commonsense.composer(Phrases.of(self._network, events))
        alike = vectors[1:] @ vectors[0]
        nearness = (1 - _PREDICATE_SHARE) * near.values + _PREDICATE_SHARE * alike
        order = nearness.argsort(descending=True, stable=True)[:_NEIGHBOURS].tolist()
        return {rows[i]: (float(nearness[i]), float(alike[i])) for i in order}

    def _weigh(
        self,
        cast: Cast,
        query: Tensor,
        neighbours: dict[int, tuple[float, float]],
        relation: Relation,
        shortlist: int,
    ) -> Iterator[Candidate]:
        heads, _, follows, tails = self._commonsense.store.contents
        pool: Pool = self._commonsense.store.pools[relation]
        scores = self._commonsense.energy.scores(query[None], pool.vectors, relation)[0].numpy()
        frequencies = np.log(pool.counts.clip(1))
        count = min(shortlist, len(scores))
        unplayable = pool.personal & (FIRST.lower() not in cast.words)
        best = np.argpartition(np.where(unplayable, np.inf, -scores - frequencies), count - 1)[
            :count
        ]
        voters: dict[int, list[int]] = {tail: [] for tail in pool.ids[best].tolist()}
        for voter in neighbours:
            for tail in follows[voter]:
                if tails[tail].relation is relation:
                    voters.setdefault(tail, []).append(voter)
        rows = pool.ids.searchsorted(list(voters))
        vectors = pool.vectors[rows]
        top, floor = max(neighbours.values())[0], min(neighbours.values())[0] - 0.1
        votes = {h: np.exp((n - top) / _VOTE_TEMPERATURE) for h, (n, _) in neighbours.items()}
        likenesses, pattern = (vectors @ query).tolist(), _pattern(cast.story[-1])
        story_words = _words(cast.story[-1])
        for (tail, some), row, vector, likeness in zip(
            voters.items(), rows, vectors, likenesses, strict=True
        ):
            sentence, head = tails[tail].sentence.lower(), heads[some[0]] if some else ""
            of_agent = tails[tail].source in ("attribute", "wish") and not _pattern(head)[-1]
            if pattern[-1] and (of_agent or sentence.startswith("john wanted")):
                continue  # who was killed had no motive
            head_words = _words(head)
            evidence = {
                "bias": 1.0,
                "vote": np.log(0.01 + sum(votes[h] for h in some)),
                "support": np.log1p(len(some)),
                "nearest": 5 * (neighbours[some[0]][0] if some else floor),
                "familiarity": 5 * top,
                "same_roles": not some or _pattern(head) == pattern,
                "same_verb": neighbours[some[0]][1] if some else 0.0,
                "stand_in": not cast.is_personal,
                "unseen_words": _unseen(head_words, cast.words),
                "lost_words": _unseen(story_words, head_words),
                "loose_it": bool(_LATE_IT.search(sentence)) and not cast.has_one_thing,
                "stray_word": bool((_words(sentence) & head_words) - cast.words),
                "score": scores[row] / 2,
                "frequency": frequencies[row] / 2,
                "likeness": 5 * likeness,
                "length": sentence.count(" ") / 2,
                "new_noun": not cast.words.issuperset(_DEFINITE.findall(sentence)),
                "no_slot": not _SLOTS.search(sentence),
            } | {source: source == tails[tail].source for source in SOURCES}
            yield Candidate(cast, tail, vector, [float(evidence[name]) for name in EVIDENCE])

    def _choose(
        self, story: Sequence[Statement], candidates: Sequence[Candidate], k: int
    ) -> list[Prediction]:
        tails, weights = self._commonsense.store.contents.tails, self._commonsense.mixer.confidence
        evidence = torch.tensor([c.evidence for c in candidates]).view(-1, len(weights))
        confidences = (evidence @ weights).sigmoid().tolist()
        told = _predicates(all_events(story))
        chosen: list[Prediction] = []
        vectors: list[Tensor] = []
        states = 0
        for i in np.argsort(confidences, kind="stable")[::-1]:
            if len(chosen) == k:
                break
            cast, index, vector, _ = candidates[i]
            tail = tails[index]
            is_state = tail.source in _STATES
            if _predicates([tail.event]) & told or (is_state and states >= max(_PER_STATE, k // 4)):
                continue
            if any(vector @ other > _REPEAT for other in vectors) or not (play := cast.play(tail)):
                continue
            if any(play[1] == other.sentence for other in chosen):
                continue
            chosen.append(Prediction(play[0], confidences[i], play[1], confidences[i]))
            vectors.append(vector)
            told |= _predicates([tail.event])
            states += is_state
        return chosen


def _predicates(events: Iterable[EventTuple]) -> set[str]:
    """To want a thing, or not to do it, is no news beside doing it."""
    return {event[0].removeprefix("not_").removeprefix("want_") for event in events}


def _words(sentence: str) -> set[str]:
    """Its content words."""
    return set(_WORD.findall(sentence.lower())) - _EMPTY


def _unseen(words: set[str], known: set[str]) -> float:
    """The share of `words` that are not `known`."""
    return len(words - known) / len(words) if words else 1.0


def _pattern(sentence: str) -> tuple[bool, ...]:
    """Which roles a marked sentence has, and last whether it is passive."""
    passive = bool(re.match(rf"{FIRST} (was|got) \w+(ed|en|ght|ot|it|ld|wn)\b", sentence))
    return sentence.startswith(FIRST), FIRST in sentence, SECOND in sentence, passive

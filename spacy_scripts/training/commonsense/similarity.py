"""Teach event vectors that a paraphrase is nearer than an event that differs in one slot."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from ...annotations.records import EventTuple
from ...annotations.story import OBJECT, SUBJECT, with_mention
from ...corpus.gold.answers import Row
from ...models.commonsense.composition import EventComposer, Phrases
from ...models.network import ScriptNetwork
from ...models.vocabulary import headword
from ...reasoning.english.conjugation import base_of, known_verbs
from ...reasoning.english.participants import is_name

Opposites = dict[str, list[str]]
Item = Sequence[EventTuple]
"""Two events that are alike, then two that are not."""

_NEIGHBOURS = 40
_NOUNS = 14_000
_UNRELATED = 0.25
_TEMPERATURE = 0.1
_PRONOUNS = "he she they i we you".split()
_DETERMINERS = ("", "", "the ", "the ", "a ", "his ", "her ", "their ", "this ", "some ")
_GROUP = 7


def find_opposites(synsets: Iterable[Row], more: Iterable[tuple[str, str]]) -> Opposites:
    """The antonyms of each word, from WordNet's verbs and `more`."""
    pairs = {(a["lemma"], a["antonym"]) for synset in synsets for a in synset["antonyms"]}
    opposites = defaultdict(set)
    for first, second in {*pairs, *more}:
        if first.isalpha() and second.isalpha():
            opposites[first].add(second)
            opposites[second].add(first)
    return {word: sorted(opposites[word]) for word in sorted(opposites)}


class Paraphraser:
    """Makes, for an event, a paraphrase and hard negatives, from WordNet and word vectors."""

    def __init__(
        self,
        network: ScriptNetwork,
        events: Sequence[EventTuple],
        synsets: Iterable[Row],
        opposites: Opposites,
    ) -> None:
        assert network.encoder.words is not None
        self._events, self._opposites = events, opposites
        self._ids = network.vocabulary.word_ids
        self._table = F.normalize(network.encoder.words.weight.detach()).numpy()
        verbs = {event[0].removeprefix("not_").partition("_")[0] for event in events}
        self._verbs = sorted((verbs | known_verbs() | set(opposites)) & set(self._ids))
        heads = {headword(argument) for event in events for argument in event[1:] if argument}
        words = [w for w in network.vocabulary.words[100:_NOUNS] if base_of(w) in (None, w)]
        self._nouns = sorted((heads | set(words)) & set(self._ids))
        self._common = [w for w in words[: _NOUNS // 3] if w in heads and not is_name(w)]
        self._near_nouns, self._near_verbs = map(self._neighbours, (self._nouns, self._verbs))
        predicates = network.vocabulary.predicate_ids
        for synset in synsets:
            senses = zip(synset["lemmas"], synset["sense_numbers"], strict=True)
            verbs = {verb.replace(" ", "_") for verb, sense in senses if sense <= 2}
            main = sorted(v for v in verbs if v in self._ids or v in predicates)
            for verb in main:
                self._near_verbs.setdefault(verb, [])[:0] = [v for v in main if v != verb]
        for verb, near in self._near_verbs.items():
            near[:] = [other for other in near if other not in opposites.get(verb, ())]
        opposed = [word for word in opposites if word in self._ids]
        self._pools = list(
            filter(None, [opposed, self._verbs, [v for v in self._near_verbs if "_" in v]])
        )

    def batches(self, size: int, rng: random.Random) -> Iterator[list[EventTuple]]:
        """Endless groups of an event, its paraphrase and its hard negatives, end to end."""
        while True:
            yield [event for _ in range(size) for event in self._group(rng)]

    def _group(self, rng: random.Random) -> list[EventTuple]:
        event = rng.choice(self._events)
        for slot in (SUBJECT, OBJECT):
            if event[slot] and rng.random() < 0.6:
                event = with_mention(event, slot, rng.choice(_DETERMINERS) + self._noun(rng))
        if rng.random() < 0.4:
            event = (rng.choice(rng.choice(self._pools)), *event[1:])
        predicate, subject, object_ = event
        sign = "not_" if predicate.startswith("not_") else ""
        verb, joint, rest = predicate.removeprefix(sign).partition("_")
        if self._near_verbs.get(verb + joint + rest):
            verb, joint, rest = verb + joint + rest, "", ""
        alike = _near(self._near_verbs, verb, rng)
        agent = None if object_ and rng.random() < 0.05 else self._reword(subject, rng)
        other = self._unlike(verb, [rng.choice(self._verbs) for _ in range(4)])
        opposite = rng.choice(self._opposites.get(verb) or [other])
        if opposite != other and rng.random() < 0.3:
            opposite = _near(self._near_verbs, opposite, rng, reach=0.7)
        changed = [
            self._unlike(headword(mention or "it"), [self._noun(rng) for _ in range(4)])
            for mention in (subject, object_)
        ]
        alike_slots = self._cosine(*(headword(m or "it") for m in event[1:])) > 2 * _UNRELATED
        return [
            event,
            (sign + alike + joint + rest, agent, self._reword(object_, rng)),
            (sign + opposite + joint + rest, subject, object_),
            (predicate, changed[0], object_) if subject else (other, None, object_),
            (predicate, subject, changed[1]),
            (other, subject, object_) if alike_slots else (predicate, object_, subject),
            (predicate.removeprefix(sign) if sign else f"not_{predicate}", subject, object_),
        ]

    def _noun(self, rng: random.Random) -> str:
        return rng.choice(self._common if self._common and rng.random() < 0.8 else self._nouns)

    def _reword(self, mention: str | None, rng: random.Random) -> str | None:
        if mention is None:
            return None
        if mention in _PRONOUNS or is_name(mention):
            return rng.choice([rng.choice(_PRONOUNS), _near(self._near_nouns, mention, rng)])
        return rng.choice(_DETERMINERS) + _near(self._near_nouns, headword(mention), rng)

    def _unlike(self, word: str, others: list[str]) -> str:
        return next((w for w in others if self._cosine(word, w) < _UNRELATED), others[0])

    def _cosine(self, first: str, second: str) -> float:
        return float(self._table[self._ids.get(first, 0)] @ self._table[self._ids.get(second, 0)])

    def _neighbours(self, words: list[str]) -> dict[str, list[str]]:
        vectors = torch.from_numpy(self._table[[self._ids[word] for word in words]])
        count = min(_NEIGHBOURS + 1, len(words))
        nearest = torch.cat([(part @ vectors.T).topk(count)[1] for part in vectors.split(1024)])
        rows = zip(words, nearest.tolist(), strict=True)
        return {word: [words[i] for i in row[1:]] for word, row in rows}


def similarity_loss(
    composer: EventComposer, network: ScriptNetwork, events: list[EventTuple]
) -> Tensor:
    """Cross-entropy of each paraphrase among its event's hard negatives and the other events."""
    groups = composer(Phrases.of(network, events)).unflatten(0, (-1, _GROUP))
    anchors, paraphrases = groups[:, 0], groups[:, 1]
    hard = (groups[:, 2:] * anchors[:, None]).sum(2)
    logits = torch.cat([anchors @ paraphrases.T, hard], dim=1) / _TEMPERATURE
    return F.cross_entropy(logits, torch.arange(len(groups)))


def similarity_score(
    composer: EventComposer, network: ScriptNetwork, items: Sequence[Item]
) -> float:
    """The share of items whose first pair is the closer."""
    events = [event for item in items for event in item]
    a, b, c, d = composer(Phrases.of(network, events)).unflatten(0, (-1, 4)).unbind(1)
    return float(((a * b).sum(1) > (c * d).sum(1)).float().mean())


def _near(near: dict[str, list[str]], word: str, rng: random.Random, reach: float = 0.1) -> str:
    """A neighbour of the word. The chance of each falls by `reach` with its rank."""
    others = near.get(word) or [word]
    return others[int(rng.expovariate(reach)) % len(others)]

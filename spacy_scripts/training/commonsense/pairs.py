"""Pairs of sentences from every source, their hard negatives, and the energy's loss on them."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn import functional as F

from ...annotations.labels import DISCOURSE_RELATIONS, Relation
from ...annotations.story import Story
from ...corpus.gold.commonsense import Pair
from ...models.commonsense.energy import SentenceEnergy
from ...reasoning.english.conjugation import base_of, past
from ...reasoning.english.realisation import realise
from ...reasoning.english.roles import FIRST, SECOND, Roles
from ...scoring.cloze import chain_steps
from .similarity import Opposites
from .store import is_well_formed

Batch = tuple[str, Relation, Tensor]
"""The group of sources, the relation, and (pairs, 3) rows of head, tail and negative, or -1."""

_CROWD = ("intent", "attribute", "need", "effect", "reaction", "wish")
_PER_HEAD = 3
_MAX_WORDS = 8
_COMMON = 5
_SMOOTHING = 0.7
_ORDERED = (Relation.REASON, Relation.RESULT, Relation.COREF_NEXT, Relation.ASYNCHRONOUS)


def corpus_pairs(stories: Sequence[Story], per_relation: int) -> Iterator[Pair]:
    """A sample of the short events that explicit links join, and of neighbours in chains."""
    found = defaultdict(list)
    for story in stories:
        for first, second, relation in story.links:
            found[relation].append((story.events[first], story.events[second]))
        for chain in chain_steps(story):
            found[Relation.COREF_NEXT] += pairwise(step.event for step in chain)
    for relation, links in found.items():
        short = [p for p in links if all((m or "").count(" ") < 4 for e in p for m in e[1:])]
        for head, tail in random.Random(0).sample(short, min(per_relation, len(short))):
            roles = Roles([realise(head)])
            yield Pair(roles.story[0], roles.mark(realise(tail)), relation, "corpus")


def tidy(pairs: Sequence[Pair], words: Container[str]) -> list[Pair]:
    """Without repeats, and without the crowd's answers that are long, misspelt or very many."""
    kept, counts = [], Counter[tuple[str, str]]()
    tails = Counter(pair.tail for pair in set(pairs))
    for pair, _ in Counter(pairs).most_common():
        if pair.source in _CROWD:
            tail = re.findall(r"\w+", pair.tail.lower().replace("'s", ""))
            if len(tail) > _MAX_WORDS or not all(word in words for word in tail):
                continue
            if tails[pair.tail] == 1 and not is_well_formed(pair, 1):
                continue
            counts[pair.head, pair.source] += 1
            if counts[pair.head, pair.source] > _PER_HEAD + (pair.source != "reaction"):
                continue
        kept.append(pair)
    return kept


def with_negatives(pairs: Sequence[Pair], opposites: Opposites) -> list[Pair]:
    """Give each common tail a hard negative: its roles swapped, its antonym or its negation."""
    rng, counts = random.Random(0), Counter(pair.tail for pair in pairs)
    denials = {tail: _deny(tail, opposites, rng) for tail, n in counts.items() if n >= _COMMON}
    found = []
    for pair in pairs:
        swapped = re.sub(
            f"{FIRST}|{SECOND}", lambda m: FIRST if m[0] == SECOND else SECOND, pair.tail
        )
        can_swap = SECOND in pair.head and swapped != pair.tail and swapped in counts
        negative = swapped if can_swap and rng.random() < 0.5 else denials.get(pair.tail)
        found.append(pair._replace(negative=pair.negative or negative))
    return found


class PairExamples:
    """Pairs as rows of sentence vectors, in groups of one relation and one kind of source."""

    def __init__(self, pairs: Sequence[Pair], rows: Mapping[str, int], vectors: Tensor) -> None:
        groups = defaultdict(list)
        for head, tail, relation, source, negative in pairs:
            key = "crowd" if source in _CROWD else source, relation
            groups[key].append((rows[head], rows[tail], rows[negative] if negative else -1))
        self._groups = [(*key, torch.tensor(found)) for key, found in groups.items()]
        self._vectors = vectors

    def batches(self, size: int, rng: random.Random) -> Iterator[Batch]:
        """Endless batches. Small groups come more often than their size would have them."""
        weights = [len(rows) ** _SMOOTHING for _, _, rows in self._groups]
        while True:
            [(source, relation, rows)] = rng.choices(self._groups, weights)
            yield source, relation, rows[rng.sample(range(len(rows)), min(size, len(rows)))]

    def loss(self, energy: SentenceEnergy, batch: Batch) -> Tensor:
        """Cross-entropy among the batch, and against the negative, the reverse and other relations.

        It is taken over heads as over tails, so a score is no higher for a common tail.
        """
        source, relation, rows = batch
        heads, tails, negatives = self._project(energy, rows)
        scores, own = energy.scores(heads, tails, relation), torch.arange(len(rows))
        true = scores.diagonal()
        repeats = (rows[:, None, :2] == rows[None, :, :2]).any(2) & (own[:, None] != own)
        scores = scores.masked_fill(repeats, -torch.inf)
        loss = (F.cross_entropy(scores, own) + F.cross_entropy(scores.T, own)) / 2
        hard = energy.scores(heads, negatives, relation).diagonal()
        loss = loss + (F.softplus(hard - true) * (rows[:, 2] >= 0)).mean()
        if relation in _ORDERED:
            loss = loss + F.softplus(energy.scores(tails, heads, relation).diagonal() - true).mean()
        if source == "corpus" and relation in DISCOURSE_RELATIONS:
            others = [energy.scores(heads, tails, r).diagonal() for r in DISCOURSE_RELATIONS]
            loss = loss + (torch.stack(others).logsumexp(0) - true).mean()
        return loss

    def accuracies(self, energy: SentenceEnergy) -> dict[str, float]:
        """How often a pair of each source beats another tail, its negative and its reverse."""
        wins = defaultdict(list)
        for source, relation, rows in self._groups:
            rows = rows[torch.randperm(len(rows), generator=torch.Generator().manual_seed(0))[:700]]
            heads, tails, negatives = self._project(energy, rows)
            scores = energy.scores(heads, tails, relation)
            true, hard = scores.diagonal(), energy.scores(heads, negatives, relation).diagonal()
            wins[f"{source} tail"].append((true[:, None] > scores).float().mean(1))
            wins[f"{source} negative"].append((true > hard)[rows[:, 2] >= 0].float())
            if relation in _ORDERED[:2]:
                reverse = energy.scores(tails, heads, relation).diagonal()
                wins[f"{source} direction"].append((true > reverse).float())
        joined = {name: torch.cat(parts) for name, parts in wins.items()}
        return {name: float(found.mean()) for name, found in joined.items() if len(found)}

    def _project(self, energy: SentenceEnergy, rows: Tensor) -> tuple[Tensor, ...]:
        distinct, places = rows.unique(return_inverse=True)
        return F.embedding(places, energy(self._vectors[distinct].float())).unbind(1)


def _deny(sentence: str, opposites: Opposites, rng: random.Random) -> str | None:
    subject, verb, *rest = [*sentence.removesuffix(".").split(), ""]
    base, words = base_of(verb), rest[:-1]
    if subject not in (FIRST, SECOND) or base is None or "not" in words:
        return None
    if words and words[-1] in opposites:
        words = [verb, *words[:-1], rng.choice(opposites[words[-1]])]
    elif base in opposites:
        words = [past(rng.choice(opposites[base])), *words]
    else:
        words = ["was not" if base == "be" else f"did not {base}", *words]
    return " ".join([subject, *words]) + "."

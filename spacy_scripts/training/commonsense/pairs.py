"""Pairs of sentences from every source, and their hard negatives."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from ...annotations.labels import Relation
from ...annotations.story import Story
from ...corpus.gold.commonsense import Pair
from ...reasoning.english.conjugation import base_of, past
from ...reasoning.english.realisation import realise
from ...reasoning.english.roles import FIRST, SECOND, Roles
from ...scoring.cloze import chain_steps
from .similarity import Opposites
from .store import is_well_formed

_CROWD = ("intent", "attribute", "need", "effect", "reaction", "wish")
_PER_HEAD = 3
_MAX_WORDS = 8
_COMMON = 5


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
            is_specific = len(tail) > 2 and pair.source not in ("attribute", "reaction")
            if tails[pair.tail] == 1 and not (is_specific and is_well_formed(pair)):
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


def group_of(pair: Pair) -> str:
    """Its source, of which the relations of ATOMIC and its kin are all "crowd"."""
    return "crowd" if pair.source in _CROWD else pair.source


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

"""Grow chains from ranked candidates, without letting a chain contradict itself."""

from collections import defaultdict
from collections.abc import Iterable

from .candidates import initials
from .mentions import Mention
from .words import PEOPLE

Link = tuple[int, float]
"""A candidate's index, and the probability that it is the antecedent."""

_RELUCTANCE = {"he": 0.1, "she": 0.1, "they": 0.3, "you": 0.25, "it": 0.4, "name": 0.4, "noun": 0.4}
"""A chain's score must be this many times the probability of "none" to win a mention."""
_OTHER_RELUCTANCE = 0.6
_LOOKAHEAD = 30

# The ranker sees pairs of mentions. These factors add what only a whole chain shows.
_SIZE_FACTORS = [size**0.3 for size in range(101)]
_KNOWN_NAME = 5.0
_NEW_NOUN, _NEW_ROLE = 0.4, 0.1
"""After "Omar", "the man" may well be Omar, but "the waiter" is nearly always someone else."""
_HEARSAY = 0.5
"""A "he" or "she" may itself be in the wrong chain, so it vouches for that chain less."""


class Chain:
    """What the mentions of one entity have settled about it."""

    __slots__ = ("fullest", "gender", "honorific", "nouns", "plural", "size")

    def __init__(self, first: Mention) -> None:
        self.gender = self.honorific = ""
        self.plural = first.plural
        self.fullest: Mention | None = None
        self.nouns: set[str] = set()
        self.size = 0
        self.add(first)

    def add(self, mention: Mention) -> None:
        """Take in what the mention says of the entity."""
        self.size = min(self.size + 1, len(_SIZE_FACTORS) - 1)
        self.gender = self.gender or mention.gender
        if mention.kind == "noun":
            self.nouns.add(mention.word)
        if mention.title:
            self.nouns.add("doctor" if mention.title == "dr" else mention.title)
        if mention.name:
            self.honorific = self.honorific or mention.honorific
            if self.fullest is None or len(mention.name) > len(self.fullest.name):
                self.fullest = mention

    def appeal(self, mention: Mention) -> float:
        """A factor for its probability: 0 if they differ in gender, number, title or name."""
        if mention.gender and self.gender and mention.gender != self.gender:
            return 0.0
        if mention.plural and self.gender in ("he", "she"):
            return 0.0
        if self.plural and (mention.gender in ("he", "she") or mention.kind == "i"):
            return 0.0
        factor: float = _SIZE_FACTORS[self.size]
        if mention.name and self.fullest is not None:
            titles_agree = not self.honorific or mention.honorific in ("", self.honorific)
            return factor * _KNOWN_NAME * (titles_agree and _same_name(mention, self.fullest))
        if mention.kind == "noun" and not mention.name and mention.word not in self.nouns:
            if mention.person > 0 and not mention.plural:
                return _NEW_NOUN if mention.word in PEOPLE else _NEW_ROLE
            return _NEW_NOUN if self.nouns else factor
        return factor


def link_mentions(
    mentions: list[Mention],
    namesakes: list[int],
    disjoint: dict[int, list[int]],
    ranked: Iterable[tuple[int, float, list[Link]]],
) -> list[list[Mention]]:
    """Put each mention in the chain whose members together are its likeliest antecedent."""
    chains: dict[int, Chain] = {}
    for i, new, links in ranked:
        mention = mentions[i]
        shares: dict[Chain, float] = {}
        for j, share in links:
            first = namesakes[j]
            chain = chains.get(first) or chains.setdefault(first, Chain(mentions[first]))
            trust = _HEARSAY if mentions[j].kind in ("he", "she") else 1.0
            shares[chain] = shares.get(chain, 0.0) + trust * share
        if early := chains.get(i):  # a pronoun pointed ahead to this mention
            shares.pop(early, None)
        for j in disjoint[i]:
            if other := chains.get(namesakes[j]):
                barred = shares.pop(other, 0.0)
                new += barred if mention.kind == "noun" else 0.0
        best, highest = None, new * _RELUCTANCE.get(mention.kind, _OTHER_RELUCTANCE)
        for chain, share in shares.items():
            if (score := share * chain.appeal(mention)) > highest:
                best, highest = chain, score
        if best is not None:
            best.add(mention)
            chains[i] = best
            if early:
                near = range(max(i - _LOOKAHEAD, 0), i)
                chains |= {j: best for j in near if chains.get(j) is early}
    members: dict[Chain | int, list[Mention]] = defaultdict(list)
    for mention, first in zip(mentions, namesakes, strict=True):
        members[chains.get(first, first)].append(mention)
    return list(members.values())


def _same_name(one: Mention, other: Mention) -> bool:
    """Whether one name is part of the other, overlaps it by two words, or abbreviates it."""
    shared = len(set(one.name).intersection(other.name))
    if shared >= min(len(one.name), len(other.name), 2):
        return True
    return min(len(one.name), len(other.name)) == 1 and initials(one) == initials(other)

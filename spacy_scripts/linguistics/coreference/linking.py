"""Grow chains from ranked candidates, without letting a chain contradict itself."""

from collections.abc import Iterable

from ..parse import Parse
from .candidates import initials
from .mentions import Mention
from .places import NOBODY, Place
from .ranker import Link

RELUCTANCE = {"he": 0.3, "she": 0.3}
"""How much likelier than "none" a chain must be for a kind of mention to join it."""
DEFAULT = [1.0]


class Chain:
    """Mentions of one entity, and what they have settled about it."""

    __slots__ = ("fullest", "gender", "honorific", "mentions")

    def __init__(self) -> None:
        self.mentions: list[Mention] = []
        self.gender = self.honorific = ""
        self.fullest: Mention | None = None

    def add(self, mention: Mention) -> None:
        self.mentions.append(mention)
        self.gender = self.gender or mention.gender
        if mention.name:
            self.honorific = self.honorific or mention.honorific
            if self.fullest is None or len(mention.name) > len(self.fullest.name):
                self.fullest = mention

    def admits(self, mention: Mention) -> bool:
        """Whether the mention agrees with the chain in gender, title and name."""
        if mention.gender and self.gender and mention.gender != self.gender:
            return False
        if not mention.name or self.fullest is None:
            return True
        if self.honorific and mention.honorific not in ("", self.honorific):
            return False
        return _same_name(mention, self.fullest)


def link_mentions(
    parse: Parse,
    mentions: list[Mention],
    places: list[Place],
    ranked: Iterable[tuple[int, float, list[Link]]],
) -> list[list[Mention]]:
    """Put each mention in the chain whose members together are its likeliest antecedent."""
    index = {m.head: i for i, m in enumerate(mentions) if m.kind != "coordination"}
    chains: dict[int, Chain] = {}
    for i, new, links in ranked:
        mention = mentions[i]
        rival = index.get(_rival(parse, mention, places[i]), NOBODY)
        shares: dict[Chain, float] = {}
        for j, share in links:
            if j not in chains:
                chains[j] = Chain()
                chains[j].add(mentions[j])
            shares[chains[j]] = shares.get(chains[j], 0.0) + share
        best, highest = None, new * RELUCTANCE.get(mention.kind, DEFAULT[0])
        for chain, share in shares.items():
            if share > highest and chain is not chains.get(rival) and chain.admits(mention):
                best, highest = chain, share
        if best is not None:
            best.add(mention)
            chains[i] = best
    alone = [[mention] for i, mention in enumerate(mentions) if i not in chains]
    return [chain.mentions for chain in dict.fromkeys(chains.values())] + alone


def _rival(parse: Parse, mention: Mention, place: Place) -> int:
    """The head of a mention that grammar keeps apart from this one.

    "You" is not the speaker, and in "he saw him" the object is not the subject.
    """
    if mention.kind == "you" or place.addresses:
        return place.voice.speaker if place.voice.manner == "cued" else NOBODY
    is_object = parse.deps[mention.head] in ("dobj", "dative")
    if is_object and parse.lower[mention.head] in ("him", "her", "them", "it"):
        subject = parse.child(place.verb, "nsubj")
        return NOBODY if subject is None else subject
    return NOBODY


def _same_name(one: Mention, other: Mention) -> bool:
    """Whether one name is part of the other, overlaps it by two words, or abbreviates it."""
    shared = len(set(one.name).intersection(other.name))
    if shared >= min(len(one.name), len(other.name), 2):
        return True
    return min(len(one.name), len(other.name)) == 1 and initials(one) == initials(other)

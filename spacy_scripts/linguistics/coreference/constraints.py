"""Which mentions grammar keeps apart."""

from collections.abc import Container

from ..parse import Parse
from .mentions import Mention
from .places import Place, find_subjects

_OBJECT_PRONOUNS = frozenset(["him", "her", "them", "it"])
_DIRECTED = frozenset(["to", "at", "for", "from", "by", "after"])
"""Prepositions whose object is seldom the subject, unlike "with" in "he took it with him"."""


def find_disjoint(
    parse: Parse, mentions: list[Mention], places: list[Place], chosen: Container[int]
) -> dict[int, list[int]]:
    """For each chosen mention, the mentions that cannot be the same entity.

    "I" is not "you", nor whoever is addressed. A speaker is not "you", "he" or "she" in their
    own words. "Her aunt" is not "her", and in "he saw him" the object is not the subject.
    """
    index: dict[int | None, int] = {
        m.head: i for i, m in enumerate(mentions) if m.kind != "coordination"
    }
    subjects = find_subjects(parse, mentions)
    addressed = {place.voice.turn: i for i, place in enumerate(places) if place.addresses}
    disjoint: dict[int, list[int]] = {}
    latest: dict[tuple[str, int], int] = {}
    for i, mention in enumerate(mentions):
        if i not in chosen and mention.kind not in ("i", "you", "name"):
            continue
        place = places[i]
        kind, voice = mention.kind, place.voice
        mate = index.get(_clause_mate(parse, mention, place.verb, subjects))
        if kind == "name" and mate in disjoint:  # The name may be settled, and its mate not.
            disjoint[mate].append(i)
        found = [mate]
        if voice.manner == "cued" and (place.addresses or kind in ("you", "he", "she")):
            found.append(index.get(voice.speaker))
        if kind in ("i", "you"):
            turn = voice.turn if voice.quoted else 0
            latest[kind, turn] = i
            found.append(latest.get(("you" if kind == "i" else "i", turn)))
            found.append(addressed.get(turn) if kind == "i" else None)
        disjoint[i] = [j for j in found if j is not None]
    return disjoint


def _clause_mate(parse: Parse, mention: Mention, verb: int, subjects: dict[int, int]) -> int | None:
    """The head of a noun's owner, or of an object's subject."""
    head = mention.head
    if mention.kind not in ("noun", "name") and parse.lower[head] not in _OBJECT_PRONOUNS:
        return None
    if mention.start < head and (owner := parse.child(head, "poss")) is not None:
        return owner
    role, governor = parse.deps[head], parse.heads[head]
    if role in ("dobj", "dative") or (
        role == "pobj" and parse.lower[governor] in _DIRECTED and parse.heads[governor] == verb
    ):
        shared = subjects.get(parse.heads[verb]) if parse.deps[verb] == "conj" else None
        return subjects.get(verb, shared)
    return None

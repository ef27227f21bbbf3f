"""Resolve the pronouns that depend on who speaks."""

from typing import NamedTuple

from .story import Entity, Reference, Story
from .turns import NARRATION, block_starts

_REACH = 150
_SURE = 0.9


class Attribution(NamedTuple):
    """A turn's speaker and addressee, and the probability of each."""

    speaker: Entity | None
    addressee: Entity | None
    score: float
    addressee_score: float


def relink_tag(story: Story, tag: Reference | None, speaker: Entity | None) -> None:
    """If the dialogue shows "she said" to be someone else, so is the rest of its paragraph."""
    if tag is None or speaker is None or tag.entity is speaker:
        return
    parse, wrong, head = story.parse, tag.entity, tag.mention.head
    end = min(parse.cached(block_starts)[parse.blocks[head] + 1], head + _REACH)
    for reference in story.between(head, end):
        if reference.entity is wrong and reference.voice == tag.voice:
            if reference.is_settled and reference is not tag:
                break
            reference.entity = speaker


def relink_speech(story: Story, t: int, attribution: Attribution) -> None:
    """Give "I" to the speaker, and "you" to whoever was last called by name, or the addressee."""
    said = story.said[t]
    speaker = attribution.speaker or Entity()
    called = [r.entity for r in said if r.is_vocative and r.naming and r.entity.is_person]
    addressee = attribution.addressee or Entity()
    is_divided = len(set(called)) > 1 or attribution.addressee is None
    if is_divided and called and called[0] is not speaker:
        addressee = called[0]
    for reference in said:
        kind = reference.mention.kind
        if kind == "i":
            reference.entity = speaker
        elif reference.is_vocative and reference.naming:
            if is_divided and reference.entity.is_person and reference.entity is not speaker:
                addressee = reference.entity
        elif kind == "you" or (reference.is_vocative and attribution.addressee):
            reference.entity = addressee


def settle_third_persons(story: Story, attributions: list[Attribution]) -> None:
    """In speech, "he" and "she" are neither speaker nor addressee, but whoever is talked of."""
    recent: dict[str, list[Reference]] = {"he": [], "she": []}
    for reference in story.references:
        kind = reference.mention.kind
        if kind in recent and reference.voice != NARRATION:
            speaker, addressee, *scores = attributions[reference.voice]
            present = [e for e, p in zip((speaker, addressee), scores, strict=True) if p > _SURE]
            if reference.entity in present:
                others = (r.entity for r in reversed(recent[kind]) if r.entity not in present)
                reference.entity = next(others, None) or Entity(gender=kind, is_person=True)
        if reference.entity.gender and kind not in ("i", "you") and not reference.is_vocative:
            mentioned = recent[reference.entity.gender]
            mentioned[:] = [r for r in mentioned[-3:] if r.entity is not reference.entity]
            mentioned.append(reference)

"""Carry the resolver's chains over to the people of the whole text.

A chain is trusted only from one name to the next: each pronoun or description goes with the
name before it. So a wrong link spoils a few mentions, and never fuses two people.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

from .names import Name
from .story import Entity, Reference, Story
from .turns import NARRATION

SCENE = 3000
"""How many tokens a person stays in the reader's mind."""
RECENT = 200
_MINOR = 8


def settle_names(story: Story, bearers: Mapping[Name, list[Entity]]) -> None:
    """A name that several people have goes to the one that it is linked to, or the latest."""
    seen: dict[Entity, int] = {}
    linked: dict[int, Entity] = {}
    for reference in story.references:
        if reference.naming:
            candidates = bearers[reference.naming.name]
            entity = linked.get(reference.chain)
            is_fresh = entity is not None and reference.mention.head - seen[entity] < RECENT
            if entity is None or not is_fresh or entity not in candidates:
                entity = max(candidates, key=lambda candidate: seen.get(candidate, -1))
            if not (entity.is_person or entity.label) and _is_passing(reference, entity, linked):
                reference.naming = None
                continue
            reference.entity = linked[reference.chain] = entity
            reference.is_settled, seen[entity] = True, reference.mention.head
            entity.is_told |= reference.voice == NARRATION


def _is_passing(reference: Reference, thing: Entity, linked: Mapping[int, Entity]) -> bool:
    """Whether the resolver knows better: a thing's name is rare, or may be a heading's capital."""
    is_rare = sum(thing.names.values()) < 3
    before = linked.get(reference.chain)
    is_variant = before is not None and before is not thing and not before.is_person
    return is_rare and (reference.mention.kind != "name" or is_variant)


def follow_chains(story: Story) -> None:
    """Give every other mention of a chain to the chain's nearest name that agrees with it.

    In a long text, a name that is hardly used does not hold a chain for long, and "her sister" is
    a new person after a long silence.
    """
    anchors: dict[int, dict[str, Reference]] = defaultdict(dict)
    for reference in reversed(story.references):
        if reference.is_settled:
            _anchor(anchors[reference.chain], reference)
    is_long = len(story.parse) > SCENE
    own: dict[int, Entity] = defaultdict(Entity)
    seen: dict[int, int] = {}
    for reference in story.references:
        if reference.is_settled:
            _anchor(anchors[reference.chain], reference)
            continue
        gender = reference.gender
        anchor = anchors[reference.chain].get(gender) if reference.chain in anchors else None
        if anchor and is_long and anchor.entity.names:
            uses = sum(anchor.entity.names.values()) if anchor.entity.is_person else 1
            if abs(reference.mention.head - anchor.mention.head) > RECENT * (1 + uses):
                anchor = None
        if not anchor:
            chain, head = reference.chain, reference.mention.head
            if is_long and own[chain].is_person and head - seen.get(chain, head) > 3 * RECENT:
                own[chain] = Entity()
            seen[chain] = head
        entity = reference.entity = anchor.entity if anchor else own[reference.chain]
        if not entity.names and not entity.gender:
            entity.gender = gender
            entity.is_person |= bool(gender) or story.describes_person(reference.mention)


def _anchor(anchors: dict[str, Reference], reference: Reference) -> None:
    gender = reference.entity.gender
    anchors.update(dict.fromkeys(("", gender) if gender else ("", "he", "she"), reference))


def adopt_strays(story: Story) -> None:
    """Give "he" and "she" to the last person who agrees, if their own chain has gone astray.

    It has if it has no name or description, or if it was last described long ago and someone
    far more important has been named since.
    """
    if len(story.parse) < SCENE:  # The resolver has seen it all, and chose not to link.
        return
    personal = ("he", "she", "i", "you")
    nominal = {r.entity for r in story.references if r.mention.kind not in personal}
    uses = Counter(r.entity for r in story.references if r.naming)
    described: dict[Entity, int] = {}
    latest: dict[tuple[str, bool], Reference] = {}
    moved: dict[Entity, Entity] = {}
    for reference in story.references:
        mention, entity = reference.mention, reference.entity
        is_told = reference.voice == NARRATION
        if mention.kind not in personal:
            described[entity] = mention.head
            moved.pop(entity, None)
        elif mention.kind in ("he", "she"):
            before = latest.get((mention.kind, is_told)) or latest.get((mention.kind, not is_told))
            if before and mention.head - before.mention.head < RECENT:
                is_stale = mention.head - described.get(entity, mention.head) > RECENT
                is_minor = _MINOR * max(uses[entity], 1) < uses[before.entity]
                if (is_stale and is_minor) or not (entity in nominal or entity in moved):
                    moved[entity] = before.entity
            entity = reference.entity = moved.setdefault(entity, entity)
        if entity.gender and mention.kind not in ("i", "you") and not reference.is_vocative:
            latest[entity.gender, is_told] = reference

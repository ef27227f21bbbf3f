"""Carry the resolver's chains over to the people of the whole text.

A chain is trusted only from one name to the next: each pronoun or description goes with the
name before it. So a wrong link spoils a few mentions, and never fuses two people.
"""

from collections import defaultdict
from collections.abc import Mapping

from ..coreference.words import PEOPLE
from .names import Name
from .story import Entity, Reference, Story
from .words import ADDRESSES, COMPANIONS, KIN

_SCENE = 3000
"""How many tokens a person stays in the reader's mind."""
_RECENT = 200
_NO_ROLES = PEOPLE | KIN | COMPANIONS | ADDRESSES


def settle_names(story: Story, bearers: Mapping[Name, list[Entity]]) -> None:
    """A name that several people have goes to the one that it is linked to, or the latest."""
    seen: dict[Entity, int] = {}
    linked: dict[int, Entity] = {}
    for reference in story.references:
        if reference.naming:
            candidates = bearers[reference.naming.name]
            entity = linked.get(reference.chain)
            if entity is None or entity not in candidates:
                entity = max(candidates, key=lambda candidate: seen.get(candidate, -1))
            reference.entity = linked[reference.chain] = entity
            seen[entity] = reference.mention.head


def settle_descriptions(story: Story, settled: set[Reference]) -> None:
    """Give "the lawyer" to whoever was introduced as one, and "the doctor" to the last "Dr."."""
    parse = story.parse
    seen: dict[Entity, int] = {}
    latest: dict[str, Entity] = {}
    roles: dict[Entity, set[str]] = defaultdict(set)
    for reference in story.references:
        mention, entity = reference.mention, reference.entity
        if reference.naming:
            if entity.is_person:
                seen[entity] = mention.head
                roles[entity].add(reference.naming.name.title)
                latest.update(dict.fromkeys(roles[entity], entity))
        elif story.describes_person(mention) and not (
            reference.is_vocative or reference in settled
        ):
            word = mention.word
            if named := _in_apposition(story, reference):
                reference.entity = named
                settled.add(reference)
                roles[named].add(word)
                latest[word], seen[named] = named, mention.head
            elif word in latest and word not in _NO_ROLES and parse.lower[mention.start] == "the":
                is_plain = mention.end == mention.head + 1 and mention.head - mention.start < 3
                if is_plain and mention.head - seen[latest[word]] < _SCENE:
                    reference.entity = latest[word]
                    seen[reference.entity] = mention.head
                    settled.add(reference)


def _in_apposition(story: Story, reference: Reference) -> Entity | None:
    """The person in "Mr. Grey the lawyer", "Ada, a nurse," or "her husband, Neil"."""
    parse, mention = story.parse, reference.mention
    head = mention.head
    others = [parse.heads[head]] if parse.deps[head] == "appos" else []
    others += [child for child in parse.children[head] if parse.deps[child] == "appos"]
    if parse.lower[mention.start] == "the" and parse.deps[mention.start - 1] in ("nsubj", "ROOT"):
        others.append(mention.start - 1)
    for other in filter(None, map(story.at.get, others)):
        if not other.naming or other.is_vocative or not other.entity.is_person:
            continue
        first, second = sorted((mention, other.mention), key=lambda m: m.head)
        is_adjacent = parse.lower[min(first.end, second.start) : second.start] in ([], [","])
        is_listed = parse.child(second.head, "conj") is not None
        if is_adjacent and not is_listed and other.entity.admits(reference.gender):
            return other.entity
    return None


def follow_chains(story: Story, settled: set[Reference]) -> None:
    """Give every other mention of a chain to the chain's nearest name that agrees with it."""
    anchors: dict[int, dict[str, Entity]] = defaultdict(dict)
    for reference in reversed(story.references):
        if reference.naming or reference in settled:
            _anchor(anchors[reference.chain], reference.entity)
    for reference in story.references:
        if reference.naming or reference in settled:
            _anchor(anchors[reference.chain], reference.entity)
            continue
        gender = reference.gender
        if reference.chain in anchors:
            reference.entity = anchors[reference.chain].get(gender, reference.entity)
        if not (entity := reference.entity).names and not entity.gender:
            entity.gender = gender
            entity.is_person |= bool(gender) or story.describes_person(reference.mention)


def _anchor(anchors: dict[str, Entity], entity: Entity) -> None:
    anchors[""] = entity
    for gender in (entity.gender,) if entity.gender else ("he", "she"):
        anchors[gender] = entity


def adopt_strays(story: Story) -> None:
    """A chain of nothing but "he" or "she" continues the last person who agrees with it."""
    personal = ("he", "she", "i", "you")
    described = {r.entity for r in story.references if r.mention.kind not in personal}
    latest: dict[str, Reference] = {}
    moved: dict[Entity, Entity] = {}
    for reference in story.references:
        kind, entity = reference.mention.kind, reference.entity
        if kind in ("he", "she") and entity not in described and entity not in moved:
            before = latest.get(kind)
            is_near = before and reference.mention.head - before.mention.head < _RECENT
            moved[entity] = before.entity if before and is_near else entity
        entity = reference.entity = moved.get(entity, entity)
        if entity.gender and kind not in ("i", "you") and not reference.is_vocative:
            latest[entity.gender] = reference

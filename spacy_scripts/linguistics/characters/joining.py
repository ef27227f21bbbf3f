"""Carry the resolver's chains over to the people of the whole text.

A chain is trusted only from one name to the next: each pronoun or description goes with the
name before it. So a wrong link spoils a few mentions, and never fuses two people.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ..coreference.words import PEOPLE
from .names import Name
from .story import Entity, Reference, Story
from .turns import NARRATION
from .words import ADDRESSES, COMPANIONS, KIN

_SCENE = 3000
"""How many tokens a person stays in the reader's mind."""
_RECENT = 200
_MINOR, _HABIT = 8, 5
_RELATIVES = {
    "mother": ("mrs", ""),
    "father": ("mr", ""),
    "wife": ("mrs", "mr"),
    "husband": ("mr", "mrs"),
}
"""Each relative's title, and the title that their relation must have."""
_ELDERS = frozenset("father mother uncle aunt wife husband grandfather grandmother".split())
_NO_ROLES = PEOPLE | KIN | COMPANIONS | ADDRESSES


def settle_names(story: Story, bearers: Mapping[Name, list[Entity]]) -> None:
    """A name that several people have goes to the one that it is linked to, or the latest."""
    seen: dict[Entity, int] = {}
    linked: dict[int, Entity] = {}
    for reference in story.references:
        if reference.naming:
            candidates = bearers[reference.naming.name]
            entity = linked.get(reference.chain)
            is_fresh = entity is not None and reference.mention.head - seen[entity] < _RECENT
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


def settle_descriptions(story: Story) -> None:
    """Give "the lawyer" to whoever was introduced as one, and "the doctor" to the last "Dr."."""
    owners, habits = _stable_descriptions(story)
    named_chains = {reference.chain for reference in story.references if reference.naming}
    seen: dict[Entity, int] = {}
    latest: dict[str, Entity] = {}
    roles: dict[Entity, set[str]] = defaultdict(set)
    for reference in story.references:
        mention, entity, word = reference.mention, reference.entity, reference.mention.word
        if reference.naming:
            if entity.is_person:
                seen[entity] = mention.head
                roles[entity].add(reference.naming.name.title)
                latest.update(dict.fromkeys(roles[entity], entity))
            continue
        if reference.is_vocative or reference.is_settled or not story.describes_person(mention):
            continue
        if named := _in_apposition(story, reference):
            roles[named].add(word)
            latest[word] = named
        elif _is_role(story, reference):
            is_near = word in latest and mention.head - seen[latest[word]] < _SCENE
            named = owners.get(word) or (latest[word] if is_near else None)
            if named is None and word in habits and reference.chain not in named_chains:
                named = latest[word] = Entity(gender=reference.gender, is_person=True)
        if named:
            reference.entity, seen[named] = named, mention.head
            reference.is_settled = True


def _is_role(story: Story, reference: Reference) -> bool:
    """Whether it is as plain as "the lawyer", "the old lawyer" or "my uncle"."""
    mention = reference.mention
    is_plain = mention.end == mention.head + 1 and mention.head - mention.start < 3
    determiner = story.parse.lower[mention.start]
    if determiner == "my":  # the narrator's uncle
        return is_plain and reference.voice == NARRATION and mention.word in _ELDERS
    return is_plain and determiner == "the" and mention.word not in _NO_ROLES


def _stable_descriptions(story: Story) -> tuple[dict[str, Entity], set[str]]:
    """The roles that the text keeps for one named person, and all that it uses often."""
    votes: dict[str, Counter[Entity]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    named: dict[int, Reference] = {}
    titles: dict[str, set[Entity]] = defaultdict(set)
    for reference in story.references:
        mention = reference.mention
        if reference.naming:
            named[reference.chain] = reference
            titles[reference.naming.name.title].add(reference.entity)
        elif story.describes_person(mention):
            if holder := _in_apposition(story, reference):
                votes[mention.word][holder] += 3
            elif _is_role(story, reference):
                uses[mention.word] += 1
                before = named.get(reference.chain)
                if before and before.entity.is_person:
                    votes[mention.word][before.entity] += (
                        mention.head - before.mention.head < _RECENT
                    )
    owners: dict[str, Entity] = {}
    habits = {word for word, count in uses.items() if count >= _HABIT}
    for word in habits & _ELDERS & titles.keys():  # "my uncle" and the only "Uncle Tom"
        if len(titles[word]) == 1:
            [owners[word]] = titles[word]
    for word in habits - titles.keys():
        for entity, count in votes[word].most_common(1):
            if count > max(votes[word].total() / 2, uses[word] / 10, 2):
                owners[word] = entity
    return owners, habits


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


def follow_chains(story: Story) -> None:
    """Give every other mention of a chain to the chain's nearest name that agrees with it.

    In a long text, a name that is hardly used does not hold a chain for long, and "her sister" is
    a new person after a long silence.
    """
    anchors: dict[int, dict[str, Reference]] = defaultdict(dict)
    for reference in reversed(story.references):
        if reference.is_settled:
            _anchor(anchors[reference.chain], reference)
    is_long = len(story.parse) > _SCENE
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
            if abs(reference.mention.head - anchor.mention.head) > _RECENT * (1 + uses):
                anchor = None
        if not anchor:
            chain, head = reference.chain, reference.mention.head
            if is_long and own[chain].is_person and head - seen.get(chain, head) > 3 * _RECENT:
                own[chain] = Entity()
            seen[chain] = head
        entity = reference.entity = anchor.entity if anchor else own[reference.chain]
        if not entity.names and not entity.gender:
            entity.gender = gender
            entity.is_person |= bool(gender) or story.describes_person(reference.mention)


def _anchor(anchors: dict[str, Reference], reference: Reference) -> None:
    gender = reference.entity.gender
    anchors.update(dict.fromkeys(("", gender) if gender else ("", "he", "she"), reference))


def settle_relatives(story: Story) -> bool:
    """Ada Grey's mother is Mrs. Grey, and Mrs. Grey's husband is Mr. Grey. True if any was."""
    titled: dict[Name, Entity] = {}
    for entity in {r.entity: None for r in story.references if r.naming}:
        titled.update({name: entity for name in entity.names if name.title})
    latest: dict[str, Reference] = {}
    for reference in story.references:
        mention = reference.mention
        if mention.word not in _RELATIVES or mention.plural or reference.is_settled:
            continue
        head = story.parse.child(mention.head, "poss")
        owner = None if head is None else story.at.get(head)
        if owner is None or reference.naming or reference.is_vocative:
            continue
        title, owners_title = _RELATIVES[mention.word]
        names = sorted(owner.entity.names, key=owner.entity.names.__getitem__, reverse=True)
        usual = names[0].title if names else ""
        if owners_title:
            names = [name for name in names if name.title == owners_title]
        elif usual in ("mr", "mrs"):
            names = []
        surnames = (n.head for n in names if len(n.words) > 1 or n.title in ("miss", "mr", "mrs"))
        found = next(filter(None, (titled.get(Name(title, (s,))) for s in surnames)), None)
        before = latest.get(mention.word)
        is_unclear = owner.mention.kind == "they" or not (found or owners_title or owner.naming)
        if before and is_unclear and mention.head - before.mention.head < _SCENE:
            found = before.entity
        if found and found is not owner.entity:
            reference.entity = found
            reference.is_settled = True
            latest[mention.word] = reference
    return bool(latest)


def adopt_strays(story: Story) -> None:
    """Give "he" and "she" to the last person who agrees, if their own chain has gone astray.

    It has if it has no name or description, or if it was last described long ago and someone
    far more important has been named since.
    """
    if len(story.parse) < _SCENE:  # The resolver has seen it all, and chose not to link.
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
            if before and mention.head - before.mention.head < _RECENT:
                is_stale = mention.head - described.get(entity, mention.head) > _RECENT
                is_minor = _MINOR * max(uses[entity], 1) < uses[before.entity]
                if (is_stale and is_minor) or not (entity in nominal or entity in moved):
                    moved[entity] = before.entity
            entity = reference.entity = moved.setdefault(entity, entity)
        if entity.gender and mention.kind not in ("i", "you") and not reference.is_vocative:
            latest[entity.gender, is_told] = reference

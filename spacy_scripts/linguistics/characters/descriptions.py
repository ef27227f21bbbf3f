"""Give descriptions such as "the lawyer" and "her mother" to the people who have names."""

from bisect import bisect
from collections import Counter, defaultdict

from ..coreference.words import PEOPLE
from .joining import RECENT, SCENE
from .names import Name
from .story import Entity, Reference, Story
from .turns import NARRATION
from .words import ADDRESSES, COMPANIONS, KIN

_HABIT, _NEAR = 5, 600
_RELATIVES = {
    "mother": ("mrs", ""),
    "father": ("mr", ""),
    "wife": ("mrs", "mr"),
    "husband": ("mr", "mrs"),
}
"""Each relative's title, and the title that their relation must have."""
_ELDERS = frozenset("father mother uncle aunt wife husband grandfather grandmother".split())
_NO_ROLES = PEOPLE | KIN | COMPANIONS | ADDRESSES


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
            is_near = word in latest and mention.head - seen[latest[word]] < SCENE
            is_near = is_near or (word in latest and not latest[word].names)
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
    """The roles that the text keeps for one named person, and all that it uses often.

    An apposition, the resolver's link and an answer to a name are votes. The winner must also
    be on the scene at most uses.
    """
    votes: dict[str, Counter[Entity]] = defaultdict(Counter)
    uses: dict[str, list[int]] = defaultdict(list)
    places: dict[Entity, list[int]] = defaultdict(list)
    titles: dict[str, set[Entity]] = defaultdict(set)
    named: dict[int, Reference] = {}
    tagged = {story.tag(t): t for t in range(len(story.turns))}
    for reference in story.references:
        word, head = reference.mention.word, reference.mention.head
        if reference.naming:
            named[reference.chain] = reference
            places[reference.entity].append(head)
            titles[reference.naming.name.title].add(reference.entity)
        elif story.describes_person(reference.mention):
            if holder := _in_apposition(story, reference):
                votes[word][holder] += 6
            elif _is_role(story, reference):
                uses[word].append(head)
                before = named.get(reference.chain)
                if before and head - before.mention.head < RECENT:
                    votes[word][before.entity] += 1
                if reference in tagged:
                    votes[word].update(_called(story, tagged[reference]))
    owners: dict[str, Entity] = {}
    habits = {word for word, heads in uses.items() if len(heads) >= _HABIT}
    for word in habits & _ELDERS & titles.keys():  # "my uncle" and the only "Uncle Tom"
        if len(titles[word]) == 1:
            [owners[word]] = titles[word]
    for word in habits - titles.keys():
        for entity, count in votes[word].most_common(1):
            at = places[entity]
            near = sum(bisect(at, i - _NEAR) < bisect(at, i + _NEAR) for i in uses[word])
            is_chosen = count > max(votes[word].total() / 2, 2) and entity.is_person
            if is_chosen and 2 * near > len(uses[word]):
                owners[word] = entity
    return owners, habits


def _called(story: Story, t: int) -> Counter[Entity]:
    """Votes for those who are called by name just before and after turn `t`, and not in it."""
    called: Counter[Entity] = Counter()
    for other in range(max(t - 1, 0), min(t + 2, len(story.turns))):
        if other == t or abs(story.turns[other].start - story.turns[t].start) < RECENT:
            for entity in {r.entity for r in story.said[other] if r.naming and r.is_vocative}:
                called[entity] += -2 if other == t else 2
    return +called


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
        # "At the name of Hyde, the lawyer rose": a fronted phrase, whatever the parser says.
        is_fronted = first is other.mention and parse.lower[max(first.start - 1, 0)] == "of"
        is_listed = is_listed or (is_fronted and parse.lower[mention.start] == "the")
        if is_adjacent and not is_listed and other.entity.admits(reference.gender):
            return other.entity
    return None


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
        if before and is_unclear and mention.head - before.mention.head < SCENE:
            found = before.entity
        if found and found is not owner.entity:
            reference.entity = found
            reference.is_settled = True
            latest[mention.word] = reference
    return bool(latest)

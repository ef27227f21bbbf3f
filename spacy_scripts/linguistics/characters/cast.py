"""Turn a resolved story into records: its entities, their names, its characters and quotes."""

from bisect import bisect_left
from collections import Counter, defaultdict

from ...annotations.records import CastRecord, CharacterRecord, EntityRecord, Phrase, QuoteRecord
from ..coreference.naming import name_entity
from ..coreference.words import ANIMALS
from .names import Name, Naming
from .pronouns import Attribution
from .story import Entity, Reference, Story
from .turns import spell, spoken_words
from .words import ADDRESSES

_PRONOUNS = {"he": ("he", "him"), "she": ("she", "her"), "it": ("it",), "they": ("they", "them")}
_OFTEN = 3
"""How often someone without a name must be mentioned to be a character."""

Members = dict[Entity, list[Reference]]


def record_story(
    story: Story, attributions: list[Attribution]
) -> tuple[list[EntityRecord], CastRecord]:
    """The entities in the order of their first mentions, and what indexes them."""
    members: Members = defaultdict(list)
    for reference in sorted(story.references, key=lambda r: (r.mention.start, r.mention.end)):
        members[reference.entity].append(reference)
    speakers = {attribution.speaker for attribution in attributions}
    entities, names, characters = [], [], []
    for number, (entity, references) in enumerate(members.items()):
        forms = _forms(story, entity, references) if entity.names else {}
        record = name_entity([r.mention for r in references], next(iter(forms.values()), None))
        name = entity.label or next(iter(forms), "I" if entity.is_narrator else None)
        entities.append(record)
        names.append(name)
        if entity.is_person and _is_character(story, entity, references, entity in speakers):
            name = name or spell(story.parse, *record.mentions[record.main][:2])
            aliases = [
                a for a in (*forms, *_epithets(story, references)) if a.lower() != name.lower()
            ]
            characters.append(
                CharacterRecord(number, list(dict.fromkeys(aliases)), _pronouns(entity, references))
            )
    characters.sort(key=lambda character: -len(entities[character.entity].mentions))
    return entities, CastRecord(names, characters, _quotes(story, attributions, members))


def _forms(story: Story, entity: Entity, references: list[Reference]) -> dict[str, int]:
    """The entity's names, the most used first, each with the index of a mention of it.

    A name that is also someone else's comes last. Of two that are used as often, the fuller wins.
    """
    spellings: dict[Name, Counter[str]] = defaultdict(Counter)
    examples: dict[str, tuple[int, int]] = {}
    for k, reference in enumerate(references):
        if reference.naming:
            mention = reference.mention
            start, end, name = _without_office(story, reference.naming)
            if mention.start == start - 1 and story.parse.lower[mention.start] == "the":
                start -= 1
            text = spell(story.parse, start, end)
            text = text.title() if entity.is_person and text.isupper() and len(text) > 3 else text
            spellings[name][text] += 1
            extra = abs(mention.end - mention.start - (end - start))
            examples[text] = min(examples.get(text, (extra, k)), (extra, k))

    def rank(name: Name) -> tuple[bool, int, int, bool]:
        is_own = name in entity.names or len(name.words) > 1
        return is_own, spellings[name].total(), len(name.words), bool(name.title)

    texts = [spellings[n].most_common(1)[0][0] for n in sorted(spellings, key=rank, reverse=True)]
    return {text: examples[text][1] for text in texts}


def _without_office(story: Story, naming: Naming) -> Naming:
    """The full name in "Prime Minister Ada Grey"."""
    start, end, name = naming
    if not name.title or len(name.words) == 1 or name.gender or name.title == "doctor":
        return naming
    lower = story.parse.lower
    start = next(i for i in range(start + 1, end) if lower[i].rstrip(".") == name.words[0])
    return Naming(start, end, name._replace(title=""))


def _epithets(story: Story, references: list[Reference]) -> list[str]:
    """The descriptions that the text keeps using, such as "the lawyer"."""
    lower = story.parse.lower
    described = Counter(
        spell(story.parse, m.start, m.end).lower()
        for r in references
        if (m := r.mention).kind == "noun" and not r.naming and lower[m.start] == "the"
    )
    least = max(_OFTEN, len(references) / 200)
    return [text for text, count in described.most_common() if count >= least]


def _is_character(story: Story, entity: Entity, references: list[Reference], speaks: bool) -> bool:
    """Someone without a name must speak, be "he" or "she", or come up often."""
    if entity.names or entity.is_narrator or entity.label:
        return True
    if 2 * sum(r.mention.plural for r in references) > len(references):
        return False
    nouns = [r.mention for r in references if story.describes_person(r.mention)]
    nouns = [noun for noun in nouns if noun.word not in ADDRESSES or noun.start < noun.head]
    is_personal = any(r.mention.kind in ("he", "she") for r in references)
    if speaks:
        return bool(nouns) or is_personal
    is_human = any(noun.word not in ANIMALS for noun in nouns)
    return bool(nouns) and (is_personal or (is_human and len(references) >= _OFTEN))


def _pronouns(entity: Entity, references: list[Reference]) -> tuple[str, ...]:
    used = Counter(r.mention.kind for r in references if r.mention.kind in _PRONOUNS)
    return _PRONOUNS.get(entity.gender or max(used, key=used.__getitem__, default=""), ())


def _quotes(story: Story, attributions: list[Attribution], members: Members) -> list[QuoteRecord]:
    numbers: dict[Entity | None, int] = {entity: k for k, entity in enumerate(members)}
    nominal: Members = {}
    quotes = []
    for t, (speaker, addressee, score, _) in enumerate(attributions):
        turn, source = story.turns[t], story.tag(t)
        if source is None and speaker is not None and speaker in members:
            if speaker not in nominal:
                named = [r for r in members[speaker] if r.naming or r.mention.kind == "noun"]
                nominal[speaker] = [r for r in named if not r.is_vocative] or members[speaker]
            source = _nearest(nominal[speaker], turn.start)
        mention = source.mention if source else None
        phrase = Phrase(mention.start, mention.end, mention.head) if mention else None
        if pieces := spoken_words(story.parse, turn):
            people = numbers.get(speaker), numbers.get(addressee)
            quotes.append(QuoteRecord(pieces, *people, turn.cue, round(score, 3), phrase))
    return quotes


def _nearest(references: list[Reference], i: int) -> Reference:
    k = bisect_left(references, i, key=lambda reference: reference.mention.start)
    return min(references[max(k - 1, 0) : k + 1], key=lambda r: abs(r.mention.start - i))

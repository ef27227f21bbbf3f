"""Decide which names are one person's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from .name_use import NameUse
from .names import Name
from .story import Entity
from .words import ADDRESSES, EXCLUSIVE_TITLES, KIN, NAME_TITLES, SPELLINGS, nicknames

_RIVALS = 12
"""The most bearers of one word that are compared, which keeps the time linear."""
_CLEAR_LEAD = 2.5
_SELDOM_MET, _OFTEN_MET = 0.035, 0.15
"""How often two names may meet and still be one person's: if that is doubtful, and if likely."""


class People:
    """Joins names into entities, from the surest evidence to the weakest.

    `chosen` has the user's entity for some names. `bearers` has the one entity that each name
    stands for, or all that it may stand for.
    """

    def __init__(self, use: NameUse, chosen: Mapping[Name, Entity]) -> None:
        self._use = use
        self.bearers: dict[Name, list[Entity]] = {}
        self._by_given: dict[str, list[Entity]] = defaultdict(list)
        self._by_surname: dict[str, list[Entity]] = defaultdict(list)
        self._by_title: dict[str, list[Entity]] = defaultdict(list)
        for name, entity in chosen.items():
            self._add(name, entity)
        names = [name for name, _ in use.counts.most_common() if name not in chosen]
        for name in sorted((n for n in names if len(n.words) > 1), key=lambda n: -len(n.words)):
            self._join(name, self._fuller(name) if use.is_person(name) else [])
        singles = sorted(
            (n for n in names if len(n.words) == 1),
            key=lambda n: (n.title in ("", "master"), not n.gender),
        )
        surnames = {name.head for name in singles if self._is_surname(name)}
        for name in singles:
            is_given = not self._is_surname(name) if name.title else name.head not in surnames
            if is_given and self._by_given.get(name.head):
                self._join(name, self._by_given[name.head])
        for name in singles:
            if name not in self.bearers and not self._by_surname.get(name.head):
                self._join_nickname(name)
        for name in singles:
            if name not in self.bearers:
                self._join(name, self._sharing(name))
        first = {e: next(iter(e.names)) for bearers in self.bearers.values() for e in bearers}
        self._join_linked()
        self._join_answering()
        for name, bearers in self.bearers.items():
            self.bearers[name] = [self.bearers[first[entity]][0] for entity in bearers]

    def _add(self, name: Name, entity: Entity) -> None:
        use = self._use
        entity.names[name] = use.counts[name]
        entity.gender = use.gender(entity.names)
        entity.is_person = entity.is_person or use.is_person(name)
        self.bearers[name] = [entity]
        if entity.is_person:
            given = [w for w in name.words[:-1][:2] if len(w) > 1 and "of" not in name.words]
            indexes = [self._by_given[word] for word in given]
            if len(name.words) > 1 or entity not in self._by_given.get(name.head, ()):
                indexes.append(self._by_surname[name.head])
            for entities in (*indexes, self._by_title[name.title]):
                if len(entities) < _RIVALS and entity not in entities:
                    entities.append(entity)

    def _join(self, name: Name, candidates: Iterable[Entity]) -> None:
        use, gender = self._use, self._use.gender([name])
        fitting = [
            entity
            for entity in dict.fromkeys(() if use.is_thing(name) else candidates)
            if entity.admits(gender) and not self._clashes(name, entity)
        ]
        if not gender and len(name.words) == 1:  # "Voss" and "Dr. Voss" are Mr. Voss.
            men = [e for e in fitting if e.gender != "she" or not _is_family(name, e)]
            fitting = men or fitting
        if name.title not in ("", "miss"):
            fitting = [e for e in fitting if name.title in _titles(e)] or fitting
        scores = {entity: self._claim(name, entity) for entity in fitting}
        fitting.sort(key=scores.__getitem__, reverse=True)
        is_open = len(fitting) > 1 and scores[fitting[0]] < _CLEAR_LEAD * scores[fitting[1]]
        is_open = is_open and not use.is_narrated(name)  # A narrator keeps a name for one person.
        if is_open or (use.is_description(name) and sum(_size(e) > 2 for e in fitting) > 1):
            self.bearers[name] = fitting
        else:
            self._add(name, fitting[0] if fitting else Entity())

    def _claim(self, name: Name, entity: Entity) -> float:
        """How strong the entity's claim to the name is."""
        use = self._use
        evidence = 1 + use.answers([name], entity.names) + use.links([name], entity.names) / 2
        return float(evidence * _size(entity) ** 0.5)

    def _clashes(self, name: Name, entity: Entity) -> bool:
        """Whether their titles, or the way that the text uses them, show two people."""
        use, titles = self._use, _titles(entity)
        is_other = any(
            name.title in group - titles and titles & group for group in EXCLUSIVE_TITLES
        )
        if is_other and not (name.title == "master" and 10 * use.counts[name] < _size(entity)):
            return True
        is_part = any(name.head in other.words for other in entity.names)
        is_given = any(use.is_narrated(n) and name.head not in n.words for n in entity.names)
        is_relative = name.title not in titles or (is_given and use.is_narrated(name))
        is_relative = is_relative and bool(name.title) and _is_family(name, entity)
        if is_part and not (is_relative and use.counts[name] < 10 * _size(entity)):
            return use.meetings([name], entity.names) > _OFTEN_MET
        if not use.answers([name], entity.names) and name.title not in titles - {""}:
            if name.gender and use.leaning(entity.names) not in ("", name.gender):
                return True
            if name.title in ("mrs", "lady") and Name("miss", name.words) in use.counts:
                return True  # The daughters are known by their given names, and the mother not.
        is_habit = use.is_narrated(name) and any(map(use.is_narrated, entity.names))
        if is_habit and not is_part and use.answers([name], entity.names) < 2:
            return True
        return use.meetings([name], entity.names) > _SELDOM_MET

    def _fuller(self, name: Name) -> list[Entity]:
        """Those with this full name, give or take middle names, initials and nicknames."""
        first, last = name.words[0], name.words[-1]
        return [
            entity
            for entity in (*self._by_surname.get(last, ()), *self._by_given.get(first, ()))
            for other in entity.names
            if len(other.words) > 1
            and (
                name.words in (other.words[: len(name.words)], other.words[-len(name.words) :])
                or (other.words[-1] == last and _same_given(first, other.words[0]))
            )
            and ("jr" in name.words) == ("jr" in other.words)
        ]

    def _is_surname(self, name: Name) -> bool:
        """Whether "Mr. James" is someone other than James Grey: Henry James, say."""
        if name.title in ("mr", "mrs"):
            return bool(self._by_surname.get(name.head))
        namesakes = self._by_given.get(name.head, ())
        is_office = bool(name.title) and not name.gender and name.title not in KIN
        return is_office and not any(name.title in _titles(entity) for entity in namesakes)

    def _sharing(self, name: Name) -> list[Entity]:
        word = name.head
        found = self._by_surname.get(word, [])[:]
        if not (self._is_surname(name) and self._use.is_narrated(name)):
            found += self._by_given.get(word, ())
        if not name.title and word in NAME_TITLES and word not in KIN and word not in ADDRESSES:
            found += self._by_title.get(SPELLINGS.get(word, word), ())  # "the Colonel"
        return found

    def _join_nickname(self, name: Name) -> None:
        if name.title == "mrs" or not (formal := sorted(nicknames().get(name.head, ()))):
            return
        candidates = [entity for full in formal for entity in self._by_given.get(full, ())]
        for plain in (Name("", (full,)) for full in formal):
            if plain in self._use.counts and plain not in self.bearers:
                self._join(plain, self._sharing(plain))
            candidates += self.bearers.get(plain, ())
        self._join(name, candidates)

    def _join_linked(self) -> None:
        """Names that share no word are one if the resolver keeps linking them."""
        for (one, other), count in self._use.linked.most_common():
            if len(self.bearers[one]) == len(self.bearers[other]) == 1:
                small, large = sorted(self.bearers[one] + self.bearers[other], key=_size)
                if small is not large and 2 * count >= _size(small) and self._may_be(small, large):
                    self._merge(small, large)

    def _join_answering(self) -> None:
        """A name that is only called out belongs to whoever answers to it."""
        use = self._use
        for entity in dict.fromkeys(e for bearers in self.bearers.values() for e in bearers):
            if not entity.names or not use.is_only_spoken(entity.names):
                continue
            answers: Counter[Entity] = Counter()
            for name in entity.names:
                for speaker, count in use.answered[name].items():
                    bearers = self.bearers.get(speaker, []) if speaker else []
                    if len(bearers) == 1 and bearers[0].admits(entity.gender):
                        answers[bearers[0]] += count
            total = answers.total() + sum(use.answered[name][None] for name in entity.names)
            for other, count in answers.most_common(1):
                needed = 1 if _resemble(entity, other) else 3
                is_sure = count >= max(needed, 0.6 * total)
                is_sure = is_sure and (needed == 1 or use.is_mostly_called(entity.names))
                if is_sure and other is not entity and self._may_be(entity, other):
                    self._merge(entity, other)

    def _may_be(self, one: Entity, other: Entity) -> bool:
        if (one.label and other.label) or not one.admits(other.gender):
            return False
        if one.is_person != other.is_person and min(_size(one), _size(other)) > 1:
            return False
        if not (one.is_person and other.is_person):
            return not any(name.title for name in (*one.names, *other.names))
        is_formal = [any(map(self._is_formal, entity.names)) for entity in (one, other)]
        if all(is_formal) and not _resemble(one, other):
            return False
        return not any(self._clashes(name, other) for name in one.names)

    def _is_formal(self, name: Name) -> bool:
        """Whether it has a surname, unlike "Ada" and "the Duke of York"."""
        is_office = "of" in name.words or self._use.is_description(name)
        return bool(name.title) or (len(name.words) > 1 and not is_office)

    def _merge(self, one: Entity, other: Entity) -> None:
        other.label = other.label or one.label
        for name in one.names:
            self._add(name, other)
        one.names = {}


def _size(entity: Entity) -> int:
    return sum(entity.names.values())


def _titles(entity: Entity) -> set[str]:
    return {name.title for name in entity.names}


def _is_family(name: Name, entity: Entity) -> bool:
    return any(other.head == name.head for other in entity.names)


def _same_given(one: str, other: str) -> bool:
    short, full = sorted((one, other), key=len)
    return (
        short in (full, full[0])
        or full in nicknames().get(short, ())
        or short in nicknames().get(full, ())
    )


def _resemble(one: Entity, other: Entity) -> bool:
    """Whether a lone name of one could be short for a name of the other: "Winnie", "Winona"."""
    stems = {name.head.rstrip("ieyo")[:3] for name in one.names if len(name.words) == 1}
    stems = {stem[:2] if stem[1:2] == stem[2:] else stem for stem in stems if len(stem) > 1}
    return any(name.words[0].startswith(stem) for name in other.names for stem in stems)

"""Count how a text uses each name: the evidence on whose name it is."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import groupby, pairwise, permutations

from ..coreference.words import ANIMALS
from ..quotes import SPEECH_VERBS
from .names import Name, Naming
from .story import Reference, Story
from .turns import NARRATION
from .words import GENDER_OF, KIN, NAME_TITLES, NOT_PEOPLE

_PLACING = frozenset("in at into near through across throughout within".split())
_CROWD = 6
"""A sentence with more names than this is a list, and says little about any two."""
_NEARBY = 40
"""The most tokens between a turn and its answer, or a name and its pronoun."""


class NameUse:
    """Counts for each `Name`, and for pairs of them.

    answered: for a name that is called out, the tagged speakers before and after, with `None`
        for the narrator. linked: how often the resolver goes from one name to another.
    """

    def __init__(self, story: Story) -> None:
        self._story = story
        self.counts: Counter[Name] = Counter()
        self.answered: dict[Name, Counter[Name | None]] = defaultdict(Counter)
        self.linked: Counter[tuple[Name, Name]] = Counter()
        self._signs: dict[Name, Counter[str]] = defaultdict(Counter)
        self._together: Counter[tuple[Name, Name]] = Counter()
        named = [(r, r.naming) for r in story.references if r.naming]
        self._count_roles(named)
        self._count_links()
        self._count_pairs(named)
        self._count_turns()
        self._scores = {name: self._score(name) for name in self.counts}

    def gender(self, names: Collection[Name]) -> str:
        """By title, else by the pronouns that follow the names and by the lexicon."""
        if titled := next((name.gender for name in names if name.gender), ""):
            return titled
        he, she = (sum(self._signs[name][kind] for name in names) / 2 for kind in ("he", "she"))
        for name in names:
            person, feminine = self._story.lexicon.rate(name.words[0].capitalize())
            if self.is_description(name) or (
                len(name.words) == 1 and not name.title and name.head in KIN
            ):
                feminine = {"he": -1, "she": 1}.get(GENDER_OF.get(name.head, ""), 0)
            elif (name.title and len(name.words) == 1) or person < 0.5 or abs(feminine) < 0.9:
                feminine = 0
            he, she = he + 2.5 * (feminine < 0), she + 2.5 * (feminine > 0)
        return "" if abs(she - he) < max(1.5, (she + he) / 3) else "she" if she > he else "he"

    def leaning(self, names: Collection[Name]) -> str:
        """The gender, or else a guess from a given name that the lexicon is less sure of."""
        given = [name.words[0] for name in names if len(name.words) > 1]
        feminine = sum(self._story.lexicon.rate(g.title())[1] + g.endswith("a") for g in given)
        return self.gender(names) or (
            "" if abs(feminine) < 0.6 else "she" if feminine > 0 else "he"
        )

    def is_person(self, name: Name) -> bool:
        """Whether the name is more likely a person's than not."""
        return self._scores[name] > 0.3

    def is_thing(self, name: Name) -> bool:
        """Whether the text clearly uses it for something other than a person."""
        return self._scores[name] < -1.5

    def is_narrated(self, name: Name) -> bool:
        """Whether the narrator uses the name habitually."""
        return self._signs[name]["narrated"] >= 15

    def is_only_spoken(self, names: Collection[Name]) -> bool:
        """Whether characters call someone this, and the narrator hardly ever does."""
        narrated, called = (sum(self._signs[n][s] for n in names) for s in ("narrated", "called"))
        return called > 2 * narrated

    def is_mostly_called(self, names: Collection[Name]) -> bool:
        """Whether the names are said to their bearer more than of them."""
        return sum(2 * self._signs[name]["called"] - self.counts[name] for name in names) > 0

    def is_description(self, name: Name) -> bool:
        """Whether it has an article, like "the Miller"."""
        return 2 * self._signs[name]["the"] > self.counts[name]

    def meetings(self, ours: Collection[Name], theirs: Collection[Name]) -> float:
        """How often the names meet in a sentence or a dialogue, for each use of the rarer."""
        rarer = min(sum(self.counts[name] for name in names) for names in (ours, theirs))
        return sum(self._together[a, b] for a in ours for b in theirs) / (rarer + 10)

    def answers(self, called: Iterable[Name], speakers: Collection[Name]) -> int:
        """How often one of the `speakers` answers to one of the other names."""
        return sum(self.answered[a][b] for a in called for b in speakers)

    def links(self, ours: Iterable[Name], theirs: Collection[Name]) -> int:
        """How often the resolver links one of our names with one of theirs."""
        return sum(self.linked[min(a, b), max(a, b)] for a in ours for b in theirs)

    def _score(self, name: Name) -> float:
        """Above 0 for a person: what the lexicon knows of its words, and how it behaves."""
        if name.words == (name.head,) and name.head in NOT_PEOPLE:
            return -2
        signs, count, rate = self._signs[name], self.counts[name], self._story.lexicon.rate
        first, last = (rate(name.words[k].capitalize())[0] for k in (0, -1))
        known = (first + last) / 2
        if self.is_description(name):  # "the Miller", but not "the Grey Hotel"
            is_animate = name.head in NAME_TITLES or (name.head in ANIMALS and signs["acts"] > 0)
            known = 1 if is_animate else rate(name.head)[0] / 2 or -0.1
        elif len(name.words) > 1 and rate(name.head)[0] < -0.5 and last < 0.5:
            known = min(known, 0)
        elif len(name.words) == 2 and min(first, last) >= 0 and not rate(name.head)[0]:
            known = max(known, 0.4)
        elif signs["capitals"] == count and not name.title:
            known = -1
        personal = signs["he"] + signs["she"]
        human = 2 * signs["called"] + 1.5 * signs["acts"] + personal
        inanimate = 5 * signs["placed"] + 3 * signs["it"] + 4 * signs["plural"]
        speaks = min(signs["tagged"], 2) + 3 * signs["labelled"]
        if (
            self._story.is_report
            and not signs["labelled"]
            and (known < 0 or self.is_description(name))
        ):
            human, speaks = human / 3, 0  # In the news, ministries and firms speak too.
        elif known < -0.9 and signs["tagged"] < 3 and not signs["called"] + signs["labelled"]:
            speaks = 0
        else:
            human += 4 * signs["speaks"]
        titled = 3 * bool(name.gender) + 1.5 * bool(name.title)
        if self.is_description(name) and known < 0:  # "the King George Hotel"
            titled = 0
        return known + (human - inanimate) / (count + 2) + titled + speaks

    def _count_roles(self, named: list[tuple[Reference, Naming]]) -> None:
        parse = self._story.parse
        for reference, (start, _, name) in named:
            head, signs = reference.mention.head, self._signs[name]
            dep, governor = parse.deps[head], parse.heads[head]
            self.counts[name] += 1
            if reference.voice == NARRATION:
                signs["narrated"] += 1
            elif reference.is_vocative:
                signs["called"] += 1
            if start in self._story.labels:
                signs["labelled"] += 1
            elif parse.words[head].isupper() and len(name.words) == 1 and len(name.head) < 6:
                signs["capitals"] += 1
            if reference.mention.plural:
                signs["plural"] += 1
            if start > 0 and parse.lower[start - 1] == "the" and dep != "compound":
                signs["the"] += 1
            if dep == "nsubj":
                signs["speaks"] += parse.lemmas[governor] in SPEECH_VERBS
                signs["acts"] += parse.pos[governor] == "VERB"
                if pronoun := self._own_pronoun(head):
                    signs[pronoun] += 3
            elif dep == "pobj" and parse.lower[governor] in _PLACING:
                signs["placed"] += 1

    def _own_pronoun(self, subject: int) -> str:
        """The possessive that a subject nearly always binds: "Voss lost his licence"."""
        parse = self._story.parse
        for reference in self._story.between(subject + 1, subject + 6)[:1]:
            i, kind = reference.mention.head, reference.mention.kind
            is_bound = parse.deps[i] == "poss" or parse.lower[i].endswith("self")
            if is_bound and kind in ("he", "she", "it") and subject < parse.heads[subject] < i:
                return kind
        return ""

    def _count_links(self) -> None:
        """Only the first pronoun after a name counts: later ones may have drifted."""
        latest: dict[int, Name] = {}
        fresh: dict[int, int] = {}
        for reference in self._story.references:
            chain, mention = reference.chain, reference.mention
            if reference.naming:
                name = reference.naming.name
                if (before := latest.get(chain, name)) != name:
                    self.linked[min(before, name), max(before, name)] += 1
                latest[chain], fresh[chain] = name, mention.head + _NEARBY
            elif mention.kind in ("he", "she", "it") and mention.head < fresh.pop(chain, 0):
                self._signs[latest[chain]][mention.kind] += 1

    def _count_pairs(self, named: list[tuple[Reference, Naming]]) -> None:
        parse = self._story.parse
        for _, group in groupby(named, lambda n: (parse.sentences[n[0].mention.head], n[0].voice)):
            if 1 < len(items := list(group)) <= _CROWD:
                names = {naming.name for r, naming in items if not self._is_introduced(r)}
                self._together.update(permutations(names, 2))

    def _is_introduced(self, reference: Reference) -> bool:
        """Whether it may be another name for someone: "Ann, or Nan", "call me Nan"."""
        parse = self._story.parse
        start = reference.mention.start
        return parse.deps[reference.mention.head] in ("oprd", "attr", "appos", "ROOT") or (
            start > 0 and parse.lower[start - 1] in ("or", "as", "(")
        )

    def _count_turns(self) -> None:
        story = self._story
        tags = {t: tag for t in range(len(story.turns)) if (tag := story.tag(t))}
        called = [
            [r.naming.name for r in said if r.naming and r.is_vocative] for said in story.said
        ]
        for t, tag in tags.items():
            if tag.naming:
                self._signs[tag.naming.name]["tagged"] += 1
                for other in called[t]:
                    self._together.update(permutations([tag.naming.name, other], 2))
        outer = [t for t, turn in enumerate(story.turns) if turn.outer == NARRATION]
        for a, b in pairwise(outer):
            end, start, blocks = story.turns[a].end, story.turns[b].start, story.parse.blocks
            if start - end > _NEARBY or (start - end > 1 and blocks[start] == blocks[end - 1]):
                continue
            for asked, answer in ((a, b), (b, a)):
                reply = tags.get(answer)
                if reply and (reply.naming or reply.mention.kind == "i"):
                    for name in called[asked]:
                        self.answered[name][reply.naming.name if reply.naming else None] += 1
            if a in tags and b in tags and (one := tags[a].naming) and (two := tags[b].naming):
                self._together.update(permutations([one.name, two.name], 2))

"""What the steps share: the mentions of one text, whose words they are in, and who they are."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..coreference.lexicon import Lexicon
from ..coreference.mentions import Mention
from ..coreference.words import ANIMALS
from ..parse import Parse
from .names import Name, Naming, find_names, is_clipped_i
from .turns import NARRATION, find_labels, find_turns, is_report
from .words import ADDRESSES, ENDEARMENTS, GENDER_OF, KIN, NAME_TITLES, NOT_PEOPLE

_NAMEABLE = ("name", "noun", "other")
_SOUNDS = frozenset("voice tone cry whisper reply answer letter note other one".split())
_CALLS = frozenset("yes no well now why come but then please hello hi thanks".split())


@dataclass(eq=False, slots=True)
class Entity:
    """Someone or something, with its names and how often the text uses each.

    gender: "he" or "she" if that is known. is_told: whether the narration names it.
    label: the name that the user gave it.
    """

    names: dict[Name, int] = field(default_factory=dict)
    gender: str = ""
    is_person: bool = False
    is_told: bool = False
    is_narrator: bool = False
    label: str = ""

    def admits(self, gender: str) -> bool:
        """Whether it may have this gender, which may be unknown."""
        return not gender or self.gender in ("", gender)


@dataclass(eq=False, slots=True)
class Reference:
    """A mention, and what has been worked out about it.

    chain: the number of the resolver's chain. voice: the turn that it is in, or `NARRATION`.
    naming: the name in it. is_vocative: whether it calls to someone: "Come here, Ada".
    is_settled: whether its own words say who it is, as a name or a known description does.
    """

    mention: Mention
    chain: int
    voice: int
    entity: Entity
    naming: Naming | None = None
    is_vocative: bool = False
    is_settled: bool = False

    @property
    def gender(self) -> str:
        """That of a pronoun, of a noun such as "aunt", or of a name's bearer."""
        mention = self.mention
        if mention.kind in ("he", "she"):
            return mention.kind
        if self.naming:
            return self.entity.gender
        return "" if mention.plural else GENDER_OF.get(mention.word, "")


class Story:
    """A text's turns of speech, and a `Reference` for each mention in the order of their heads.

    At first each of the resolver's chains is an entity. `at` has the reference for each head,
    `said` those in each turn, and `labels` the start of each speaker label.
    """

    def __init__(self, parse: Parse, chains: Iterable[Sequence[Mention]], lexicon: Lexicon) -> None:
        self.parse, self.lexicon = parse, lexicon
        labels = find_labels(parse, lexicon)
        self.turns, self.voices = find_turns(parse, labels)
        self.is_report = is_report(parse, self.turns)
        self.references: list[Reference] = []
        self.narrator: Entity | None = None
        self._chains = 0
        for chain in chains:
            self._add(chain)
        self.at = {r.mention.head: r for r in self.references if r.mention.kind != "coordination"}
        self.labels = {label.start for label in labels}
        self._attach(find_names(parse, lexicon, [label[:2] for label in labels]))
        self.references.sort(key=lambda reference: reference.mention.head)
        self._heads = [reference.mention.head for reference in self.references]
        tags = (self.tag(t) for t in range(len(self.turns)) if not self.is_report)
        talking = Counter(tag.mention.word for tag in tags if tag and tag.mention.kind == "noun")
        self._talking = {w for w, count in talking.items() if count > 2 and w not in _SOUNDS}
        self.said: list[list[Reference]] = [[] for _ in self.turns]
        for reference in self.references:
            if reference.voice != NARRATION:
                self.said[reference.voice].append(reference)
                if reference.mention.kind in _NAMEABLE:
                    reference.is_vocative = self._is_vocative(reference)

    def between(self, start: int, end: int) -> list[Reference]:
        """The references whose heads are among these tokens."""
        return self.references[bisect_left(self._heads, start) : bisect_left(self._heads, end)]

    def tag(self, t: int) -> Reference | None:
        """The reference that a turn's speech tag or label gives as the speaker."""
        head = self.turns[t].tag
        return None if head is None else self.at.get(head)

    def describes_person(self, mention: Mention) -> bool:
        """Whether it is a singular noun for a person, an animal, or anything that keeps talking."""
        word = mention.word
        if mention.kind not in ("noun", "name") or mention.plural:
            return False
        is_listed = word in GENDER_OF or word in ANIMALS or word in self._talking
        return is_listed or self.lexicon.rate(word)[0] > 0.5

    def _add(self, chain: Sequence[Mention]) -> None:
        entity, voices = Entity(), self.voices
        chain = [
            replace(m, kind="i", word="i", name=()) if is_clipped_i(self.parse, m.head) else m
            for m in chain
        ]
        self.references += [Reference(m, self._chains, voices[m.head], entity) for m in chain]
        self._chains += 1

    def _attach(self, namings: list[Naming]) -> None:
        """Give each name to the mentions that its words head. One that has none gets one."""
        parse, at = self.parse, self.at
        spans = {(r.mention.start, r.mention.end) for r in self.references}
        referring = {n.name for n in namings if n.end - 1 in at}
        tags = {turn.tag for turn in self.turns}
        told = {n.name for n in namings if self.voices[n.start] == NARRATION}
        counts = Counter(naming.name for naming in namings)
        for naming in namings:
            start, end, name = naming
            is_office = name.head in NAME_TITLES and name.head not in GENDER_OF and not name.title
            if is_office and counts[name] < 3 and start not in self.labels and len(name.words) < 3:
                continue  # "the Iranian President" is a description.
            if name.words == (name.head,) and name.head in KIN and name not in told:
                continue  # "Mother" depends on who speaks.
            if "of" in name.words:
                end = parse.lower.index("of", start)
            heads = [i for i in range(start, end) if i in at]
            is_missed = name in referring and parse.deps[end - 1] not in ("amod", "compound")
            if not heads and (start, end) not in spans and (is_missed or end - 1 in tags):
                self._add([Mention(start, end, end - 1, "name", name.head)])
                at[end - 1] = self.references[-1]
                heads = [end - 1]
            for i in heads[-1:] if name.title or end - 1 in at else heads:
                if at[i].mention.kind in _NAMEABLE or start in self.labels:
                    at[i].naming = naming
            for i in range(start, end) if heads else ():
                at[i] = at[heads[-1]] if at[heads[-1]].naming else at.get(i, at[heads[-1]])

    def _is_vocative(self, reference: Reference) -> bool:
        """Whether it is set off by punctuation, and neither in a list nor an apposition."""
        parse, mention = self.parse, reference.mention
        start, end = reference.naming[:2] if reference.naming else (mention.head, mention.head + 1)
        lower = parse.lower
        end += end < len(parse) and lower[end] in ("dear", "darling", "dearest")
        if end < len(parse) and lower[end][0] not in ",.!?;:—–-\n…":
            return False
        word = lower[mention.head]
        if word in NOT_PEOPLE or mention.plural:
            return False
        if not (reference.naming or word in ADDRESSES or self.describes_person(mention)):
            return False
        before = start - 1
        while before >= 0 and lower[before] in ENDEARMENTS:
            before -= 1
        if before >= 0 and lower[before][-1].isalnum() and lower[before] not in _CALLS:
            return False
        if "poor" in lower[before + 1 : start] and "my" not in lower[before + 1 : start]:
            return False
        if lower[end : end + 2] in ([",", "who"], [",", "whom"], [",", "whose"]):
            return False
        host = self.at.get(before - 1) if before > 0 and lower[before] == "," else None
        if host is not None and reference.naming and not host.naming:
            is_owned = host.mention.start < host.mention.head  # "my brother, Tom, came"
            return not (is_owned and host.mention.word in KIN and lower[end : end + 1] == [","])
        return True

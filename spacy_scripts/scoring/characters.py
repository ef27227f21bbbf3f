"""Score characters and speakers against a labelled novel.

A link is right only if the entity's name identifies the right character.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

Json = Mapping[str, Any]
Count = tuple[int, int]
"""How many were right, and out of how many."""

CHARACTERS = "main and middling characters that are one entity, rightly named"
SPEAKERS = "quotes with the right speaker"
FIRST_PERSON = '"I" in speech'
SECOND_PERSON = '"you" in speech'
THIRD_PERSON = '"he", "she" and "him" in speech'
TAGS = '"he" and "she" in speech tags'
MEASURES = (CHARACTERS, SPEAKERS, FIRST_PERSON, SECOND_PERSON, THIRD_PERSON, TAGS)

_WHOLE = 0.85
"""The share of a character's names' mentions that must be in one entity."""
_WORD = re.compile(r"[^\W\d_]+")
_TAG_REACH = 150


class Answers(NamedTuple):
    """What a system found, by character offsets. Each name is that of an entity.

    mentions: `(start, end, entity)`. names: each entity's name.
    quotes: `(start, end, speaker)` for each piece of an outermost quote, in order.
    """

    mentions: Sequence[tuple[int, int, int]]
    names: Sequence[str]
    quotes: Sequence[tuple[int, int, int | None]]


class Cast:
    """The labelled characters, each with its aliases."""

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        self.bearers: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for character, names in aliases.items():
            for name in names:
                self.bearers[name_words(name)].add(character)
        self._identified: dict[str, str | None] = {}

    def identify(self, name: str) -> str | None:
        """The only character with this alias, or else with an alias that has all its words."""
        if name not in self._identified:
            words = name_words(name)
            found = self.bearers.get(words) or {
                character
                for alias, characters in self.bearers.items()
                if words and set(words) <= set(alias)
                for character in characters
            }
            self._identified[name] = min(found) if len(found) == 1 else None
        return self._identified[name]


def name_words(name: str) -> tuple[str, ...]:
    """A name's words in lower case, without an article."""
    words = _WORD.findall(name.lower())
    return tuple(words[1:] if words[:1] in (["the"], ["a"], ["an"]) else words)


def score_novel(novel: Json, answers: Answers) -> dict[str, list[Count]]:
    """For each measure, a count for each character or quote. `novel` is a row of PDNC."""
    text, characters = novel["text"], novel["characters"]
    cast = Cast({c["name"]: [c["name"], *c["aliases"]] for c in characters})
    entity_at: dict[int, int] = {}
    for start, end, entity in sorted(answers.mentions, key=lambda m: m[0] - m[1]):
        entity_at.update(dict.fromkeys(range(start, end), entity))

    def who(entity: int | None) -> str | None:
        return None if entity is None else cast.identify(answers.names[entity])

    counts: dict[str, list[Count]] = defaultdict(list)
    entities: dict[str, Counter[int | None]] = defaultdict(Counter)
    for character, end in _name_mentions(text, cast):
        entities[character][entity_at.get(end - 1)] += 1
    for character in (c["name"] for c in characters if c["category"] != "minor"):
        for main, count in entities[character].most_common(1):
            is_whole = count >= _WHOLE * entities[character].total()
            counts[CHARACTERS].append((is_whole and who(main) == character, 1))

    names = {c["name"] for c in characters}
    for quote in novel["quotations"]:
        speaker, *addressees = (
            name if name in names else cast.identify(name) or name
            for name in (quote["speaker"], *quote["addressees"])
        )
        spans = [(span["start"], span["end"]) for span in quote["spans"]]
        counts[SPEAKERS].append((who(_speaker(answers, spans)) == speaker, 1))
        words = [word for span in spans for word in _WORD.finditer(text, *span)]
        for measure, pronoun, right in (
            (FIRST_PERSON, "i", [speaker]),
            (SECOND_PERSON, "you", addressees),
        ):
            found = [who(entity_at.get(w.start())) for w in words if w[0].lower() == pronoun]
            if found and right:
                counts[measure].append((sum(name in right for name in found), len(found)))
        if (at := _tag_pronoun(text, quote)) is not None:
            counts[TAGS].append((who(entity_at.get(at)) == speaker, 1))
    return counts


def _name_mentions(text: str, cast: Cast) -> Iterator[tuple[str, int]]:
    """Each place where an alias of only one character ends, and is no part of a longer name."""
    words = list(_WORD.finditer(text))
    lower = [word[0].lower() for word in words]
    longest = max(map(len, cast.bearers), default=0)
    name_parts = {word for alias in cast.bearers for word in alias}

    def is_joined(k: int) -> bool:
        """Whether the words `k - 1` and `k` are of one name."""
        if not 0 < k < len(words) or not {lower[k - 1], lower[k]} <= name_parts:
            return False
        between = text[words[k - 1].end() : words[k].start()]
        is_close = between.isspace() or (between.strip() == "." and len(lower[k - 1]) < 4)
        return is_close and words[k - 1][0].istitle() and words[k][0].istitle()

    k = 0
    while k < len(words):
        ends = range(min(k + longest, len(words)), k, -1) if lower[k] in name_parts else ()
        end = next((end for end in ends if tuple(lower[k:end]) in cast.bearers), None)
        if end and words[end - 1][0][0].isupper() and not (is_joined(k) or is_joined(end)):
            bearers = cast.bearers[tuple(lower[k:end])]
            if len(bearers) == 1:
                yield min(bearers), words[end - 1].end()
        k = end or k + 1


def _speaker(answers: Answers, spans: list[tuple[int, int]]) -> int | None:
    """Who is given most of these characters."""
    overlaps: Counter[int | None] = Counter()
    for start, end in spans:
        k = max(bisect_right(answers.quotes, start, key=lambda quote: quote[0]) - 1, 0)
        while k < len(answers.quotes) and answers.quotes[k][0] < end:
            first, last, speaker = answers.quotes[k]
            if last > start:
                overlaps[speaker] += min(last, end) - max(first, start)
            k += 1
    return max(overlaps, key=overlaps.__getitem__, default=None)


def _tag_pronoun(text: str, quote: Json) -> int | None:
    """Where the "he" or "she" of a quote's labelled speech tag is."""
    words = (quote["referring_expression"] or "").split()
    if quote["type"] != "anaphoric" or {"he", "she"}.isdisjoint(map(str.lower, words[:2])):
        return None
    start, end = quote["spans"][0]["start"], quote["spans"][0]["end"]
    tag = re.compile(r"\b" + r"\s+".join(map(re.escape, words)))
    found = tag.finditer(text, max(start - _TAG_REACH, 0), quote["spans"][-1]["end"] + _TAG_REACH)
    nearest = min(
        found, key=lambda m: min(abs(m.start() - end), abs(m.end() - start)), default=None
    )
    pronoun = nearest and re.compile(r"\bs?he\b", re.I).search(text, *nearest.span())
    return pronoun.start() if pronoun else None

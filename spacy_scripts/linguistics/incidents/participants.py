"""Who and what took part in an incident, and how many they were."""

from collections.abc import Iterable, Sequence

from ...annotations.incidents import ParticipantRecord
from ...annotations.records import EntityRecord, Phrase
from ..events.linking import ArgumentBuilder
from ..events.times import is_time
from ..parse import Parse
from .mentions import Mention

_MAX_LENGTH = 15
_MAX_PARTICIPANTS = 30
_ROLES = frozenset("subject object recipient of on with against between into".split())
_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {word: n for n, word in enumerate(_UNITS, 1)} | {
    word: 10 * n for n, word in enumerate(_TENS, 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MAX_DIGITS = 15


class ParticipantReader:
    """Reads the participants of one Doc's incidents."""

    def __init__(self, parse: Parse, entities: Sequence[EntityRecord]) -> None:
        self._parse = parse
        self._builder = ArgumentBuilder(parse, entities, _MAX_LENGTH)

    def participants(
        self, mentions: Iterable[Mention], places: Iterable[Phrase]
    ) -> list[ParticipantRecord]:
        """Each entity or head word once, unless it comes again with another number."""
        parse = self._parse
        settings = {place.head for place in places}
        found: dict[tuple[int | str, int | None], ParticipantRecord] = {}
        for mention in mentions:
            known = {argument[1][2]: argument for argument in mention.arguments}
            for role, head in mention.heads:
                if role not in _ROLES or head in settings or is_time(parse, head):
                    continue
                _, phrase, entity, _ = known.get(head) or self._builder.argument(role, head)
                number = number_of(parse, head)
                key = parse.lemmas[head] if entity is None else entity, number
                if key not in found and len(found) < _MAX_PARTICIPANTS:
                    found[key] = ParticipantRecord(role, phrase, entity, number)
        return list(found.values())


def number_of(parse: Parse, head: int) -> int | None:
    """The number in "12 passengers", "two dozen men" or "three of the crew"."""
    last = head if parse.pos[head] == "NUM" else parse.child(head, "nummod")
    if last is None or last > head:
        return None
    if last != head and parse.tags[head] in ("NN", "NNP") and parse.pos[last - 1] == "PROPN":
        return None  # "a Boeing 737 jet"
    first = last
    while (
        last + 1 < head
        and last - first < 6
        and parse.pos[last + 1] in ("NUM", "CCONJ")
        and _continues(parse, last)
    ):
        last += 1
    while first and last - first < 6 and _continues(parse, first - 1):
        first -= 1
    total = part = 0.0
    for word in parse.lower[first : last + 1]:
        digits = word.replace(",", "")
        if word in _SCALES:
            part = (part or 1) * _SCALES[word]
            if _SCALES[word] > 100:
                total, part = total + part, 0
        elif word in _VALUES:
            part += _VALUES[word]
        elif digits.replace(".", "", 1).isdecimal() and len(digits) <= _MAX_DIGITS:
            part = float(digits)
    total += part
    return round(total) if 0 < total < 10**_MAX_DIGITS and round(total, 6) % 1 == 0 else None


def _continues(parse: Parse, word: int) -> bool:
    """Whether a word is part of the number that follows it."""
    if parse.lower[word] == "and":
        return parse.lower[word - 1] in _SCALES
    if parse.lower[word] == "-":
        return parse.lower[word - 1] in _TENS
    return parse.pos[word] == "NUM" and not parse.lower[word + 1][0].isdigit()

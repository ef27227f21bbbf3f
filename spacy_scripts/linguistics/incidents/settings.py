"""The times and places in a text, and the triggers that they belong to."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from ...annotations.dates import WEEKDAYS
from ...annotations.records import Phrase
from ..events.times import is_time
from ..parse import Parse
from ..phrases import noun_phrase, shorten
from .words import OCCURRING

# A date is a pattern over one letter for each word.
_LETTERS = {
    word: letter
    for letter, words in {
        "M": """january february march april may june july august september october november
            december jan feb mar apr jun jul aug sep sept oct nov dec""",
        "W": " ".join(WEEKDAYS),
        "R": "today yesterday tomorrow tonight",
        "P": "morning afternoon evening night",
        "L": "last this next",
        "U": "hour hours day days week weeks weekend month months year years decade decades",
        "N": "a an one two three four five six seven eight nine ten eleven twelve twenty",
        "A": "ago",
        "o": "of",
        ",": ",",
        ".": ".",
    }.items()
    for word in words.split()
}
_SHAPES = {
    "Y": re.compile(r"(1\d|20)\d\d"),
    "D": re.compile(r"([012]?\d|3[01])(st|nd|rd|th)?"),
    "N": re.compile(r"\d{2,3}"),
}
_DATE = re.compile(r"(W,?)?(Do?M|M\.?D(?!U))(,?Y)?|M[o,.]?Y|[ND]UA|L?WP?|RP?|L[PUM]|M|Y")
_NOT_DURING = frozenset("since until till before after by than from between to for".split())
_TIME_PREPOSITIONS = frozenset({"in", "on", "of", "during", "early", "late", "the", "a"})
_PLACE_PREPOSITIONS = frozenset("in at near off outside inside across throughout".split())
_SURFACES = frozenset({"on", "over", "into", "along", "onto"})
_PLACE_NOUNS = frozenset(
    """airport area avenue base bay beach border bridge building camp capital center centre church
    city coast country county court district farm field forest garden harbor harbour highway hill
    home hospital hotel house island jungle lake market mine mosque mount mountain motorway
    neighborhood neighbourhood ocean office park port prison province region restaurant river
    road room runway school sea square stadium state station store street suburb town valley
    village""".split()
)
_DIRECTIONS = re.compile(r"(north|south)?(east|west)?")
_AIMED = frozenset("look stare glance smile laugh gaze nod shout believe aim point fire".split())
_POSTED = frozenset({"posted", "published", "updated"})
_TOGETHER = frozenset({"when", "while", "as", "after"})
_DURING = {
    "pobj": ("in", "during", "after", "by"),
    "pcomp": ("in", "after", "before", "by", "while"),
}
_PERSONS = frozenset("i me my you he him his she her".split())
_STORY_SHARE = 0.045
_MAX_CLIMB = 6
_MAX_PLACE = 10


def find_times(parse: Parse, triggers: Collection[int]) -> dict[int, Phrase]:
    """The date that each trigger has, if any."""
    words = [i for i, tag in enumerate(parse.pos) if tag != "SPACE"]
    letters = "".join([_letter(parse.words[i]) for i in words])
    times: dict[int, Phrase] = {}
    for found in _DATE.finditer(letters):
        start, end = words[found.start()], words[found.end() - 1] + 1
        head = next((i for i in range(start, end) if not start <= parse.heads[i] < end), start)
        if found[0][0] == "L" and parse.lower[start - 1] == "the":  # "the next week" is no date
            continue
        if found[0] in ("M", "Y") and not _is_bare_date(parse, start):
            continue
        owner = _owner(parse, head, triggers, _NOT_DURING)
        if owner is None or ("D" in found[0] and _is_dateline(parse, start, end, owner)):
            continue
        if owner not in times or "Y" in found[0] or "D" in found[0]:
            times[owner] = Phrase(start, end, head)
    return times


def find_places(parse: Parse, triggers: Collection[int]) -> dict[int, Phrase]:
    """The place that each trigger has, if any. One with a name comes before one without."""
    places: dict[int, Phrase] = {}
    for noun in [i for i, dep in enumerate(parse.deps) if dep == "pobj"]:
        if _is_place(parse, noun):
            owner = _owner(parse, parse.heads[noun], triggers, ())
            if owner is not None and (owner not in places or not is_named(parse, places[owner])):
                places[owner] = _place_phrase(parse, noun)
    return places


def date_parts(parse: Parse, start: int, end: int) -> dict[str, str]:
    """A date's year (Y), month (M), day (D), weekday (W) and word such as "today" (R)."""
    parts = {_letter(word): word.lower() for word in parse.words[start:end]}
    if "A" in parts:  # the 3 of "3 days ago" is no day of the month
        return {}
    found = {unit: parts[unit][: 4 if unit == "Y" else 3] for unit in "YMWR" if unit in parts}
    return found | {"D": parts["D"].rstrip("stndrh").lstrip("0")} if "D" in parts else found


def is_story(parse: Parse) -> bool:
    """Whether the text has the pronouns of narration, where "wept" twice is two happenings."""
    return sum(word in _PERSONS for word in parse.lower) > max(_STORY_SHARE * len(parse), 1)


def is_named(parse: Parse, phrase: Phrase) -> bool:
    """Whether a phrase has a proper name in it."""
    return "PROPN" in parse.pos[phrase.start : phrase.end]


def scenes(parse: Parse, triggers: Collection[int]) -> Iterator[tuple[int, int]]:
    """Pairs that share their time and place: "died in a crash", "crashed, killing six"."""
    heads, deps, lower = parse.heads, parse.deps, parse.lower
    for word in triggers:
        head, dep = heads[word], deps[word]
        if lower[head] in _DURING.get(dep, ()):
            head = heads[head]
        elif dep == "advcl":
            mark = parse.child(word, "mark", "advmod")
            if parse.tags[word] != "VBG" and (mark is None or lower[mark] not in _TOGETHER):
                continue
        elif dep not in ("conj", "xcomp", "nsubj") or (dep == "nsubj" and _came_first(parse, word)):
            continue
        if head in triggers and head != word:
            yield word, head


def _came_first(parse: Parse, noun: int) -> bool:
    """Whether a subject came before its verb, as in "The crash prompted an inquiry"."""
    return parse.lemmas[parse.heads[noun]] not in ("kill", "injure", "strike", "hit", "destroy")


@lru_cache(maxsize=16384)
def _letter(word: str) -> str:
    if word[0].isdigit():
        return next((letter for letter, shape in _SHAPES.items() if shape.fullmatch(word)), " ")
    letter = _LETTERS.get(word.lower().removesuffix(".") or word, " ")
    return " " if word in ("may", "march", "mar", "august") else letter


def _is_bare_date(parse: Parse, word: int) -> bool:
    """Tell "in May" and "the 2004 tsunami" from "May left" and "in 1200 homes"."""
    if word == 0 or parse.lower[word - 1] not in _TIME_PREPOSITIONS:
        return False
    is_counting = parse.deps[word] == "nummod" and parse.tags[parse.heads[word]] == "NNS"
    return not is_counting and (parse.lower[word - 1] != "of" or parse.words[word].isdigit())


def _is_dateline(parse: Parse, start: int, end: int, owner: int) -> bool:
    """Whether a date tells when the text was written: "LIMA, May 3 -", or on a line apart."""
    if start and parse.pos[start - 1] in ("ADP", "DET") and parse.lower[start - 2] not in _POSTED:
        return False
    between = parse.words[min(end, owner) : max(start, owner)]
    is_apart = any("\n" in word for word in between)
    return is_apart or (start < owner and parse.lower[end] in ("-", "--", "–", "—", "(", "|"))


def _owner(
    parse: Parse, word: int, triggers: Collection[int], barriers: Collection[str]
) -> int | None:
    """The nearest trigger above a word, within its clause."""
    for _ in range(_MAX_CLIMB):
        head = parse.heads[word]
        if (
            head == word
            or parse.lower[head] in barriers
            or parse.blocks[head] != parse.blocks[word]
        ):
            return None
        lemma = parse.lemmas[head]
        if lemma in OCCURRING or parse.lower[head + 1 : head + 2] == ["place"]:
            subject = parse.child(head, "nsubj")
            if subject is not None and parse.deps[head] == "relcl":
                subject = parse.heads[head]
            return subject if subject in triggers else None
        if head in triggers:
            return head
        if parse.pos[head] in ("VERB", "AUX") and parse.deps[head] != "xcomp":
            return None
        word = head
    return None


def _is_place(parse: Parse, noun: int) -> bool:
    preposition = parse.heads[noun]
    word, is_name = parse.lower[preposition], parse.pos[noun] == "PROPN"
    if word in ("of", "from"):  # "north of Lima"
        before = parse.lower[preposition - 1]
        return is_name and bool(_DIRECTIONS.fullmatch(before))
    if word not in _PLACE_PREPOSITIONS and word not in _SURFACES:
        return False
    if parse.lemmas[parse.heads[preposition]] in _AIMED and word in ("at", "in", "into"):
        return False
    if parse.lemmas[noun] in _PLACE_NOUNS:
        return True
    is_word = parse.words[noun].istitle() or parse.lower[preposition + 1] == "the"
    return is_name and is_word and word in _PLACE_PREPOSITIONS and not is_time(parse, noun)


def _place_phrase(parse: Parse, noun: int) -> Phrase:
    """The noun's phrase with the region after it ("Lima, Peru"), and without any date."""
    start, end, _ = noun_phrase(parse, noun)
    region = parse.child(noun, "appos")
    if region is not None and parse.lower[end : end + 1] == [","] and end < region < end + 4:
        end = region + 1 if set(parse.pos[end + 1 : region + 1]) == {"PROPN"} else end
    for i in range(noun + 1, end):
        if _letter(parse.words[i]) in "MWRLY" or parse.lower[i] in ("on", "with", "for", "at"):
            end = i
            break
    while end - 1 > noun and parse.pos[end - 1] in ("ADP", "PUNCT", "SPACE", "DET", "ADV"):
        end -= 1
    return shorten(parse, Phrase(start, end, noun), _MAX_PLACE)

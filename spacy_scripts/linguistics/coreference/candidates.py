"""Choose the few mentions that each mention is compared with.

The number for each mention is bounded, which makes resolution linear in a text's length.
"""

from collections import defaultdict
from collections.abc import Iterator

from ..parse import Parse
from .mentions import Mention
from .places import Place
from .words import ANIMALS, COLLECTIVES, WEATHER

Choice = tuple[int, list[int]]
"""A mention's index and those of its candidates in text order."""

PARTICIPANTS = ("i", "you", "we")
_THIRD_PERSON = ("he", "she", "it", "they")
_NEAR, _NEAR_INDEFINITE, _AHEAD = 20, 4, 5
_DEFINITE = frozenset("the this that these those my your his her its our their".split())


def find_candidates(
    parse: Parse, mentions: list[Mention], places: list[Place], namesakes: list[int]
) -> list[Choice]:
    """The mentions that have candidates, each after all of its candidates.

    The third person comes first and quoted "I" and "you" last, so that they can refer to a
    speaker who is named only after the quotation. One that `namesakes` has settled needs none.
    """
    takes_part = list(map(_takes_part, mentions, places))
    third = list(_third_person(parse, mentions, places, namesakes, takes_part))
    rest = list(_participants(mentions, places, takes_part)) if any(takes_part) else []
    rest.sort(key=lambda choice: places[choice[0]].voice.quoted)
    return [(i, sorted(set(found))) for i, found in third + rest if found and namesakes[i] == i]


def widen_candidates(
    parse: Parse,
    mentions: list[Mention],
    places: list[Place],
    namesakes: list[int],
    choices: list[Choice],
) -> list[Choice]:
    """Add the nearest mentions of any kind and, for a pronoun, the names just after it.

    Those that follow a mention come first among its candidates, as if they were the farthest.
    """
    narrow, takes_part = dict(choices), list(map(_takes_part, mentions, places))
    third = [i for i, part in enumerate(takes_part) if not part]
    wide = []
    for n, i in enumerate(third):
        mention, sentence = mentions[i], parse.sentences[mentions[i].head]
        is_indefinite = mention.kind == "noun" and parse.lower[mention.start] not in _DEFINITE
        near = third[max(n - (_NEAR_INDEFINITE if is_indefinite else _NEAR), 0) : n]
        ahead = [
            j
            for j in third[n + 1 : n + 1 + _AHEAD * (mention.kind in _THIRD_PERSON)]
            if mentions[j].kind in ("name", "noun")
            and parse.sentences[mentions[j].head] == sentence
        ]
        if namesakes[i] == i and (found := ahead[::-1] + sorted({*near, *narrow.get(i, ())})):
            wide.append((i, found))
    return wide + [choice for choice in choices if takes_part[choice[0]]]


def _takes_part(mention: Mention, place: Place) -> bool:
    return mention.kind in PARTICIPANTS or (place.addresses and not mention.name)


def _third_person(
    parse: Parse,
    mentions: list[Mention],
    places: list[Place],
    namesakes: list[int],
    takes_part: list[bool],
) -> Iterator[Choice]:
    seen: dict[str, list[int]] = defaultdict(list)
    by_word: dict[str, list[int]] = defaultdict(list)
    for i, mention in enumerate(mentions):
        if takes_part[i] or is_empty(parse, mention):
            continue
        kind, groups = mention.kind, _groups(mention)
        found = by_word[mention.word][-3:]
        if namesakes[i] != i:
            found = []
        elif kind in ("he", "she"):
            group = groups[0]
            found += (
                seen[group][-10:] + seen["narrated " + group][-4:] + seen["named " + group][-3:]
            )
        elif kind in ("it", "they"):
            found += seen[groups[0]][-10:]
            if kind == "they":
                found += seen["named thing"][-2:] + seen["male"][-1:] + seen["group"][-2:]
        elif mention.name:
            for word in (*mention.name, initials(mention)):
                found += by_word[word][-3:]
            if not found or not mention.person < 0:
                found += seen[groups[0]][-5:]
        elif kind != "noun" or parse.lower[mention.start] in _DEFINITE:
            group = groups[0]
            found += seen[group][-3 if group == "thing" else -7 :] + seen["named " + group][-3:]
        if found:
            yield i, found

        by_word[mention.word].append(i)
        if len(mention.name) > 1 or (mention.name and kind == "noun"):
            for word in {*mention.name, initials(mention)} - {mention.word}:
                by_word[word].append(i)
        if mention.word in COLLECTIVES:
            seen["group"].append(i)
        for group in groups:
            seen[group].append(i)
            if mention.name:
                others = [j for j in seen["named " + group][-4:] if namesakes[j] != namesakes[i]]
                seen["named " + group] = [*others, i]
            if group != "thing" and not places[i].voice.quoted:
                seen["narrated " + group].append(i)


def initials(mention: Mention) -> str:
    """ "un" for "United Nations", and for "U.N." itself."""
    if len(mention.name) > 1:
        return "".join([word[:1] for word in mention.name])
    return mention.name[0].replace(".", "")


def is_empty(parse: Parse, it: Mention) -> bool:
    """Whether it refers to nothing, as in "it rained", "it was sunny" or "it is said that"."""
    verb, role = parse.heads[it.head], parse.deps[it.head]
    if it.kind != "it" or role not in ("nsubj", "nsubjpass"):
        return False
    if parse.deps[verb] == "aux":
        verb = parse.heads[verb]
    if role == "nsubjpass" or parse.lemmas[verb] in ("be", "seem", "appear"):
        clause = parse.child(verb, "ccomp")
        if clause is not None and clause > verb and parse.child(clause, "mark") is not None:
            return True
    return parse.lemmas[parse.child(verb, "acomp") or verb] in WEATHER


def _groups(mention: Mention) -> tuple[str, ...]:
    """The groups that a mention may belong to, the likeliest first."""
    if mention.plural:
        return ("plural", "thing") if mention.name else ("plural",)
    if mention.gender:
        return ({"he": "male", "she": "female", "it": "thing"}[mention.gender],)
    people = ("female", "male") if mention.feminine > 0 else ("male", "female")
    if mention.person > 0.8:
        return people
    if mention.word in ANIMALS:
        return ("thing", *people)
    if mention.person > 0:
        return (*people, "thing")
    return ("thing", *people) if mention.person > (-0.9 if mention.name else -0.7) else ("thing",)


def _participants(
    mentions: list[Mention], places: list[Place], takes_part: list[bool]
) -> Iterator[Choice]:
    index = {m.head: i for i, m in enumerate(mentions) if m.kind != "coordination"}
    addressed: dict[int, list[int]] = defaultdict(list)
    for i, place in enumerate(places):
        if place.addresses and not takes_part[i]:
            addressed[place.voice.turn].append(i)
    seen: dict[str, list[int]] = defaultdict(list)
    for i, (mention, place) in enumerate(zip(mentions, places, strict=True)):
        voice, kind = place.voice, mention.kind
        if takes_part[i]:
            found = seen[kind][-3:]
            if kind == "we":
                found += seen["plural"][-3:] + seen["quoted we"][-3:] * voice.quoted
            elif voice.quoted:
                found = seen["i"][-1:] + seen["quoted"][-8:] + seen["person"][-5:]
                speakers = [index.get(head) for head in voice[2:]]
                found += [j for j in speakers if j is not None and not places[j].voice.quoted]
                for turn in (voice.turn - 1, voice.turn, voice.turn + 1):
                    found += addressed[turn][:2]
            else:
                found += seen["narrated"][-4:]
            yield i, found
            if voice.quoted:
                seen["quoted we" if kind == "we" else "quoted"].append(i)
            else:
                seen[kind].append(i)
                seen["narrated"].append(i)
        elif mention.plural:
            seen["plural"].append(i)
        elif mention.person > 0 and not voice.quoted:
            seen["person"].append(i)

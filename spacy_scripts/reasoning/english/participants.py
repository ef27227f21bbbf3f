"""What kind of participant a mention names, from its words alone."""

import re
from enum import Enum
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any

from spacy.lang.en.stop_words import STOP_WORDS

from ...data import DATA
from ...linguistics.coreference.words import (
    ANIMALS,
    COLLECTIVES,
    GENDERS,
    INSTITUTIONS,
    PRONOUNS,
    TITLES,
)
from ...models.heads import heads_from_bytes
from ...weights import read_weights


class Kind(Enum):
    """People feel and have bodies, institutions only act and decide, and things do neither."""

    PERSON = "person"
    INSTITUTION = "institution"
    ANIMAL = "animal"
    THING = "thing"


_PEOPLE = (TITLES - {"count", "major", "general"}) | frozenset(
    """anyone anybody everyone everybody nobody someone somebody people children men women others
    couple family crowd audience crew class staff parent burglar rebel""".split()
)
_INSTITUTIONS = (COLLECTIVES | INSTITUTIONS) - {"island", "region", "capital", "party"} | frozenset(
    "authorities congress court hospital ministry parliament senate union".split()
)
_PLURALS = frozenset("we you they people police children men women feet teeth mice".split())
_AFTER_HEAD = frozenset("at by for from in of on to with who that".split())


@lru_cache(maxsize=1 << 14)
def kind_of(mention: str) -> Kind:
    """The kind of a mention in lower case."""
    if mention in PRONOUNS:
        return Kind.THING if PRONOUNS[mention] == "it" else Kind.PERSON
    head = head_of(mention)
    singular = re.sub("ies$", "y", head).removesuffix("s")
    if {head, singular} & _PEOPLE or is_name(mention):
        return Kind.PERSON
    if {head, singular} & _INSTITUTIONS:
        return Kind.INSTITUTION
    if {head, singular} & ANIMALS:
        return Kind.ANIMAL
    person = max(_traits(head)[0], _traits(singular)[0]) > 0.5
    return Kind.PERSON if person else Kind.THING


@lru_cache(maxsize=1 << 14)
def is_name(mention: str) -> bool:
    """Whether a mention in lower case is a person's name, as "jim" and "mrs. hill" are."""
    words = mention.replace(".", "").split()
    if not 0 < len(words) < 4 or not all(w.isalpha() and w not in STOP_WORDS for w in words):
        return False
    if len(words) > 1 and words[0] in TITLES:
        return True
    known, first = _lexicon(), words[0]
    if first not in known and first.removesuffix("s") not in known and len(words) == 1:
        looks_like_one = len(first) < 8 and not first.endswith(("s", "ed", "ly", "ing"))
        return looks_like_one or _traits(first.title())[0] > 0.6
    common = _traits(first)[0] > 0.5 or first in ANIMALS
    is_thing = _traits(first)[0] < -0.9  # as "shampoo" is, and "mark" too
    return _traits(first.title())[0] > (0.95 if is_thing else 0.6) and not common


def is_plural(mention: str) -> bool:
    """Whether a mention in lower case takes "were"."""
    head = head_of(mention)
    if head in _PLURALS or " and " in mention:
        return True
    return bool(re.search("..[^sui']s$", head)) and head != "news" and not is_name(mention)


def pronoun_of(mention: str) -> str:
    """The subject pronoun for a mention in lower case: "they" if a person's gender is unknown."""
    if mention in PRONOUNS:
        return PRONOUNS[mention]
    if is_plural(mention):
        return "they"
    if kind_of(mention) is not Kind.PERSON:
        return "it"
    word = mention.replace(".", "").split()[0] if is_name(mention) else head_of(mention)
    feminine = _traits(word.title())[1] if is_name(mention) else 0.0
    return GENDERS.get(word, "she" if feminine > 0.7 else "he" if feminine < -0.7 else "they")


def head_of(mention: str) -> str:
    """The last word before any preposition or relative pronoun."""
    first, *rest = mention.split() or [""]
    return [first, *takewhile(lambda word: word not in _AFTER_HEAD, rest)][-1]


def _traits(word: str) -> list[float]:
    """From -1 to 1: a thing or a person, and masculine or feminine."""
    return _lexicon().get(word, [0.0, 0.0])


@cache
def _lexicon() -> dict[str, list[float]]:
    """What the light resolver knows of nouns and names."""
    file = read_weights(DATA / "coreference", "resolver.safetensors")
    [resolver] = heads_from_bytes(*file).values()
    lexicon: Any = resolver.lexicon
    return dict(zip(lexicon.words, lexicon.traits.tolist(), strict=True))

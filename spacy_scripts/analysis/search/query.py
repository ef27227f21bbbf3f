"""Read a query without a parser, which would misread "minister resigns" and "plane crashes"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import ScriptsError
from .lexicon import PARTICLES, Lexicon

SUBJECT, OBJECT, OTHER = range(3)
ANY = -1

WORD = re.compile(r"\w+")
DENIALS = frozenset("not never refuse decline fail".split())
FUNCTION_WORDS = frozenset(
    """a an the s his her its their my your our this that these those some any who what someone
    somebody something of in on at to for from by with into onto over about as and or against after
    before during be am is are was were been being do does did has have had will would can could
    may might should must""".split()
)

_NEGATION = re.compile(r"\b(?:can['’]?t|cannot|won['’]t|no one|nobody|no)\b|n['’]t\b", re.I)
_MAX_WORDS = 16
_MAX_READINGS = 3
_NOUN_SHARE = 0.3
# The share of capitals in the corpus that makes a word a name, and a word typed with one.
_NAME_SHARE, _TYPED_NAME_SHARE = 0.92, 0.75


class Word(NamedTuple):
    """A word of a query. Its `id` is `None` if the lexicon lacks it."""

    id: int | None
    is_name: bool


@dataclass(frozen=True)
class Reading:
    """A query with one word taken as what happens.

    `pivot` is that word, and `verb` the id of the verb that it is or comes from.
    `others` has each other word and its slot.
    """

    pivot: Word
    verb: int | None
    particle: int
    others: list[tuple[Word, int]]
    negated: bool
    likelihood: float


def readings(query: str, lexicon: Lexicon) -> list[Reading]:
    """The likeliest ways to read a query. With no verb, its last word is the pivot."""
    typed = WORD.findall(_NEGATION.sub(" not ", query))
    words = [word.lower() for word in typed]
    if not words:
        raise ScriptsError('The query has no words. Try one such as "police detain protester".')
    if len(words) > _MAX_WORDS:
        raise ScriptsError(f"The query has over {_MAX_WORDS} words. Describe one event.")
    ids = [lexicon.find(word) for word in words]
    bases = [
        w if i is None else lexicon.words[lexicon.lemmas[i]]
        for w, i in zip(words, ids, strict=True)
    ]
    denials = {
        at
        for at, base in enumerate(bases)
        if base in ("not", "never") or (base in DENIALS and words[at + 1 : at + 2] == ["to"])
    }
    content = [
        at for at, word in enumerate(words) if word not in FUNCTION_WORDS and at not in denials
    ]
    content = content or [len(words) - 1]

    def word_at(at: int) -> Word:
        least = _TYPED_NAME_SHARE if at and typed[at].istitle() else _NAME_SHARE
        return Word(
            i := ids[at], i is not None and lexicon.capital_shares[lexicon.lemmas[i]] > least
        )

    def read(at: int) -> Reading:
        pivot = ids[at]
        verb = lexicon.verb_of(words[at])
        share = 0.0 if verb is None else float(lexicon.verb_shares[verb])
        is_noun = pivot is None or not share or verb != lexicon.lemmas[pivot]
        particle = next((i for i in content if i > at and words[i] in PARTICLES), None)
        rest = [i for i in content if i not in (at, particle)]
        slots = [ANY] * len(rest) if is_noun else list(_slots(words, at, rest, bases[at]))
        return Reading(
            pivot=word_at(at),
            verb=verb if share else None,
            particle=-1 if particle is None else PARTICLES.index(words[particle]),
            others=[(word_at(i), slot) for i, slot in zip(rest, slots, strict=True)],
            negated=len(denials) % 2 == 1,
            likelihood=min(share, _NOUN_SHARE) if is_noun else share,
        )

    found = [read(at) for at in content if words[at] not in PARTICLES or at == content[0]]
    with_verb = sorted((r for r in found if r.verb is not None), key=lambda r: -r.likelihood)
    return with_verb[:_MAX_READINGS] or found[-1:]


def _slots(words: list[str], verb: int, others: list[int], base: str) -> Iterator[int]:
    """The slot of each other word, from its place. "Protester arrested" could be either."""
    may_be_passive = words[verb] != base and not words[verb].endswith(("s", "ing"))
    agent = words.index("by", verb) if may_be_passive and "by" in words[verb:] else None
    has_object = verb + 1 in others or words[verb + 1 : verb + 2] in (["a"], ["an"], ["the"])
    for at in others:
        if agent is not None:
            yield OBJECT if at < verb else SUBJECT if at > agent else ANY
        elif at < verb:
            yield ANY if may_be_passive and not has_object else SUBJECT
        else:
            yield OBJECT

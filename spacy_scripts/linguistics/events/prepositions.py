"""Prepositional phrases: which complete a predicate, and which only set its scene."""

from typing import NamedTuple

from ..parse import Parse
from .times import is_time

_COMPLEMENTS = frozenset(
    "to into onto toward towards from through across over about of against off out out_of up down "
    "along past around round upon at on with for".split()
)
# Places, which complete only verbs of position and motion.
_PLACES = frozenset("in inside within under beneath behind beside near by outside among".split())
_LOCATED = frozenset(
    "be live stay remain sit stand lie hide hang sleep arrive land settle dwell appear kneel "
    "go come get fall jump step sink put".split()
)
_FIXED = {
    "in": frozenset(
        "believe result participate invest engage specialize specialise succeed enrol enroll "
        "interested involved part confide trust consist work serve join compete".split()
    ),
    "after": frozenset({"look", "run", "go", "chase"}),
    "like": frozenset({"look", "feel", "sound", "seem", "be"}),
    "as": frozenset({"serve", "work", "act"}),
}
# These verbs are complete as they stand: "died at home", "said with a smile".
_COMPLETE = frozenset(
    "say ask reply answer add exclaim cry continue occur happen die begin start end resign "
    "win lose stop pause perform study graduate open close leave finish return enter sing "
    "place".split()
)
# After a preposition these make an adverb: "at last", "of course".
_SET_PHRASES = frozenset(
    "all once least last first length example instance course fact general particular short "
    "addition average purpose ever good sure rate best most present".split()
)


class Oblique(NamedTuple):
    """A prepositional phrase: its preposition, where that starts, and the head of its noun."""

    name: str
    start: int
    noun: int


def read_oblique(parse: Parse, start: int) -> Oblique | None:
    """The phrase that token `start` introduces. "Out of" and "because of" are one preposition."""
    name = parse.lower[start]
    noun = parse.child(start, "pobj")
    if noun is not None:
        if noun == start + 1 and parse.lower[noun] in _SET_PHRASES and not parse.children[noun]:
            return None
        joined = parse.deps[start + 1 : start + 2] == ["pcomp"] and noun > start + 1
        return Oblique(f"{name}_{parse.lower[start + 1]}" if joined else name, start, noun)
    inner = parse.child(start, "prep")
    noun = None if inner is None else parse.child(inner, "pobj")
    if inner is None or noun is None:
        return None
    if parse.lower[inner] == "of" or name in ("according", "due", "next", "prior", "owing"):
        return Oblique(f"{name}_{parse.lower[inner]}", start, noun)
    return Oblique(parse.lower[inner], inner, noun)


def completes(parse: Parse, head: int, oblique: Oblique) -> bool:
    """Whether the phrase is a complement of `head`: "went into town", not "went on Monday"."""
    name, start, noun = oblique
    fronted = start < head and parse.tags[start + 1] in ("WDT", "WP")
    if not fronted and not (0 < start - head < 5 and _only_adverbs(parse, head + 1, start)):
        return False
    if is_time(parse, noun):
        return False
    lemma = parse.lemmas[head]
    if lemma in _FIXED.get(name, ()):
        return True
    if name in _PLACES:
        return lemma in _LOCATED
    if name in ("at", "on", "with") and lemma in _COMPLETE:
        return False
    return name in _COMPLEMENTS


def _only_adverbs(parse: Parse, start: int, end: int) -> bool:
    return all(
        parse.pos[i] in ("ADV", "ADP", "PART", "SPACE") or parse.deps[i] in ("advmod", "prt")
        for i in range(start, end)
    )

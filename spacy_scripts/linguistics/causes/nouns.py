"""Rules for the causes that a noun states: "the cause of", "the result of", "a factor in"."""

from ..discourse.clauses import REACH
from ..parse import Parse
from .mishaps import MISHAPS, last_mishap
from .statements import Statement, find_preposition, subject_of

_CAUSE_NOUNS = {
    "cause": ("of", "for", "behind", "in"),
    "reason": ("for", "behind"),
    "factor": ("in", "behind"),
    "culprit": ("in", "behind"),
    "trigger": ("for", "of"),
    "responsible": ("for",),
}
_EFFECT_NOUNS = {"result": ("of",), "consequence": ("of",), "outcome": ("of",)}
NOUN_CUES = frozenset({*_CAUSE_NOUNS, *_EFFECT_NOUNS})

_UNKNOWN = frozenset("mystery matter subject what unknown question focus".split())
_CONTESTS = frozenset("election vote poll referendum test match game race survey study".split())


def nominal_statement(parse: Parse, noun: int) -> Statement | None:
    """As in "ice was the cause of the crash" and "the cause is thought to be ice"."""
    lemma = parse.lemmas[noun]
    if lemma not in NOUN_CUES or (equated := _equated(parse, noun)) is None:
        return None
    other, predicate = equated
    if parse.lemmas[other] in _UNKNOWN:
        return None
    found = find_preposition(parse, noun, _CAUSE_NOUNS.get(lemma) or _EFFECT_NOUNS[lemma])
    end = noun + 1 + (found is not None and found[0] == noun + 1)
    if lemma in _EFFECT_NOUNS:
        if found is None or parse.lemmas[found[1]] in _CONTESTS:
            return None
        return Statement(found[1], [other], noun, end, predicate)
    effect = found[1] if found else parse.child(noun, "relcl")
    if effect is None and lemma in ("cause", "factor", "culprit"):
        effect = last_mishap(parse, noun, 2 * REACH)
    if effect is None or effect == other:
        return None
    if lemma == "responsible" and parse.lemmas[effect] not in MISHAPS:
        return None
    return Statement(other, [effect], noun, end, predicate)


def _equated(parse: Parse, noun: int) -> tuple[int, int] | None:
    """The head of what the noun is said to be, and the word whose negation would deny it."""
    top = noun
    if parse.lower[parse.heads[noun]] in ("of", "among") and parse.tags[noun] == "NNS":
        above = parse.heads[parse.heads[noun]]  # "one of the causes"
        top = above if parse.lower[above] == "one" else noun
    dep, head = parse.deps[top], parse.heads[top]
    if dep in ("nsubj", "nsubjpass"):
        return _complement(parse, head)
    other: int | None = None
    if dep == "appos":
        other = head
    elif dep == "pobj" and parse.lower[head] == "as":
        other = _regarded(parse, head)
    elif dep == "oprd":
        other = parse.child(head, "dobj", "nsubjpass")
    elif dep in ("attr", "acomp") and parse.lemmas[head] == "be":
        is_regarded = parse.deps[head] == "pcomp" and parse.lower[parse.heads[head]] == "as"
        other = _regarded(parse, parse.heads[head]) if is_regarded else subject_of(parse, head)
    return None if other is None else (other, top)


def _complement(parse: Parse, verb: int) -> tuple[int, int] | None:
    """As in "was ice", "appears to have been ice" and "was given as ice"."""
    for _ in range(REACH):
        if parse.lemmas[verb] == "be" and (other := parse.child(verb, "attr", "ccomp")) is not None:
            return other, verb
        is_passive = parse.child(verb, "auxpass") is not None
        if is_passive and (found := find_preposition(parse, verb, ("as",))):
            return found[1], verb
        if (below := parse.child(verb, "xcomp", "acomp")) is None:
            break
        verb = below
    return None


def _regarded(parse: Parse, as_: int) -> int | None:
    """What is taken as something: "cited [ice] as" and "[ice] was ruled out as"."""
    head = parse.heads[as_]
    if parse.pos[head] != "VERB":
        return head if parse.pos[head] in ("NOUN", "PROPN") else None
    object_ = parse.child(head, "dobj")
    if object_ is None and parse.tags[head] == "VBN" and parse.child(head, "nsubj") is None:
        return subject_of(parse, head)
    return object_

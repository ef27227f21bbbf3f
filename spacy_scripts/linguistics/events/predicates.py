"""Which words make up a predicate: "refused to pay", "turned off", "was hungry"."""

from collections.abc import Iterator
from typing import NamedTuple

from ..parse import Parse, conjuncts
from .clauses import Clause
from .inflection import mend_lemma
from .negation import is_negated, negates

_MAX_VERBS = 3
_MAX_GAP = 6
_COMPLEMENTS = ("attr", "acomp", "prep")
_FILLERS = frozenset({"ADV", "AUX", "PART", "SPACE"})
_PARTICLES = frozenset(
    "up down in out on off over away back around round along aside forth".split()
)
# These say only when or how surely the next verb's event happens, so that verb is the trigger.
_LIGHT = frozenset(
    "begin start commence continue proceed keep happen chance seem appear manage help get have "
    "ought".split()
)
# Whatever follows these is an event of its own: "stood talking", "paused to look".
_POSTURES = frozenset("stand sit lie kneel stoop bend lean rise turn pause".split())
_IDIOMS = frozenset({("take", "place"), ("take", "part"), ("give", "birth"), ("catch", "fire")})
_CONTRACTIONS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}


class Predicate(NamedTuple):
    """The core of one event.

    chain: its verbs' clauses, outermost first. complement: the adjective or noun that ends it.
    """

    trigger: int
    chain: list[Clause]
    complement: int | None
    words: list[str]
    negated: bool


def find_predicates(parse: Parse, clauses: dict[int, Clause]) -> Iterator[Predicate]:
    """One predicate for each chain of verbs, and for each adjective of a copula."""
    chains: dict[int, list[Clause]] = {}
    triggers: dict[int, int] = {}
    for verb, clause in clauses.items():
        governor = clause.governor
        chains[verb], triggers[verb] = [clause], verb
        if governor is None:
            continue
        above = chains[governor.verb]
        if clause.parallel:  # "refused to pay or leave"
            chains[verb] = [*above[:-1], clause]
        elif (
            governor.verb in triggers
            and len(above) < _MAX_VERBS
            and _continues(parse, clause, governor)
        ):
            chains[verb] = [*above, clause]
            trigger = triggers.pop(governor.verb)
            light = parse.lemmas[trigger] in _LIGHT or _marks_tense(parse, clauses[trigger])
            triggers[verb] = verb if light else trigger
    for verb, trigger in triggers.items():
        if not _is_bare_auxiliary(parse, clauses[verb]):
            yield from _spell(parse, chains[verb], trigger)


def _is_bare_auxiliary(parse: Parse, clause: Clause) -> bool:
    """Whether the event is left out ("she can") or is another verb's ("she is to sing")."""
    if _verb_lemma(parse, clause.verb) == "be":
        if "xcomp" in clause.dependents and clause.dependents.keys().isdisjoint(_COMPLEMENTS):
            return True
        return any(parse.pos[i] == "VERB" for i in clause.dependents.get("acomp", ()))
    if parse.pos[clause.verb] != "AUX" or "dobj" in clause.dependents:
        return False
    return parse.tags[clause.verb] in ("MD", "TO") or parse.lemmas[clause.verb] in ("do", "have")


def _continues(parse: Parse, clause: Clause, governor: Clause) -> bool:
    """Whether two verbs with one subject tell of one event, as in "went shopping"."""
    verb = clause.verb
    if parse.heads[verb] != governor.verb or verb < governor.verb:
        return False
    if parse.deps[verb] != "xcomp":
        return False
    if parse.lemmas[governor.verb] in _POSTURES or (
        clause.infinitive and parse.lemmas[governor.verb] == "stop"
    ):
        return False
    return (
        clause.subject == governor.subject
        and not (governor.passive or governor.stative)
        and parse.lemmas[governor.verb] != "be"
        and "dobj" not in governor.dependents
        and verb - governor.verb <= _MAX_GAP
        and all(
            parse.pos[i] in _FILLERS or parse.deps[i] == "prt" or parse.lower[i] in '"“'
            for i in range(governor.verb + 1, verb)
        )
    )


def _marks_tense(parse: Parse, clause: Clause) -> bool:
    """Whether the verb only marks tense: "is going to rain", "used to swim"."""
    words = parse.lower[clause.verb : clause.verb + 2]
    return words in (["going", "to"], ["gon", "na"], ["used", "to"])


def _spell(parse: Parse, chain: list[Clause], trigger: int) -> Iterator[Predicate]:
    words: list[str] = []
    negated = False
    for clause in chain:
        if is_negated(parse, clause):
            if words:
                words.append("not")
            else:
                negated = True
        if clause is chain[-1] or not _marks_tense(parse, clause):
            word = parse.lower[clause.verb]
            is_fixed = clause.stative or (word in ("bound", "supposed") and clause is not chain[-1])
            words.append(word if is_fixed else _verb_lemma(parse, clause.verb))
            words += _particle(parse, clause)
    adjectives = _adjectives(parse, chain[-1])
    if not adjectives:
        noun = _idiom_noun(parse, chain[-1])
        ending = [] if noun is None else [parse.lower[noun]]
        yield Predicate(trigger, chain, noun, words + ending, negated)
    stem = words[:-1] if words[-1] == "be" else words
    for adjective in adjectives:
        first = adjective == adjectives[0]
        contrasted = not first and "but" in parse.lower[max(adjective - 3, 0) : adjective]
        own_not = any(negates(parse, i) for i in parse.children[adjective])
        yield Predicate(
            trigger if stem and first else adjective,
            chain,
            adjective,
            [*stem, _adjective_lemma(parse, adjective)],
            (negated and not contrasted) or own_not,
        )


def _idiom_noun(parse: Parse, clause: Clause) -> int | None:
    """An object that is no participant: "took place"."""
    noun = clause.verb + 1
    if clause.get("dobj") == noun and (parse.lemmas[clause.verb], parse.lower[noun]) in _IDIOMS:
        return None if parse.lower[noun + 1 : noun + 2] == ["of"] else noun
    return None


def _particle(parse: Parse, clause: Clause) -> list[str]:
    """The particle of a phrasal verb, which the parser may take for an adverb: "went away"."""
    verb = clause.verb
    adverbs = [
        i
        for i in clause.dependents.get("advmod", ())
        if 0 < i - verb <= 3 and parse.lower[i] in _PARTICLES
    ]
    for i in (*clause.dependents.get("prt", ()), *adverbs):
        if parse.child(i, "pobj") is None and parse.lower[i + 1 : i + 2] != ["of"]:
            return [parse.lower[i]]
    return []


def _adjectives(parse: Parse, clause: Clause) -> list[int]:
    """The predicative adjectives of "was cold and wet", "fell ill" or "made him angry"."""
    for dep in ("acomp", "attr", "oprd"):
        for head in clause.dependents.get(dep, ()):
            if _is_predicative(parse, clause, head):
                return [i for i in conjuncts(parse, head) if i == head or parse.pos[i] == "ADJ"]
    return []


def _is_predicative(parse: Parse, clause: Clause, word: int) -> bool:
    if parse.deps[word] == "acomp":
        return parse.pos[word] not in ("VERB", "AUX", "PUNCT")
    return parse.pos[word] == "ADJ" and word != clause.subject and parse.child(word, "det") is None


def _verb_lemma(parse: Parse, verb: int) -> str:
    """The lemma, without any words that the tokenizer left stuck to it: "here”—putting"."""
    word, lemma = parse.lower[verb], parse.lemmas[verb]
    return _CONTRACTIONS.get(word) or mend_lemma(word, lemma).strip("—").rpartition("—")[2]


def _adjective_lemma(parse: Parse, adjective: int) -> str:
    return parse.lemmas[adjective] if parse.pos[adjective] == "ADJ" else parse.lower[adjective]

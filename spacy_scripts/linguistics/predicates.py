"""Which words make up a predicate: "refused to pay", "turned off", "was hungry"."""

from collections.abc import Iterator
from typing import NamedTuple

from .clauses import Clause
from .negation import has_not, is_negated
from .parse import Parse, conjuncts

_MAX_VERBS = 3
_CONTRACTIONS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}


class Predicate(NamedTuple):
    """The core of one event.

    chain: its verbs' clauses, outermost first. complement: the adjective that ends it.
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
        if governor is None or len(chains[governor.verb]) >= _MAX_VERBS:
            continue
        if governor.verb in triggers and _continues(parse, clause, governor):
            chains[verb] = [*chains[governor.verb], clause]
            trigger = triggers.pop(governor.verb)
            triggers[verb] = verb if _is_auxiliary(parse, governor) else trigger
        elif clause.first is not None and clause.auxiliaries is governor.auxiliaries:
            chains[verb] = [*chains[governor.verb][:-1], clause]  # "refused to pay or leave"
    for verb, trigger in triggers.items():
        yield from _spell(parse, chains[verb], trigger)


def _continues(parse: Parse, clause: Clause, governor: Clause) -> bool:
    """Whether two verbs with one subject tell of one event, as in "went shopping"."""
    verb = clause.verb
    if parse.heads[verb] != governor.verb or verb < governor.verb:
        return False
    if parse.deps[verb] != "xcomp":
        shopping = parse.tags[verb] == "VBG" and verb == governor.verb + 1
        return shopping and parse.lemmas[governor.verb] == "go"
    return (
        clause.subject == governor.subject
        and not governor.passive
        and parse.lemmas[governor.verb] != "be"
        and "dobj" not in governor.dependents
        and "," not in parse.lower[max(verb - 2, governor.verb) : verb]
    )


def _is_auxiliary(parse: Parse, clause: Clause) -> bool:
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
        if clause is chain[-1] or not _is_auxiliary(parse, clause):
            lemma = parse.lemmas[clause.verb]
            words.append(_CONTRACTIONS.get(lemma, lemma))
            words += [parse.lower[i] for i in clause.dependents.get("prt", ())]
    adjectives = _adjectives(parse, chain[-1])
    if not adjectives:
        yield Predicate(trigger, chain, None, words, negated)
    stem = words[:-1] if words[-1] == "be" else words
    for adjective in adjectives:
        first = adjective == adjectives[0]
        contrasted = not first and "but" in parse.lower[max(adjective - 3, 0) : adjective]
        yield Predicate(
            trigger if stem and first else adjective,
            chain,
            adjective,
            [*stem, _adjective_lemma(parse, adjective)],
            (negated and not contrasted) or has_not(parse, adjective),
        )


def _adjectives(parse: Parse, clause: Clause) -> list[int]:
    """The predicative adjectives of "was cold and wet", "fell ill" or "made him angry"."""
    for dep in ("acomp", "attr", "oprd", "ccomp"):
        for head in clause.dependents.get(dep, ()):
            if _is_predicative(parse, clause, head):
                return [i for i in conjuncts(parse, head) if i == head or parse.pos[i] == "ADJ"]
    return []


def _is_predicative(parse: Parse, clause: Clause, word: int) -> bool:
    if parse.deps[word] == "acomp":
        return parse.pos[word] not in ("VERB", "AUX", "PUNCT")
    return parse.pos[word] == "ADJ" and word != clause.subject and parse.child(word, "det") is None


def _adjective_lemma(parse: Parse, adjective: int) -> str:
    return parse.lemmas[adjective] if parse.pos[adjective] == "ADJ" else parse.lower[adjective]

"""Whether the text states that an event happened, and on whose word."""

from typing import NamedTuple

from ..annotations.labels import Modality
from .clauses import Clause
from .negation import is_negated
from .parse import Parse
from .prepositions import read_oblique
from .quotes import Quote, find_quotes, is_utterance

_REPORTING = frozenset(
    "say tell report claim allege deny state announce add argue insist admit confirm declare "
    "explain suggest warn write note assert maintain contend testify complain reply answer "
    "acknowledge concede estimate predict promise swear whisper shout cry exclaim remark mutter "
    "murmur assure inform boast stress emphasize emphasise conclude tweet comment indicate "
    "think believe suspect suppose guess reckon assume".split()
)
_ASKING = frozenset("ask wonder inquire enquire question".split())
_UNREAL = frozenset(
    "want wish hope expect imagine dream fear pretend doubt intend plan prefer propose demand "
    "request require recommend urge like need seem appear fancy ensure possible likely "
    "unlikely probable".split()
)
# Verbs whose infinitive did happen if they did: "forced him to resign".
_IMPLICATIVE = frozenset(
    "force cause compel oblige lead make help get see hear watch feel find let".split()
)
_AVERTING = frozenset("prevent stop keep ban bar prohibit refrain discourage".split())
_CONDITIONS = frozenset({"if", "unless", "whether", "lest", "provided", "providing", "supposing"})
_HEDGES = frozenset({"perhaps", "maybe", "possibly", "probably", "almost", "nearly", "hopefully"})
_HEARSAY = frozenset({"allegedly", "reportedly", "supposedly", "purportedly"})


class Stance(NamedTuple):
    """An event's modality, and the head of the phrase that names its source."""

    modality: Modality
    source: int | None


class _Context(NamedTuple):
    """What a clause passes down: its mood, whether it is hearsay, and whose."""

    mood: Modality | None = None
    reported: bool = False
    source: int | None = None


def find_stances(parse: Parse, clauses: dict[int, Clause]) -> dict[int, Stance]:
    """The stance of each clause. A question outranks a hypothesis, and both a report."""
    quotes = _innermost_quotes(parse)
    contexts: dict[int, _Context] = {}
    stances = {}
    for verb, clause in clauses.items():
        governor, quote = clause.governor, quotes[verb]
        outer = _Context()
        if governor is not None and quotes[governor.verb] is quote:
            outer = contexts[governor.verb]
        elif quote is not None:
            outer = _Context(None, True, quote.speaker)
        mood = _mood(parse, clause, outer.mood)
        reported, source = _attribution(parse, clause, clauses, outer)
        contexts[verb] = _Context(mood, reported, source)
        default = Modality.REPORTED if reported else Modality.ASSERTED
        stances[verb] = Stance(mood or default, source)
    return stances


def _innermost_quotes(parse: Parse) -> list[Quote | None]:
    """The utterance that each token stands in."""
    quotes: list[Quote | None] = [None] * len(parse)
    for quote in parse.cached(find_quotes):
        if is_utterance(parse, quote):
            quotes[quote.start : quote.end] = [quote] * (quote.end - quote.start)
    return quotes


def _attribution(
    parse: Parse, clause: Clause, clauses: dict[int, Clause], outer: _Context
) -> tuple[bool, int | None]:
    for preposition in clause.dependents.get("prep", ()):
        if parse.lower[preposition] == "according":
            oblique = read_oblique(parse, preposition)
            return True, None if oblique is None else oblique.noun
    for aside in clause.dependents.get("parataxis", ()):
        if aside in clauses and parse.lemmas[aside] in _REPORTING:
            return True, clauses[aside].subject
    governor = clause.governor
    if governor is not None and parse.deps[clause.verb] == "ccomp":
        lemma = parse.lemmas[governor.verb]
        if lemma in _REPORTING or lemma in _ASKING:
            return True, None if governor.passive else governor.subject
    if parse.deps[clause.verb] == "parataxis":
        return False, None
    if any(parse.lower[i] in _HEARSAY for i in clause.dependents.get("advmod", ())):
        return True, outer.source
    return outer.reported, outer.source


def _mood(parse: Parse, clause: Clause, outer: Modality | None) -> Modality | None:
    if _is_question(parse, clause):
        return Modality.QUESTIONED
    if _is_unreal(parse, clause):
        return Modality.HYPOTHETICAL
    dep = parse.deps[clause.verb]
    if clause.first is not None:
        return None if "nsubj" in clause.dependents else outer
    return outer if dep in ("xcomp", "pcomp", "advcl") else None


def _is_question(parse: Parse, clause: Clause) -> bool:
    if any(parse.lower[i] == "?" and i > clause.verb for i in clause.dependents.get("punct", ())):
        return parse.lemmas[clause.verb] not in _ASKING
    governor = clause.governor
    return (
        governor is not None
        and parse.deps[clause.verb] == "ccomp"
        and parse.lemmas[governor.verb] in _ASKING
    )


def _is_unreal(parse: Parse, clause: Clause) -> bool:
    governor = clause.governor
    above = "" if governor is None else parse.lemmas[governor.verb]
    for auxiliary in clause.auxiliaries:
        if parse.tags[auxiliary] == "MD":
            return True
        if parse.tags[auxiliary] == "TO":
            return above not in _IMPLICATIVE
    if any(parse.lower[i] in _CONDITIONS for i in clause.dependents.get("mark", ())):
        return True
    if any(parse.lower[i] in _HEDGES for i in clause.dependents.get("advmod", ())):
        return True
    dep = parse.deps[clause.verb]
    if dep == "ccomp" and governor is not None and clause.verb > governor.verb:
        return above in _UNREAL or (above in _IMPLICATIVE and is_negated(parse, governor))
    if dep == "pcomp":
        return above in _AVERTING
    return parse.tags[clause.verb] == "VB" and not clause.auxiliaries and clause.subject is None

"""Whether the text states that an event happened, and on whose word."""

from bisect import bisect_right
from typing import NamedTuple

from ...annotations.labels import Modality
from ..parse import Parse
from ..quotes import Quote, find_quotes, is_utterance
from .attribution import ASKING, REPORTING, Attribution, attribute, is_said_of
from .clauses import FEELINGS, Clause
from .negation import is_negated

# What follows these need not happen: "hoped that it would", "had to leave", "seemed to know".
_UNREAL = frozenset(
    "want wish hope expect imagine dream fear pretend doubt intend mean plan aim long prefer "
    "propose demand request require recommend urge need ought dare seem appear fancy ensure".split()
)
# The infinitive after these happened if they did: "forced him to resign".
_IMPLICATIVE = frozenset(
    "force cause compel oblige lead get help see find begin start continue manage happen".split()
)
# What follows these is true even if they are denied: "did not know that she had left".
_FACTIVE = frozenset(
    "know realise realize regret remember forget notice learn discover understand see mind care "
    "hear matter reveal".split()
)
_REACTIONS = (FEELINGS - {"determined", "interested", "scared", "frightened"}) | frozenset(
    "glad happy sorry proud able lucky fortunate unfortunate".split()
)
# The gerund after these did not happen: "stopped him from leaving", "dreamt of flying".
_UNDONE = frozenset("prevent stop keep ban bar prohibit refrain discourage dream plan".split())
_CONDITIONS = frozenset({"if", "unless", "whether", "lest", "provided", "providing", "supposing"})
_PRESUPPOSING = frozenset({"because", "since", "although", "though", "as", "whereas"})
_HEDGES = frozenset({"perhaps", "maybe", "possibly", "probably", "almost", "nearly", "hopefully"})
_SEMI_MODALS = frozenset({"going", "gon", "supposed", "bound"})
_CHANCES = frozenset({"possible", "impossible", "likely", "unlikely", "probable"})


class Stance(NamedTuple):
    """An event's modality, and the head of the phrase that names its source."""

    modality: Modality
    source: int | None


def find_stances(parse: Parse, clauses: dict[int, Clause]) -> dict[int, Stance]:
    """The stance of each clause. A question outranks a hypothesis, and both a report."""
    quotes = _innermost_quotes(parse)
    stops = [i for i, word in enumerate(parse.words) if word[0] in ".?!;:"]
    contexts: dict[int, tuple[Modality | None, Attribution]] = {}
    stances = {}
    for verb, clause in clauses.items():
        governor, quote = clause.governor, quotes[verb]
        if (
            governor is not None
            and quotes[governor.verb] is quote
            and not _stands_alone(parse, clause, governor, stops)
        ):
            mood, outer = contexts[governor.verb]
            mood = _subordinate_mood(parse, clause, governor, mood)
        else:
            governor = None
            outer = Attribution(quote is not None, None if quote is None else quote.speaker)
            mood = Modality.QUESTIONED if _is_question(parse, verb, stops, quotes) else None
        if mood is None and _is_unreal(parse, clause):
            mood = Modality.HYPOTHETICAL
        reported, source = attribution = attribute(parse, clause, governor, outer)
        contexts[verb] = mood, attribution
        if mood is None and _modalises_infinitive(parse, clause):
            mood = Modality.HYPOTHETICAL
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


def _stands_alone(parse: Parse, clause: Clause, governor: Clause, stops: list[int]) -> bool:
    """Whether a main clause hangs on another only because a semicolon or a stop was missed."""
    if clause.verb > governor.verb and parse.lemmas[governor.verb] in REPORTING:
        return False
    is_parted = bisect_right(stops, clause.verb) != bisect_right(stops, governor.verb)
    is_main = clause.finite and "nsubj" in clause.dependents and "mark" not in clause.dependents
    return is_parted and is_main and parse.deps[clause.verb] in ("ccomp", "conj", "parataxis")


def _is_question(parse: Parse, verb: int, stops: list[int], quotes: list[Quote | None]) -> bool:
    """Whether the next stop is a question mark, in the verb's own sentence and quotation."""
    following = bisect_right(stops, verb)
    if following == len(stops):
        return False
    stop = stops[following]
    is_own = parse.sentences[stop] == parse.sentences[verb] and quotes[stop] is quotes[verb]
    return is_own and "?" in parse.words[stop]


def _is_unreal(parse: Parse, clause: Clause) -> bool:
    """Whether a clause's own words make it a possibility, a condition or an order."""
    verb, opening = clause.verb, clause.opening
    if _has_modal(parse, clause):
        return True
    if clause.has(parse, "mark", _CONDITIONS) or clause.has(parse, "advmod", _HEDGES):
        return True
    if clause.subject is None:
        return parse.tags[verb] == "VB" and (opening == verb or parse.lower[opening] == "do")
    is_inverted = parse.lower[opening] in ("had", "were") and opening < clause.subject
    return is_inverted and parse.deps[verb] == "advcl" and "nsubj" in clause.dependents


def _has_modal(parse: Parse, clause: Clause) -> bool:
    return bool(clause.auxiliaries) and parse.tags[clause.auxiliaries[0]] == "MD"


def _modalises_infinitive(parse: Parse, clause: Clause) -> bool:
    """Whether the verb works as a modal: "wanted to go", "had to go", "is going to go"."""
    infinitive = clause.get("xcomp")
    if infinitive is None or parse.tags[infinitive] == "VBG" or "dobj" in clause.dependents:
        return False
    lemma = parse.lemmas[clause.verb]
    return lemma in _UNREAL or lemma == "have" or parse.lower[clause.verb] in _SEMI_MODALS


def _subordinate_mood(
    parse: Parse, clause: Clause, governor: Clause, above: Modality | None
) -> Modality | None:
    """The mood that a clause has from its governor, whose own mood is `above`."""
    dep = parse.deps[clause.verb]
    if clause.first is not None:
        shares_modal = clause.parallel and (clause.auxiliaries or not clause.finite)
        shares_frame = parse.deps[clause.first.verb] != "ROOT" and not _has_modal(parse, governor)
        return above if shares_modal or shares_frame or above is Modality.QUESTIONED else None
    if clause.infinitive:
        is_entailed = dep not in ("relcl", "acl") and _entails_infinitive(parse, clause, governor)
        return above if is_entailed or (dep == "xcomp" and above) else Modality.HYPOTHETICAL
    if dep == "ccomp":
        return _complement_mood(parse, clause, governor, above)
    if dep == "pcomp" and parse.lemmas[governor.verb] in _UNDONE:
        return Modality.HYPOTHETICAL
    if dep == "advcl" and clause.finite:  # "will leave when it stops", but not "because it did"
        is_given = parse.tags[clause.opening] == "VBD" or clause.has(parse, "mark", _PRESUPPOSING)
        return above if above is Modality.HYPOTHETICAL and not is_given else None
    return above if dep in ("xcomp", "pcomp", "advcl", "acomp", "oprd") else None


def _entails_infinitive(parse: Parse, clause: Clause, governor: Clause) -> bool:
    """Whether the infinitive holds if its governor does: "was glad to help", "is said to"."""
    return (
        parse.lemmas[governor.verb] in _IMPLICATIVE
        or governor.has(parse, "acomp", _REACTIONS)
        or (governor.stative and parse.lower[governor.verb] in _REACTIONS)
        or is_said_of(parse, clause, governor)
    ) and not is_negated(parse, governor)


def _complement_mood(
    parse: Parse, clause: Clause, governor: Clause, above: Modality | None
) -> Modality | None:
    lemma = parse.lemmas[governor.verb]
    if lemma in ASKING:
        is_request = clause.has(parse, "mark", ("that",))
        return Modality.HYPOTHETICAL if is_request else Modality.QUESTIONED
    if clause.verb < governor.verb:  # mostly two main clauses with only a comma between
        return None
    if lemma in _UNREAL or governor.has(parse, "acomp", _CHANCES):
        return Modality.HYPOTHETICAL
    if clause.finite and (lemma in _FACTIVE or lemma in REPORTING or lemma == "be"):
        return None
    return Modality.HYPOTHETICAL if is_negated(parse, governor) else above

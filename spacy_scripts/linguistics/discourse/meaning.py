"""The evidence for each sense of an ambiguous connective."""

import math

from .choices import Feature, Option
from .clauses import REACH, Clauses, neighbour
from .lexicon import Match
from .senses import REASON, SIMILARITY, SUCCESSION

_GRAMMAR = 3.5
"""The log-odds that a sense gains where the grammar calls for it."""
_COMPLEMENTS = frozenset({"acomp", "attr", "ccomp", "dobj", "xcomp"})
_STATES = frozenset({"have", "lack", "need", "own", "want", "dislike", "hate", "contain"})
_PERIODS = frozenset("twice time while age hour day week month year decade century".split())
_DEPENDENTS = 8
_COMMENTING = frozenset(
    """admit appear be believe call declare describe do expect explain express fancy fear
    foretell guess happen hear hint hope imagine intend know like mention note observe plan please
    predict promise put remark remember report say see seem show state suggest suppose surmise
    suspect tell think understand wish""".split()
)
_WORDING = frozenset({"call", "express", "put", "tell"})
_RECORDS = frozenset({"first", "last", "only"})


def sense_options(clauses: Clauses, match: Match, arg1: int, arg2: int) -> dict[str, Option]:
    """Each sense that the lexicon allows, starting from its share there."""
    parse, connective = clauses.parse, match.connective
    first, second = clauses.shape(arg1), clauses.shape(arg2)
    lemmas = parse.lemmas
    features: list[Feature] = [
        ("bias",),
        ("order", arg1 < arg2, parse.sentences[arg1] == parse.sentences[arg2]),
        ("before", neighbour(parse, match.start - 1, -1)[0]),
        ("after", neighbour(parse, match.end, 1)[0]),
        ("tense2", second.tense, bool(second.subject)),
        ("tenses", first.tense, second.tense),
        ("lemma1", lemmas[arg1]),
        ("lemma2", lemmas[arg2]),
        ("subject", second.subject),
        ("alike", first.subject == second.subject, lemmas[arg1] == lemmas[arg2]),
        ("negated", first.negated, second.negated),
        ("role", parse.deps[arg2], parse.tags[arg2]),
        ("role1", parse.deps[arg1]),
    ]
    for child in parse.children[arg2][:_DEPENDENTS]:
        dep = parse.deps[child]
        if dep in _COMPLEMENTS:
            features.append(("has", dep))
        elif dep == "advmod" or dep == "aux":
            features.append(("with", lemmas[child]))
    expected = _expected_sense(clauses, match, arg1, arg2)
    odds = {expected: _GRAMMAR}
    if connective.text == "as" and expected != REASON:
        odds[REASON] = -_GRAMMAR if expected else -_GRAMMAR / 3
    return {
        sense: Option(
            (f"{sense} of {connective.text}", sense),
            features,
            math.log(share) + odds.get(sense, 0.0),
            (match.end - 1, arg1, arg2),
            sense,
        )
        for sense, share in connective.senses.items()
    }


def _expected_sense(clauses: Clauses, match: Match, arg1: int, arg2: int) -> str | None:
    """What tense and aspect say of "since" and "as", whose uses are too many to learn."""
    parse, word = clauses.parse, match.connective.text
    own = clauses.shape(arg2)
    if word == "since":
        dates = own.tense in ("VBD", "VBG") and not own.negated
        spans_time = _spans_time(clauses, arg1) or _follows_record(clauses, match.start)
        return SUCCESSION if not own.subject or (dates and spans_time) else REASON
    if word == "as" and is_comment(clauses, arg2):
        return SIMILARITY
    if word == "as" and own.subject:
        verb = parse.lemmas[arg2]
        if verb == "be":
            is_state = parse.child(arg2, "acomp", "attr") is not None
        else:
            is_state = verb in _STATES or parse.pos[arg2] == "ADJ"
        return REASON if is_state or own.negated else None
    return None


def is_comment(clauses: Clauses, verb: int) -> bool:
    """As in "as they say", "as it were" and "as reported": the main clause fills its gap."""
    parse = clauses.parse
    children = parse.children[verb][:_DEPENDENTS]
    deps = {parse.deps[child] for child in children if child > verb}
    if not clauses.shape(verb).subject or all(child > verb for child in children[1:]):
        return True
    if parse.lemmas[verb] == "be" and deps & {"prep", "advmod"}:
        return False
    for i in range(verb, min(verb + REACH, clauses.last[verb])):  # "was pleased to call it"
        if parse.lemmas[i] in _WORDING and parse.tags[i + 1] == "PRP":
            return True
    is_gapped = parse.lemmas[verb] in _COMMENTING or parse.pos[verb] == "AUX"
    return is_gapped and deps.isdisjoint(_COMPLEMENTS | {"oprd"})


def _follows_record(clauses: Clauses, since: int) -> bool:
    """As in "the worst flood since" and "her first visit since"."""
    parse = clauses.parse
    before = range(max(since - _DEPENDENTS, parse.sentence_starts[parse.sentences[since]]), since)
    is_record = any(parse.tags[i] in ("JJS", "RBS") or parse.lower[i] in _RECORDS for i in before)
    return is_record and parse.lower[since - 1] != ","


def _spans_time(clauses: Clauses, head: int) -> bool:
    """As in "she has moved", "she's moved", "she moved twice" and "it is ten years"."""
    parse = clauses.parse
    return clauses.shape(head).tense == "perfect" or any(
        parse.lemmas[child] in _PERIODS
        or (parse.lower[child] == "'s" and parse.tags[head] == "VBN")
        for child in parse.children[head][:_DEPENDENTS]
    )

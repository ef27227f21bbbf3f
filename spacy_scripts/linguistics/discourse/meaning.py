"""The evidence for each sense of an ambiguous connective."""

import math

from .choices import Feature, Option
from .clauses import Clauses, neighbour
from .lexicon import Match
from .senses import REASON, SUCCESSION

_GRAMMAR = 3.5
"""The log-odds that a sense gains where the grammar calls for it."""
_COMPLEMENTS = frozenset({"acomp", "attr", "ccomp", "dobj", "xcomp"})
_STATES = frozenset({"have", "lack", "need", "own", "want", "dislike", "hate", "contain"})
_PERIODS = frozenset("twice time while age hour day week month year decade century".split())
_DEPENDENTS = 8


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
    return {
        sense: Option(
            (f"{sense} of {connective.text}", sense),
            features,
            math.log(share) + _GRAMMAR * (sense == expected),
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
        return SUCCESSION if not own.subject or (dates and _spans_time(clauses, arg1)) else REASON
    if word == "as" and own.subject:
        verb = parse.lemmas[arg2]
        if verb == "be":
            is_state = parse.child(arg2, "acomp", "attr") is not None
        else:
            is_state = verb in _STATES or parse.pos[arg2] == "ADJ"
        return REASON if is_state or own.negated else None
    return None


def _spans_time(clauses: Clauses, head: int) -> bool:
    """As in "she has moved", "she's moved", "she moved twice" and "it is ten years"."""
    parse = clauses.parse
    return clauses.shape(head).tense == "perfect" or any(
        parse.lemmas[child] in _PERIODS
        or (parse.lower[child] == "'s" and parse.tags[head] == "VBN")
        for child in parse.children[head][:_DEPENDENTS]
    )

"""Tag causes with a learned scorer: first the cues, then each one's cause and effect."""

import math
import re
from collections.abc import Iterator, Mapping
from heapq import nlargest
from itertools import product

from ..discourse.choices import Scorer, weigh
from ..discourse.clauses import REACH, Clauses
from ..discourse.lexicon import read_words
from ..discourse.meaning import is_comment
from ..parse import Parse
from .options import ROLES, cue_option, head_options, may_be_cue, rule_cues
from .spans import phrase, statement_spans
from .statements import Statement, subject_of

_AT_ONCE = 4096
_LEAST_SCORE = 0.2
_LEAST_FOR_VERBS = 0.3
_LEAST_SCORES = {"after": 0.4, "as": 0.5, "from": 0.45, "since": 0.5, "when": 0.45}
"""The sets that the tagger learns from use these causally far more often than other text does."""
_LEAST_IN_NARRATION = 0.75
_PERSONS = frozenset("i you he she we they".split())
_BEAM = 4
_COMPLEMENTS = ("dative", "dobj", "ccomp", "xcomp", "oprd")
_ARISING = frozenset("come derive emanate ensue flow originate spring".split())
_PARTING = frozenset(
    """abstain abstinence escape freedom protect protection recover recovery refrain relief removal
    remove rescue save shelter withdrawal""".split()
)
_TIMES = frozenset("day hour minute moment month pause time week while year".split())
_DATE = re.compile(
    r"\d{4}|year|month|week|(?:jan|febr)uary|march|april|may|june|july|august|october"
    r"|(?:sept|nov|dec)ember"
)
_OPENINGS = ("in the", "in", "on the", "on", "as a", "as the")


def tagged_statements(parse: Parse, scorer: Scorer) -> Iterator[Statement]:
    """The statements of a text. A tagged one's score is P(cue) P(cause, effect | cue)."""
    clauses, rules = parse.cached(Clauses), parse.cached(rule_cues)
    yield from (rule for key, rule in rules.items() if not may_be_cue(parse, key))
    for start in range(0, len(parse), _AT_ONCE):
        words = [i for i in range(start, min(start + _AT_ONCE, len(parse))) if may_be_cue(parse, i)]
        scores = scorer.scores("cue", [cue_option(clauses, i) for i in words])
        chances = {i: (1 + math.tanh(x / 2)) / 2 for i, x in zip(words, scores, strict=True)}
        cues = [i for i in words if chances[i] >= _LEAST_SCORE or i in rules]
        questions = [head_options(clauses, cue) for cue in cues]
        heads = iter(weigh(scorer, "head", [q[role] for q in questions for role in ROLES]))
        for cue, causes, effects in zip(cues, heads, heads, strict=True):
            rule = rules.get(cue)
            if rule and parse.sentences[rule.effect[0]] != parse.sentences[cue]:
                yield rule  # the tagger reads one sentence
            elif chances[cue] >= _LEAST_SCORE and (found := _best(clauses, cue, causes, effects)):
                score = chances[cue] * found.score
                least = _least_score(clauses, cue, found)
                if rule or (score >= least and _is_well_formed(clauses, cue, found)):
                    yield found._replace(score=score)


def _least_score(clauses: Clauses, cue: int, statement: Statement) -> float:
    """What someone does "after" or "when" mostly just comes next."""
    parse, word = clauses.parse, clauses.parse.lower[cue]
    subject = parse.child(statement.effect[0], "nsubj")
    if word in ("after", "when") and subject is not None and parse.lower[subject] in _PERSONS:
        return _LEAST_IN_NARRATION
    if parse.pos[cue] == "VERB" and parse.deps[cue] != "prep":
        return _LEAST_FOR_VERBS
    return _LEAST_SCORES.get(word, _LEAST_SCORE)


def _is_well_formed(clauses: Clauses, cue: int, statement: Statement) -> bool:
    """Not "as she had expected", "relief from", "due to leave", a date, a price or a conjunct."""
    parse, effect = clauses.parse, statement.effect[0]
    if parse.lower[cue] == "as":
        return clauses.is_head[statement.cause] and not is_comment(clauses, statement.cause)
    if parse.lower[cue] == "when":  # "in May, when" only says more of the date
        return not (
            cue > 1 and parse.lower[cue - 1] == "," and _DATE.fullmatch(parse.lower[cue - 2])
        )
    if parse.lower[cue] == "due":
        return "VB" not in parse.tags[cue + 2 : cue + 3]
    if parse.lower[cue] == "since":
        return parse.lower[cue - 1] != "ever"
    if parse.lower[cue] == "from":
        return parse.lemmas[parse.heads[cue]] not in _PARTING
    if parse.lower[cue] == "after":
        return parse.lemmas[statement.cause] not in _TIMES or bool(
            parse.child(statement.cause, "prep")
        )
    if parse.lemmas[cue] == "cost":
        return len(statement.effect) > 1
    return not (parse.heads[effect] == cue and parse.deps[effect] == "conj")


def _statement(clauses: Clauses, cue: int, cause: int, effect: int) -> Statement:
    """The statement of these heads, with the whole of its cue and of its effect."""
    parse = clauses.parse
    effects = [effect]
    if parse.heads[effect] == cue and parse.deps[effect] in _COMPLEMENTS:
        parts = [i for i in parse.children[cue][: 2 * REACH] if parse.deps[i] in _COMPLEMENTS]
        effects = sorted({effect, *(i for i in parts if cue < i != cause)})
    if (rule := parse.cached(rule_cues).get(cue)) is not None:
        is_misread = parse.heads[rule.effect[0]] == effect and parse.deps[effect] == "ccomp"
        effects = list(rule.effect) if effect in rule.effect or is_misread else effects
        return Statement(cause, effects, rule.start, rule.end, rule.predicate)
    start, end, head = cue, cue + 1, parse.heads[cue]
    while parse.pos[cue] != "ADP" and end < min(max(cause, effect), cue + 3):
        if parse.heads[end] != cue or parse.deps[end] not in ("prt", "prep", "agent", "pcomp"):
            break
        end += 1
    predicate = cue if parse.pos[cue] == "VERB" and parse.deps[cue] != "prep" else None
    if parse.pos[cue] == "NOUN" and parse.deps[cue] == "pobj":
        start = next(filter(None, (_opening(parse, cue, words) for words in _OPENINGS)), (cue,))[0]
    elif parse.pos[cue] in ("NOUN", "ADJ"):
        predicate = cue
    elif predicate is None and head == cue - 1 and clauses.is_head[head]:
        subject = subject_of(parse, head)
        if head == effect and parse.lemmas[head] in _ARISING and subject is not None:
            effects = [subject]
        if effects != [head]:  # the verb is part of the cue: "comes from"
            start = predicate = head
    return Statement(cause, effects, start, end, predicate)


def _best(
    clauses: Clauses, cue: int, causes: Mapping[int, float], effects: Mapping[int, float]
) -> Statement | None:
    """The heads whose spans are expected to overlap the right ones most, and are apart.

    A noun vies with its clause, so the score counts every head that lies in a span.
    """
    beams = [_by_overlap(clauses, cue, heads) for heads in (causes, effects)]
    for cause, effect in sorted(product(*beams), key=lambda p: -beams[0][p[0]] * beams[1][p[1]]):
        statement = _statement(clauses, cue, cause, effect)
        if cause != effect and (spans := statement_spans(clauses, statement)):
            shares = (
                sum(p for head, p in heads.items() if start <= head < end)
                for heads, (start, end) in zip((causes, effects), spans, strict=True)
            )
            return statement._replace(score=min(math.prod(shares), 1.0))
    return None


def _by_overlap(clauses: Clauses, cue: int, heads: Mapping[int, float]) -> dict[int, float]:
    """The likeliest heads, each with its phrase's expected F2: too few words mislead more."""
    likeliest = nlargest(_BEAM, heads, key=heads.__getitem__)
    spans = {head: phrase(clauses, head, (cue, cue + 1)) for head in likeliest}
    return {
        head: sum(
            heads[other] * 5 * max(min(end, b) - max(start, a), 0) / (4 * (b - a) + end - start)
            for other, (a, b) in spans.items()
        )
        for head, (start, end) in spans.items()
    }


def _opening(parse: Parse, noun: int, text: str) -> tuple[int, ...]:
    words = text.split()
    return read_words(parse.lower, noun - len(words), words) if noun >= len(words) else ()

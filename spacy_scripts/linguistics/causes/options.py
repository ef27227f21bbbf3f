"""What the cause tagger chooses between: cues, and the heads of a cue's cause and effect."""

from bisect import bisect_left
from collections.abc import Iterator

from ..discourse.choices import Feature, Option
from ..discourse.clauses import REACH, Clauses, neighbour
from ..parse import Parse
from .cues import rule_statements
from .nouns import NOUN_CUES
from .statements import Statement, subject_of

ROLES = ("cause", "effect")

_LINKING = frozenset(
    """about after against amid amidst as at because by due following for from given in of on over
    owing since thanks through under upon when with""".split()
)
_NOUNS = NOUN_CUES | frozenset(
    """account aftermath attributable connection effect ground light product reaction response
    retaliation revenge source view wake work""".split()
)
_HEAD_POS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "ADJ"})
_NOT_HEADS = frozenset("amod aux auxpass case compound det expl nummod poss quantmod".split())
_LONGEST_PATH = 5
_MOST_HEADS = 20
_NEARBY = 6
_CUE_PRIORS = {False: -3.0, True: 1.5}
"""The log-odds of a word before any learning, by whether the rules take it for a cue."""
_RULE_HEAD = 1.5


def rule_cues(parse: Parse) -> dict[int, Statement]:
    """What the rules find, by each cue's key word or else its first. Use `parse.cached`."""
    found = rule_statements(parse.cached(Clauses))
    keys = ((key_word(parse, range(s.start, s.end)), s) for s in found)
    return {s.start if key is None else key: s for key, s in keys}


def may_be_cue(parse: Parse, i: int) -> bool:
    """Whether the word is one that the tagger is asked about."""
    if parse.pos[i] == "VERB":
        return parse.deps[i] not in ("aux", "auxpass", "compound")
    word = parse.lower[i]
    if word in ("of", "in", "on", "at", "about"):  # too common to ask about under every noun
        return parse.pos[parse.heads[i]] in ("VERB", "ADJ") and bool(parse.children[i])
    return word in _LINKING or parse.lemmas[i] in _NOUNS


def key_word(parse: Parse, cue: range | list[int]) -> int | None:
    """The word that stands for a cue: "wake" in "in the wake of"."""
    words = [i for i in cue if may_be_cue(parse, i)]
    return min(words, key=lambda i: parse.pos[i] not in ("VERB", "NOUN"), default=None)


def cue_option(clauses: Clauses, i: int) -> Option:
    """The evidence that a word links a cause to its effect."""
    parse = clauses.parse
    lemmas, tags, lemma, head = parse.lemmas, parse.tags, parse.lemmas[i], parse.heads[i]
    object_, route = _object(parse, i)
    if parse.deps[i] in ("mark", "advmod"):
        object_, head = head, parse.heads[head]
    subject = subject_of(parse, i if parse.pos[i] == "VERB" else head)
    subject = i if subject is None else subject
    is_rule = i in parse.cached(rule_cues)
    features: list[Feature] = [
        ("lemma", lemma),
        ("rule", is_rule),
        ("rule lemma", lemma, is_rule),
        ("route", lemma, route),
        ("role", lemma, parse.deps[i], tags[i]),
        ("before", lemma, neighbour(parse, i - 1, -1)[0]),
        ("after", lemma, neighbour(parse, i + 1, 1)[0]),
        ("object", lemma, lemmas[object_]),
        ("object tag", lemma, tags[object_]),
        ("head", lemma, lemmas[head]),
        ("head tag", lemma, parse.pos[head]),
        ("subject tag", lemma, tags[subject]),
    ]
    return Option(("cue",), features, _CUE_PRIORS[is_rule], (i, head, object_, subject))


def head_options(clauses: Clauses, cue: int) -> dict[str, dict[int, Option]]:
    """For the cause and for the effect, the words that may head it."""
    parse = clauses.parse
    lemma, rule = parse.lemmas[cue], parse.cached(rule_cues).get(cue)
    subject, (object_, route) = subject_of(parse, cue), _object(parse, cue)
    kind = parse.pos[cue] if parse.pos[cue] in ("VERB", "NOUN") else "linking"
    options: dict[str, dict[int, Option]] = {role: {} for role in ROLES}
    for head, path in _near_heads(clauses, cue):
        side, is_clause = head < cue, clauses.is_head[head]
        by_rule = (head == rule.cause, head == rule.effect[0]) if rule else (False, False)
        gap = cue - clauses.last[head] if side else clauses.first[head] - cue
        features: list[Feature] = [
            ("path", kind, path),
            ("lemma path", lemma, path),
            ("side", lemma, route, side),
            ("form", lemma, side, is_clause),
            ("rule", rule is None, *by_rule),
            ("subject", kind, head == subject, head == object_, route == "agent"),
            ("role", kind, side, parse.deps[head], parse.pos[head]),
            ("tag", parse.tags[head]),
            ("gap", kind, side, max(min(gap, 4), -1), is_clause),
            ("distance", kind, side, abs(head - cue).bit_length()),
            ("lemma", parse.lemmas[head]),
        ]
        for role, is_rule in zip(ROLES, by_rule, strict=True):
            prior, tokens = _RULE_HEAD * is_rule, (cue, head)
            options[role][head] = Option((role,), features, prior, tokens, role)
    return options


def _object(parse: Parse, cue: int) -> tuple[int, str]:
    """What a word governs, or else itself, and the dependency or preposition that leads there."""
    for child in [i for i in parse.children[cue][: 2 * REACH] if i > cue]:
        dep = parse.deps[child]
        if dep in ("dobj", "pobj", "pcomp", "ccomp", "xcomp", "attr"):
            return child, dep
        if dep in ("prep", "agent") and (noun := parse.child(child, "pobj", "pcomp")) is not None:
            return noun, dep if dep == "agent" else parse.lower[child]
    return cue, ""


def _near_heads(clauses: Clauses, cue: int) -> Iterator[tuple[int, str]]:
    """The heads nearest in the tree, with their paths, and those nearest in the text."""
    parse = clauses.parse
    deps, paths, queue = parse.deps, {cue: ("", 0)}, [cue]
    found: dict[int, str] = {}
    for word in queue:
        path, length = paths[word]
        if word != cue and _may_head(clauses, word):
            found[word] = path
        if len(found) == _MOST_HEADS or length == _LONGEST_PATH:
            break
        children = parse.children[word]
        place = bisect_left(children, cue)
        steps = [(i, f" >{deps[i]}") for i in children[max(place - REACH, 0) : place + REACH]]
        for other, step in [(parse.heads[word], f" <{deps[word]}"), *steps]:
            if other not in paths:
                paths[other] = path + step, length + 1
                queue.append(other)
    nearby = range(max(cue - _NEARBY, 0), min(cue + _NEARBY + 1, len(parse)))
    rule = parse.cached(rule_cues).get(cue)
    for word in (*nearby, *((rule.cause, rule.effect[0]) if rule else ())):
        if word != cue and (word not in nearby or _may_head(clauses, word)):
            found.setdefault(word, "far")
    for word, path in found.items():
        if (
            parse.sentences[word] == parse.sentences[cue]
            and parse.blocks[word] == parse.blocks[cue]
        ):
            yield word, path


def _may_head(clauses: Clauses, i: int) -> bool:
    parse = clauses.parse
    if parse.deps[i] in _NOT_HEADS or parse.tags[i] == "WDT":
        return False
    return clauses.is_head[i] or parse.pos[i] in _HEAD_POS

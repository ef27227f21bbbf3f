"""Whether words are used as a connective: "since she left", but not "since March"."""

from ..parse import Parse
from .choices import Feature, Option
from .clauses import Clauses, neighbour, top_word
from .lexicon import Match

_PREPOSITIONS = ("of", "to", "with")
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "ADJ")
_SUBJECT_TAGS = frozenset("PRP PRP$ DT NN NNS NNP NNPS EX CD".split())
_QUESTION_WORDS = frozenset({"if", "when", "where", "whether"})
_ASKING = frozenset("wonder ask know inquire enquire decide forget doubt check".split())
_FULL_CLAUSES = {"coordinator": "conj", "subordinator": "advcl"}
_PRIORS = {"often": 0.5, "sometimes": -1.0}


def is_possible(clauses: Clauses, match: Match, attached: int) -> bool:
    """Whether the syntax allows a connective here."""
    parse, connective = clauses.parse, match.connective
    is_clause = clauses.is_head[attached]
    if connective.syntax == "preposition":
        is_infinitive = "VB" in (parse.tags[attached], *parse.tags[match.end : match.end + 1])
        return is_clause and attached >= match.end and not is_infinitive
    following = "".join(parse.lower[match.end : match.end + 1])
    if following == "-" and not parse.spaces[match.end - 1]:
        return False
    if connective.text == "so" and neighbour(parse, match.start - 1, -1)[0] == "or":
        return False
    if connective.syntax == "adverbial":
        degree = attached == match.end and parse.pos[attached] in ("ADJ", "ADV")
        return not degree and not _governs_phrase(parse, match, following)
    if connective.use == "always":
        return following != "of" and bool(clauses.after(match.end - 1, 1))
    if connective.syntax == "coordinator":
        return is_clause or not _joins_phrases(parse, attached)
    if not is_clause and parse.deps[attached] == "pobj":
        return _is_misread_subject(clauses, attached)
    return not _is_embedded(parse, match, attached) and not _compares(parse, match)


def is_certain(clauses: Clauses, match: Match, attached: int) -> bool:
    """Whether a possible connective needs no more evidence.

    A common conjunction needs none when it opens a full clause beside another.
    """
    parse, connective = clauses.parse, match.connective
    if connective.use != "often":
        return connective.use == "always"
    if connective.text == "so":
        return _opens_consequence(clauses, match, attached)
    if not (clauses.is_head[attached] and clauses.is_head[parse.heads[attached]]):
        return False
    role = _FULL_CLAUSES.get(connective.syntax)
    return (
        parse.deps[attached] == role
        and match.start <= clauses.first[attached] <= match.end
        and bool(clauses.shape(attached).subject)
    )


def usage_option(clauses: Clauses, match: Match, attached: int) -> Option:
    """The evidence for a connective. Features of its syntax serve for rare words."""
    parse, connective = clauses.parse, match.connective
    tags, deps = parse.tags, parse.deps
    top, above = top_word(parse, match), parse.heads[attached]
    before, tag_before = neighbour(parse, match.start - 1, -1)
    after, tag_after = neighbour(parse, match.end, 1)
    tag_after_next = neighbour(parse, match.end + 1, 1)[1]
    own, outer = clauses.shape(attached), clauses.shape(above)
    dep, is_clause = deps[attached], clauses.is_head[attached]
    verbs = clauses.after(match.end - 1, 1)
    features: list[Feature] = [
        ("bias",),
        ("role", deps[top], dep, is_clause, attached > top),
        ("top", deps[top], tags[top]),
        ("tags", tag_before, tag_after),
        ("tag before", tag_before, clauses.first[attached] >= match.start),
        ("tags after", tag_after, tag_after_next),
        ("verb", min(verbs[0] - match.end, 5), tags[verbs[0]]) if verbs else ("verb",),
        ("own", dep, own.tense, bool(own.subject)),
        ("outer", dep, parse.pos[above], deps[above]),
        ("tenses", own.tense, outer.tense),
        ("before", before),
        ("after", after),
        ("size", (clauses.last[attached] - top).bit_length(), is_clause),
        ("gap", min((top - above).bit_length(), 4), above < top, parse.pos[above]),
        ("lemma", parse.lemmas[attached]),
        ("outer lemma", parse.lemmas[above]),
    ]
    if len(connective.halves) > 1:
        last = match.tokens[-1]
        features.append(("pair", parse.heads[last] == above, neighbour(parse, last - 1, -1)[1]))
    tables = (f"use of {connective.text}", f"use {connective.syntax} {connective.use}")
    return Option(tables, features, _PRIORS[connective.use], (match.end - 1, attached, above))


def _is_embedded(parse: Parse, match: Match, attached: int) -> bool:
    """As in "I wonder when it leaves" and "the day when we met"."""
    before = match.start - 1
    return (
        match.connective.text in _QUESTION_WORDS
        and parse.heads[attached] == before
        and (parse.lemmas[before] in _ASKING or parse.deps[attached] == "relcl")
    )


def _opens_consequence(clauses: Clauses, match: Match, attached: int) -> bool:
    """Whether "so" opens a full clause after a comma or in narration, not a turn of talk."""
    parse = clauses.parse
    after, tag_after = neighbour(parse, match.end, 1)
    verb = attached if clauses.is_head[attached] else next(iter(clauses.after(match.start, 1)), 0)
    if verb < match.end or tag_after not in _SUBJECT_TAGS or after == "that":
        return False
    shape, before = clauses.shape(verb), neighbour(parse, match.start - 1, -1)[0]
    return bool(shape.subject) and (shape.tense == "VBD" or before in (",", ";"))


def _is_misread_subject(clauses: Clauses, noun: int) -> bool:
    """Whether a verb follows so soon that a preposition's object may be its subject."""
    return any(verb - noun <= 3 for verb in clauses.after(noun, 1))


def _compares(parse: Parse, match: Match) -> bool:
    """As in "as fast as she could"."""
    start = match.start
    return (
        parse.lower[start] == "as"
        and start > 1
        and (parse.lower[start - 2] in ("as", "so") and parse.pos[start - 1] in ("ADJ", "ADV"))
    )


def _joins_phrases(parse: Parse, attached: int) -> bool:
    """As in "salt and pepper"."""
    return (
        parse.deps[attached] == "conj"
        and parse.pos[attached] in _NOMINAL
        and parse.pos[parse.heads[attached]] in _NOMINAL
    )


def _governs_phrase(parse: Parse, match: Match, following: str) -> bool:
    """As in "instead of tea" and "in contrast to Spain"."""
    return (
        following in _PREPOSITIONS
        and parse.tags[match.end] != "TO"
        and (following == "of" or parse.heads[match.end] in match.tokens)
    )

"""Whether words are used as a connective: "since she left", but not "since March"."""

from ..parse import Parse
from .choices import Option
from .clauses import Clauses, top_word
from .lexicon import Match

_PREPOSITIONS = ("of", "to", "with")
_PRIORS = {"often": 0.5, "sometimes": -1.0}


def is_possible(clauses: Clauses, match: Match, attached: int) -> bool:
    """Whether the syntax allows a connective here. It settles those that always are one."""
    parse, connective = clauses.parse, match.connective
    following = "".join(parse.lower[match.end : match.end + 1])
    if following == "-" and not parse.spaces[match.end - 1]:
        return False
    if connective.syntax == "preposition":
        return attached >= match.end and clauses.is_head[attached]
    if connective.use != "always":
        return True
    if connective.syntax == "adverbial":
        degree = attached == match.end and parse.pos[attached] in ("ADJ", "ADV")
        return not degree and not _governs_phrase(parse, match, following)
    return following != "of" and bool(clauses.after(match.end - 1, 1))


def usage_option(clauses: Clauses, match: Match, attached: int) -> Option:
    """The evidence for a connective. Features of its syntax serve for rare words."""
    parse, connective = clauses.parse, match.connective
    tags, deps = parse.tags, parse.deps
    top, above = top_word(parse, match), parse.heads[attached]
    before, tag_before = neighbour(parse, match.start - 1, -1)
    after, tag_after = neighbour(parse, match.end, 1)
    tag_after_next = neighbour(parse, match.end + 1, 1)[1]
    own, outer = clauses.shape(attached), clauses.shape(above)
    role = f"{deps[top]} {deps[attached]} {clauses.is_head[attached]} {attached > top}"
    verbs = clauses.after(match.end - 1, 1)
    verb = f"{min(verbs[0] - match.end, 5)} {tags[verbs[0]]}" if verbs else ""
    opens = clauses.first[attached] >= match.start
    shared = [
        "",
        f"role {role}",
        f"top {deps[top]} {tags[top]}",
        f"tags {tag_before} {tag_after}",
        f"<tag {tag_before} {opens}",
        f">tags {tag_after} {tag_after_next}",
        f"verb {verb}",
        f"own {deps[attached]} {own.tense} {bool(own.subject)}",
        f"outer {deps[attached]} {parse.pos[above]} {deps[above]}",
        f"tenses {own.tense} {outer.tense}",
        f"< {before}",
        f"> {after}",
        f"size {(clauses.last[attached] - top).bit_length()} {clauses.is_head[attached]}",
        f"gap {min((top - above).bit_length(), 4)} {above < top} {parse.pos[above]}",
        f"lemma {parse.lemmas[attached]}",
        f"outer lemma {parse.lemmas[above]}",
    ]
    if len(connective.halves) > 1:
        other = parse.heads[match.tokens[-1]]
        shared.append(f"pair {other == above} {neighbour(parse, match.tokens[-1] - 1, -1)[1]}")
    kinds = (f"use {connective.text}|", f"use {connective.syntax} {connective.use}|")
    return Option([kind + item for kind in kinds for item in shared], _PRIORS[connective.use])


def neighbour(parse: Parse, i: int, step: int) -> tuple[str, str]:
    """The word and tag at `i`, or a step on if that is white space; "" past the sentence."""
    origin = min(i - step, len(parse.lower) - 1)
    if 0 <= i < len(parse.lower) and parse.pos[i] == "SPACE":
        i += step
    if 0 <= i < len(parse.lower) and parse.sentences[i] == parse.sentences[origin]:
        return parse.lower[i], parse.tags[i]
    return "", ""


def _governs_phrase(parse: Parse, match: Match, following: str) -> bool:
    """As in "instead of tea" and "in contrast to Spain"."""
    return (
        following in _PREPOSITIONS
        and parse.tags[match.end] != "TO"
        and (following == "of" or parse.heads[match.end] in match.tokens)
    )

"""A causal link before it has spans: the heads of its parts, and how to reach them."""

from collections.abc import Sequence
from typing import NamedTuple

from ..discourse.clauses import REACH, Clauses
from ..parse import Parse

_SHARES_SUBJECT = frozenset({"conj", "xcomp", "acomp", "pcomp", "prep"})


class Statement(NamedTuple):
    """The heads of a cause and of its effect, and the cue's tokens `start:end`.

    An effect may be several dependents: "forced [him] [to leave]". `predicate` is the
    word whose negation would deny the cause. A cue that only modifies its effect, as
    "because of" does, has none: "did not play because of the rain" denies no cause.
    """

    cause: int
    effect: Sequence[int]
    start: int
    end: int
    predicate: int | None = None
    score: float = 1.0


def with_antecedent(clauses: Clauses, statement: Statement) -> Statement:
    """A cause that is only "this" or "that", early in its sentence, is the sentence before."""
    parse, cause = clauses.parse, statement.cause
    is_early = cause - parse.sentence_starts[parse.sentences[cause]] < REACH
    if parse.lower[cause] in ("this", "that") and is_early and not parse.children[cause]:
        return statement._replace(cause=next(iter(clauses.roots_before(cause, 1)), cause))
    return statement


def subject_of(parse: Parse, verb: int) -> int | None:
    """The verb's own or understood subject. For ", causing floods" it is the clause before."""
    for _ in range(REACH):
        dep, head = parse.deps[verb], parse.heads[verb]
        subject = parse.child(verb, "nsubj", "nsubjpass", "csubj")
        if subject is not None:
            is_relative = parse.tags[subject] in ("WDT", "WP") and head < subject
            return head if is_relative and dep in ("relcl", "advcl") else subject
        is_participle = parse.tags[verb] in ("VBG", "VBN") and not has_to(parse, verb)
        if dep == "acl" or (is_participle and dep in ("advcl", "xcomp")):
            return head
        if dep not in _SHARES_SUBJECT or (dep == "xcomp" and parse.child(head, "dobj")):
            return None
        verb = head
    return None


def find_preposition(
    parse: Parse, head: int, words: tuple[str, ...], dep: str | None = None
) -> tuple[int, int] | None:
    """One of these prepositions under `head`, and the head of its object."""
    for child in parse.children[head]:
        if child > head and parse.lower[child] in words and dep in (None, parse.deps[child]):
            object_ = parse.child(child, "pobj", "pcomp")
            if object_ is not None:
                return child, object_
    return None


def has_to(parse: Parse, verb: int) -> bool:
    """Whether the verb is an infinitive with "to"."""
    return any(parse.tags[child] == "TO" for child in parse.children[verb][:REACH])

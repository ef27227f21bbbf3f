"""Whether a clause says that its event did not happen."""

from ..parse import Parse
from .clauses import Clause

_NOTHING = frozenset({"nobody", "nothing", "none", "neither", "noone"})
_ONLY = frozenset({"only", "just", "merely", "simply"})


def is_negated(parse: Parse, clause: Clause) -> bool:
    """Whether the verb is negated: by "not", "never", "no longer", "nor" or "without"."""
    if _has_not(parse, clause):
        return True
    first, governor = clause.first or clause, clause.governor
    if governor is None:
        return False
    if parse.deps[clause.verb] == "acomp":
        return _has_not(parse, governor)
    if first is not clause:
        conjunction = governor.get("cc")
        word = "" if conjunction is None else parse.lower[conjunction]
        if word == "nor":
            return True
        if word == "but" or not clause.parallel:
            return False
        if (word == "or" or clause.auxiliaries) and _has_not(parse, first):
            return True
    head = parse.heads[first.verb]
    return parse.lower[head] == "without" or parse.lower[head - 1 : head + 1] == ["instead", "of"]


def negates(parse: Parse, word: int) -> bool:
    """Whether a word negates its head. "Not only" denies nothing."""
    lower = parse.lower
    if parse.deps[word] == "neg":
        return _ONLY.isdisjoint(lower[word + 1 : word + 2])
    if lower[word] == "nor":
        return word < parse.heads[word]
    if lower[word] in ("longer", "more"):
        return lower[word - 1 : word] == ["no"]
    return lower[word] in ("never", "neither", "nowhere")


def _has_not(parse: Parse, clause: Clause) -> bool:
    for dep in ("neg", "advmod", "preconj", "cc"):
        for word in clause.dependents.get(dep, ()):
            if negates(parse, word):
                return True
    return False


def is_nothing(parse: Parse, head: int) -> bool:
    """Whether a participant is nobody at all: "no one", "neither twin", "nothing"."""
    if parse.lower[head] in _NOTHING:
        return parse.lower[head + 1 : head + 2] != ["but"]
    children = parse.children[head]
    if not children or children[0] > head:
        return False
    first = children[0]
    return parse.lower[first] in ("no", "neither") or (
        parse.lower[first] == "not" and parse.lower[first + 1] in ("a", "one")
    )

"""Whether a clause says that its event did not happen."""

from .clauses import Clause
from .parse import Parse

_NOTHING = frozenset({"nobody", "nothing", "none", "neither", "noone"})
_ONLY = frozenset({"only", "just", "merely", "simply"})


def is_negated(parse: Parse, clause: Clause) -> bool:
    """Whether the verb is negated: by "not", "never", "no longer", "nor" or "without"."""
    if has_not(parse, clause.verb):
        return True
    governor, head = clause.governor, parse.heads[clause.verb]
    if clause.first is not None and governor is not None:
        conjunction = governor.get("cc")
        word = "" if conjunction is None else parse.lower[conjunction]
        if word == "nor":
            return True
        if word == "but" or clause.auxiliaries is not governor.auxiliaries:
            return False
        if (word == "or" or clause.auxiliaries) and has_not(parse, clause.first.verb):
            return True
        head = parse.heads[clause.first.verb]
    return parse.lower[head] == "without"


def has_not(parse: Parse, head: int) -> bool:
    """Whether a negative word modifies `head`. "Not only" denies nothing."""
    lower = parse.lower
    for child in parse.children[head]:
        dep = parse.deps[child]
        if dep == "neg":
            if _ONLY.isdisjoint(lower[child + 1 : child + 2]):
                return True
        elif dep in ("advmod", "preconj", "cc") and (
            lower[child] in ("never", "neither", "nowhere")
            or (lower[child] == "nor" and child < head)
            or (lower[child] in ("longer", "more") and lower[child - 1 : child] == ["no"])
        ):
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

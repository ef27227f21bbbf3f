"""Who takes part in a clause, and in which role."""

from dataclasses import dataclass, field

from .clauses import RELATIVE_PRONOUNS, Clause, resolve_relative
from .parse import Parse, conjuncts
from .prepositions import Oblique, completes, read_oblique
from .times import is_time

_TRANSFER = frozenset(
    "give send hand offer sell lend pay pass award grant donate deliver show tell write mail "
    "explain present owe teach".split()
)
_INTRANSITIVE = frozenset(
    "be come go arrive turn rise stand sit lie smile laugh nod sigh pause stop wait walk run "
    "stoop bend kneel return die live fall look listen wake sleep leave try happen work "
    "think say speak talk".split()
)
_ADVERBIAL_NOUNS = frozenset({"way", "reason", "place", "manner", "fact"})


@dataclass(slots=True)
class Participants:
    """The heads of an event's arguments.

    `preposition` is the one that introduces `object`, and so belongs in the predicate.
    """

    subject: int | None = None
    object: int | None = None
    preposition: str | None = None
    others: list[tuple[str, int]] = field(default_factory=list)


def find_participants(parse: Parse, chain: list[Clause], complement: int | None) -> Participants:
    """The participants of a chain of verbs, as in "refused to pay", with passives undone.

    `complement` is the adjective that ends the predicate, if there is one.
    """
    clause = chain[-1]
    obliques = [
        oblique
        for head in [link.verb for link in chain] + ([] if complement is None else [complement])
        for oblique in _obliques(parse, clause, head)
    ]
    found = Participants(clause.subject, _direct_object(parse, chain, complement))
    recipient = clause.get("dative")
    if recipient is not None and parse.pos[recipient] != "ADP":
        found.others.append(("recipient", resolve_relative(parse, clause, recipient)))
    if clause.passive:
        if found.object is None:
            found.object = found.subject
        elif found.subject is not None and parse.lemmas[clause.verb] in _TRANSFER:
            found.others.append(("recipient", found.subject))
        elif found.subject is not None:
            found.others.append(("attribute", found.object))
            found.object = found.subject
        found.subject = _shared_agent(parse, clause)
    elif found.object is None and complement is None:
        found.object = _missing_object(parse, chain, obliques)
    last = clause.verb if complement is None else complement
    for oblique in obliques:
        role = _role(parse, clause, oblique)
        if role == "subject" and found.subject is None:
            found.subject = oblique.noun
        elif found.object is None and not clause.passive and completes(parse, last, oblique):
            found.object, found.preposition = oblique.noun, oblique.name
        else:
            found.others.append((oblique.name if role == "subject" else role, oblique.noun))
    for link in chain:
        for dep in ("npadvmod", "advmod"):
            found.others += [("time", i) for i in link.dependents.get(dep, ()) if is_time(parse, i)]
    found.others += [("attribute", i) for i in clause.dependents.get("oprd", ()) if i != complement]
    return found


def _obliques(parse: Parse, clause: Clause, head: int) -> list[Oblique]:
    found = []
    for child in parse.children[head]:
        dep = parse.deps[child]
        if dep in ("prep", "agent", "dative", "advmod", "prt") and parse.children[child]:
            candidates = conjuncts(parse, child) if dep == "prep" else (child,)
            for first in candidates:
                oblique = read_oblique(parse, first)
                if oblique is not None and parse.blocks[oblique.noun] == parse.blocks[head]:
                    noun = resolve_relative(parse, clause, oblique.noun)
                    found.append(oblique if noun == oblique.noun else oblique._replace(noun=noun))
        elif dep == "prep" and child > head and clause.antecedent not in (None, clause.subject):
            assert clause.antecedent is not None  # stranded, as in "the house that we live in"
            found.append(Oblique(parse.lower[child], child, clause.antecedent))
    return found


def _role(parse: Parse, clause: Clause, oblique: Oblique) -> str:
    if oblique.name in ("at", "in", "on", "by") and is_time(parse, oblique.noun):
        return "time"
    if oblique.name == "by" and clause.passive:
        return "subject"
    if oblique.name == "to" and parse.lemmas[clause.verb] in _TRANSFER:
        return "recipient"
    return "recipient" if parse.deps[oblique.start] == "dative" else oblique.name


def _direct_object(parse: Parse, chain: list[Clause], complement: int | None) -> int | None:
    clause = chain[-1]
    if complement is not None and parse.deps[complement] == "ccomp":
        return parse.child(complement, "nsubj")
    objects = clause.dependents.get("dobj") or clause.dependents.get("attr")
    if not objects or objects[-1] == clause.subject:
        return None
    found = resolve_relative(parse, chain[0], objects[-1])
    # In "the day that he left" and "the house that we live in", "that" is no object.
    return None if found != objects[-1] else found


def _missing_object(parse: Parse, chain: list[Clause], obliques: list[Oblique]) -> int | None:
    """An object that stands elsewhere: "the book I read", "washed and dried the cups"."""
    first, clause = chain[0], chain[-1]
    if "ccomp" in clause.dependents:
        return None
    noun = first.antecedent
    if noun is not None and noun != first.subject and _has_gap(parse, first, noun):
        return None if any(oblique.noun == noun for oblique in obliques) else noun
    partner = clause.get("conj")
    if partner == clause.verb + 2 and parse.lemmas[clause.verb] not in _INTRANSITIVE:
        return parse.child(clause.verb + 2, "dobj")
    return None


def _has_gap(parse: Parse, clause: Clause, noun: int) -> bool:
    """Whether a relative clause that does not have `noun` as subject has it as object."""
    if any(parse.lower[i] in ("who", "whom", "which") for i in clause.dependents.get("dobj", ())):
        return True
    if parse.lemmas[noun] in _ADVERBIAL_NOUNS or is_time(parse, noun) or clause.first is not None:
        return False
    return not any(
        parse.tags[i] in ("WRB", "WP$")
        or (parse.tags[i] in ("WDT", "WP") and parse.deps[i] == "pobj")
        for i in range(noun + 1, min(clause.verb, noun + 6))
    ) and (parse.lemmas[clause.verb] not in _INTRANSITIVE or _has_that(parse, clause))


def _has_that(parse: Parse, clause: Clause) -> bool:
    return any(parse.lower[i] in RELATIVE_PRONOUNS for i in clause.dependents.get("dobj", ()))


def _shared_agent(parse: Parse, clause: Clause) -> int | None:
    """The agent of the next verb, in "was seen and chased by a guard"."""
    if clause.get("conj") != clause.verb + 2:
        return None
    by = parse.child(clause.verb + 2, "agent")
    return None if by is None else parse.child(by, "pobj")

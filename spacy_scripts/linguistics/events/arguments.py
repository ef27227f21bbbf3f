"""Who takes part in a clause, and in which role."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..parse import Parse, conjuncts
from .clauses import FINITE_TAGS, Clause, agent_of, resolve_relative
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
_RAISING = frozenset(
    "let make help have get keep leave find see hear watch feel notice want expect allow cause "
    "force enable lead ask bid require permit".split()
)
_PREPOSITIONAL = frozenset({"prep", "agent", "dative", "advmod", "prt"})
_BARE = frozenset({"npadvmod", "advmod", "oprd", "dative", "dobj"})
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

    `complement` is the adjective or the noun that ends the predicate, if there is one.
    """
    clause = chain[-1]
    heads = [link.verb for link in chain] + ([] if complement is None else [complement])
    obliques = [oblique for head in heads for oblique in _obliques(parse, chain[0], head)]
    found = Participants(clause.subject, _direct_object(parse, chain))
    if clause.passive:
        _undo_passive(parse, clause, found)
    elif found.object is not None and found.object == complement:  # "took place"
        found.object = None
    elif found.object is None and complement is None and not clause.stative:
        found.object = _missing_object(parse, chain, obliques)
    for oblique in obliques:
        role = _role(parse, clause, oblique)
        if role == "by" and clause.passive and found.subject is None:
            found.subject = oblique.noun
        elif found.object is None and not clause.passive and completes(parse, heads[-1], oblique):
            found.object, found.preposition = oblique.noun, oblique.name
        else:
            found.others.append((role, oblique.noun))
    for link in chain:
        found.others += [
            (role, word)
            for role, word in _bare_arguments(parse, link)
            if word not in (complement, found.subject, found.object)
        ]
    return found


def _undo_passive(parse: Parse, clause: Clause, found: Participants) -> None:
    patient, found.subject = found.subject, None
    if found.object is None or (patient is not None and parse.lemmas[clause.verb] not in _TRANSFER):
        if found.object is not None:
            found.others.append(("attribute", found.object))
        found.object = patient
    elif patient is not None:  # "she was given a medal"
        found.others.append(("recipient", patient))
    after = clause.verb + 1
    if clause.get("prep") == after and parse.child(after, "pobj", "pcomp", "prep") is None:
        found.preposition = parse.lower[after]  # "the house was broken into"
    if clause.get("conj") == clause.verb + 2:  # "was seen and chased by a guard"
        found.subject = agent_of(parse, clause.verb + 2)


def _bare_arguments(parse: Parse, clause: Clause) -> Iterator[tuple[str, int]]:
    """The participants that have no preposition, besides the subject and the object."""
    for dep, words in clause.dependents.items():
        for word in words if dep in _BARE else ():
            if dep in ("npadvmod", "advmod"):
                if is_time(parse, word):
                    yield "time", word
            elif dep == "oprd":
                if parse.pos[word] != "VERB":
                    yield "attribute", word
            elif parse.tags[word] == "PRP" or (dep == "dative" and parse.pos[word] != "ADP"):
                yield "recipient", resolve_relative(parse, clause, word)


def _obliques(parse: Parse, clause: Clause, head: int) -> Iterator[Oblique]:
    """The prepositional phrases of `head`, a word of the predicate that `clause` begins."""
    gap = None if clause.antecedent == clause.subject else clause.antecedent
    for child in parse.children[head]:
        dep = parse.deps[child]
        if dep not in _PREPOSITIONAL:
            continue
        if parse.children[child]:
            for start in conjuncts(parse, child):
                oblique = read_oblique(parse, start)
                if oblique is not None:
                    name, start, noun = oblique
                    yield Oblique(name, start, resolve_relative(parse, clause, noun))
        elif dep == "prep" and child > head and gap is not None:  # "the house that we live in"
            yield Oblique(parse.lower[child], child, gap)


def _role(parse: Parse, clause: Clause, oblique: Oblique) -> str:
    if oblique.name in ("at", "in", "on", "by") and is_time(parse, oblique.noun):
        return "time"
    if oblique.name == "to" and parse.lemmas[clause.verb] in _TRANSFER:
        return "recipient"
    return "recipient" if parse.deps[oblique.start] == "dative" else oblique.name


def _direct_object(parse: Parse, chain: list[Clause]) -> int | None:
    clause = chain[-1]
    objects = clause.dependents.get("dobj") or clause.dependents.get("attr")
    if not objects:
        return _raised_object(parse, clause)
    # Of two objects, a pronoun before the other is a recipient: "asked him a favour".
    found = objects[-1] if parse.tags[objects[0]] in ("PRP", "WDT") else objects[0]
    is_relative = resolve_relative(parse, chain[0], found) != found
    return None if is_relative or found == clause.subject else found


def _raised_object(parse: Parse, clause: Clause) -> int | None:
    """The "him" of "saw him fall", which the parser gives to the second verb alone."""
    verb = clause.get("ccomp")
    if verb is None or verb < clause.verb or parse.lemmas[clause.verb] not in _RAISING:
        return None
    auxiliary = parse.child(verb, "aux", "auxpass")
    is_finite = parse.tags[verb if auxiliary is None else auxiliary] in FINITE_TAGS
    if is_finite and parse.lemmas[clause.verb] != "let":
        return None
    return None if parse.child(verb, "mark") else parse.child(verb, "nsubj", "nsubjpass")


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
    if clause.has(parse, "dobj", ("who", "whom", "which")):
        return True
    if parse.lemmas[noun] in _ADVERBIAL_NOUNS or is_time(parse, noun) or clause.first is not None:
        return False
    for i in range(noun + 1, min(clause.verb, noun + 6)):  # "where", "whose", "in which"
        if parse.tags[i] in ("WRB", "WP$") or (parse.tags[i][:1], parse.deps[i]) == ("W", "pobj"):
            return False
    return parse.lemmas[clause.verb] not in _INTRANSITIVE or clause.has(parse, "dobj", ("that",))

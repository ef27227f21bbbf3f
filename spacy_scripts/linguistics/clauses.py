"""Clauses and their subjects, including those that the grammar leaves unsaid."""

from dataclasses import dataclass

from .parse import Parse
from .phrases import top_down

RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})

_NOT_A_CLAUSE = frozenset({"aux", "auxpass", "amod", "compound", "nmod", "case", "prep"})
_OBJECT_CONTROL = frozenset({"of", "from", "for", "into", "with"})
_ORDINALS = frozenset({"first", "second", "third", "last", "next", "only"})


@dataclass(slots=True)
class Clause:
    """A verb and what depends on it.

    dependents: the verb's dependents by label.
    governor: the nearest clause above it in the tree.
    first: the clause that it is coordinated with and takes its function from, else itself.
    auxiliaries: its own, or those that it shares, as "sing" does in "will dance and sing".
    subject: the head of its grammatical subject, wherever that stands.
    antecedent: the noun that it describes, if it is a relative clause.
    """

    verb: int
    dependents: dict[str, list[int]]
    governor: "Clause | None"
    first: "Clause | None" = None
    auxiliaries: tuple[int, ...] = ()
    subject: int | None = None
    antecedent: int | None = None
    passive: bool = False

    def get(self, dep: str) -> int | None:
        """The verb's first dependent with this label."""
        found = self.dependents.get(dep)
        return found[0] if found else None


def find_clauses(parse: Parse) -> dict[int, Clause]:
    """The clause of each verb, governors first."""
    heads, deps, pos, blocks = parse.heads, parse.deps, parse.pos, parse.blocks
    clauses: dict[int, Clause] = {}
    enclosing: list[Clause | None] = [None] * len(parse)
    for i in parse.cached(top_down):
        governor = enclosing[heads[i]] if blocks[i] == blocks[heads[i]] else None
        if pos[i] in ("VERB", "AUX") and deps[i] not in _NOT_A_CLAUSE:
            governor = clauses[i] = _read_clause(parse, i, governor)
        enclosing[i] = governor
    return clauses


def _read_clause(parse: Parse, verb: int, governor: Clause | None) -> Clause:
    dependents: dict[str, list[int]] = {}
    for child in parse.children[verb]:
        if parse.blocks[child] == parse.blocks[verb] and parse.pos[child] != "SPACE":
            dependents.setdefault(parse.deps[child], []).append(child)
    clause = Clause(verb, dependents, governor)
    clause.auxiliaries = (*dependents.get("aux", ()), *dependents.get("auxpass", ()))
    dep, head = parse.deps[verb], parse.heads[verb]
    if dep == "conj" and governor is not None and governor.verb == head:
        clause.first = governor.first or governor
        clause.antecedent = governor.antecedent
    elif dep == "relcl" and parse.blocks[head] == parse.blocks[verb]:
        clause.antecedent = head
    subjects = dependents.get("nsubj") or dependents.get("nsubjpass")
    if subjects:
        clause.subject = resolve_relative(parse, clause, subjects[-1])
    elif "expl" in dependents:
        clause.subject = clause.get("attr")
    elif "csubj" not in dependents and "csubjpass" not in dependents and governor is not None:
        clause.subject = _understood_subject(parse, clause, governor)
    elif dep in ("acl", "relcl") and "aux" not in dependents:
        clause.subject = head if parse.blocks[head] == parse.blocks[verb] else None
    if governor is not None and not subjects and _shares_auxiliaries(parse, clause, governor):
        clause.auxiliaries, clause.passive = governor.auxiliaries, governor.passive
        clause.passive &= "dobj" not in dependents
    else:
        clause.passive = _is_passive(parse, clause)
    return clause


def resolve_relative(parse: Parse, clause: Clause, word: int) -> int:
    """The noun that `word` stands for if it is a relative pronoun, else `word`."""
    if clause.antecedent is not None and word < clause.verb:
        return clause.antecedent if parse.lower[word] in RELATIVE_PRONOUNS else word
    return word


def _shares_auxiliaries(parse: Parse, clause: Clause, governor: Clause) -> bool:
    return (
        clause.first is not None
        and not clause.auxiliaries
        and parse.tags[clause.verb] == parse.tags[governor.verb]
    )


def _is_passive(parse: Parse, clause: Clause) -> bool:
    dependents = clause.dependents
    if "agent" in dependents:
        return True
    if "auxpass" in dependents:
        return parse.tags[clause.verb] != "VBG" and parse.lemmas[clause.verb] != "go"
    if parse.tags[clause.verb] != "VBN" or clause.auxiliaries or "dobj" in dependents:
        return False
    return "nsubj" not in dependents or parse.deps[clause.verb] in ("ccomp", "pcomp")


def _understood_subject(parse: Parse, clause: Clause, governor: Clause) -> int | None:
    """Who acts in a clause that has no subject of its own."""
    verb = clause.verb
    dep, head = parse.deps[verb], parse.heads[verb]
    if dep in ("acl", "relcl"):
        if not any(parse.tags[aux] == "TO" for aux in clause.auxiliaries):
            return head
        if any(parse.lower[child] in _ORDINALS for child in (head, *parse.children[head][:4])):
            return head
        owner = parse.child(head, "poss")
        if owner is not None:
            return owner
        return governor.subject if parse.deps[head] == "dobj" else None
    patient = governor.get("dobj")
    if dep == "xcomp":
        if patient is not None and patient < verb and parse.lemmas[governor.verb] != "promise":
            return patient
        if parse.lemmas[governor.verb] == "be" and _is_it(parse, governor.subject):
            return None
    elif dep == "pcomp":
        if parse.heads[head] == governor.verb and parse.lower[head] in _OBJECT_CONTROL:
            return governor.subject if patient is None else patient
    elif dep not in ("conj", "advcl", "dep", "ccomp", "acomp", "oprd"):
        return None
    elif verb < governor.verb and parse.tags[verb] in ("VB", "VBP") and not clause.auxiliaries:
        return None  # an imperative, as in '"Run," she said'
    return governor.subject


def _is_it(parse: Parse, word: int | None) -> bool:
    return word is not None and parse.lower[word] == "it"

"""Clauses and their subjects, including those that the grammar leaves unsaid."""

from collections.abc import Container
from dataclasses import dataclass

from ..parse import Parse, top_down
from ..quotes import Quote, find_quotes
from .times import is_time

FINITE_TAGS = frozenset({"VBD", "VBZ", "VBP", "MD"})
RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})
PRESENTING = frozenset("be stand sit lie hang live come go rise appear follow".split())
"""Verbs whose subject may follow them: "On the wall hung a painting"."""
FEELINGS = frozenset(
    """alarmed amazed amused annoyed appalled ashamed astonished bewildered bored concerned confused
    convinced delighted depressed determined disappointed disgusted dismayed distressed
    embarrassed excited exhausted frightened frustrated horrified impressed interested irritated
    offended outraged perplexed pleased puzzled relieved satisfied scared shocked startled
    stunned surprised terrified thrilled tired troubled upset vexed worried""".split()
)
"""Participles that name a state, unless they have an agent."""

_NOT_VERBS = frozenset("according concerning excluding fro including regarding".split())
_NOT_A_CLAUSE = frozenset({"aux", "auxpass", "amod", "compound", "nmod", "case", "prep"})
_OBJECT_CONTROL = frozenset({"of", "from", "for", "into", "with"})
_ORDINALS = frozenset({"first", "second", "third", "last", "next", "only"})


@dataclass(slots=True)
class Clause:
    """A verb and what depends on it.

    dependents: the verb's dependents by label.
    governor: the nearest clause above it in the tree.
    first: the first clause of the coordination, if this is a later one.
    parallel: whether it has the form and the subject of the conjunct before it.
    auxiliaries: its own, or those that it shares, as "sing" does in "will dance and sing".
    subject: the head of its grammatical subject, wherever that stands.
    antecedent: the noun that it describes, if it is a relative clause.
    infinitive: whether it has "to".
    stative: whether it is a participle that works as an adjective: "was thrilled".
    """

    verb: int
    dependents: dict[str, list[int]]
    governor: "Clause | None"
    first: "Clause | None" = None
    parallel: bool = False
    auxiliaries: tuple[int, ...] = ()
    subject: int | None = None
    antecedent: int | None = None
    passive: bool = False
    finite: bool = False
    infinitive: bool = False
    stative: bool = False

    @property
    def opening(self) -> int:
        """The word that carries the tense: the first auxiliary, or else the verb."""
        return self.auxiliaries[0] if self.auxiliaries else self.verb

    def get(self, dep: str) -> int | None:
        """The verb's first dependent with this label."""
        found = self.dependents.get(dep)
        return found[0] if found else None

    def has(self, parse: Parse, dep: str, words: Container[str]) -> bool:
        """Whether one of `words` depends on the verb with this label."""
        return dep in self.dependents and any(parse.lower[i] in words for i in self.dependents[dep])


def find_clauses(parse: Parse) -> dict[int, Clause]:
    """The clause of each verb, governors first."""
    heads, pos = parse.heads, parse.pos
    clauses: dict[int, Clause] = {}
    cues = {quote.cue: quote for quote in parse.cached(find_quotes)}
    enclosing: list[Clause | None] = [None] * len(parse)
    for i in parse.cached(top_down):
        governor = enclosing[heads[i]]
        if pos[i] in ("VERB", "AUX") and _heads_clause(parse, i):
            governor = clauses[i] = _read_clause(parse, i, governor, cues.get(i))
        enclosing[i] = governor
    return clauses


def _heads_clause(parse: Parse, verb: int) -> bool:
    """Tell a verb from a modifier ("a broken cup") or a mistagged noun ("in the stands")."""
    dep = parse.deps[verb]
    if dep in _NOT_A_CLAUSE or not any(map(str.isalpha, parse.words[verb])):
        return False
    if dep == "conj" and parse.deps[parse.heads[verb]] == "amod":  # "free or reduced fares"
        return verb > parse.heads[parse.heads[verb]]
    if parse.lower[verb] in _NOT_VERBS and parse.child(verb, "aux") is None:
        return False
    is_nominal = dep in ("pobj", "dobj", "nsubj") and parse.tags[verb] in FINITE_TAGS
    return not is_nominal or parse.child(verb, "det", "poss") is None


def _dependents(parse: Parse, verb: int, quote: Quote | None) -> dict[str, list[int]]:
    """A verb's dependents by label. `quote` is the quotation that it introduces, if any."""
    dependents: dict[str, list[int]] = {}
    for child in parse.children[verb]:
        if parse.pos[child] == "SPACE":
            continue
        if quote is None or not (quote.start <= child < quote.end or child == quote.speaker):
            dependents.setdefault(parse.deps[child], []).append(child)
    # The parser often takes the speaker of '"No," said Alice' for an object.
    speaker = None if quote is None else quote.speaker
    if speaker is None or parse.blocks[speaker] != parse.blocks[verb]:
        return dependents
    if speaker > verb or parse.heads[speaker] == verb:
        dependents["nsubj"] = [speaker]
    return dependents


def _read_clause(parse: Parse, verb: int, governor: Clause | None, quote: Quote | None) -> Clause:
    dependents = _dependents(parse, verb, quote)
    clause = Clause(verb, dependents, governor)
    clause.auxiliaries = (*dependents.get("aux", ()), *dependents.get("auxpass", ()))
    dep, head = parse.deps[verb], parse.heads[verb]
    if dep == "conj" and governor is not None and governor.verb == head:
        clause.first = governor.first or governor
        clause.antecedent = governor.antecedent
    elif dep == "relcl":
        clause.antecedent = _described_noun(parse, head)
    own = _own_subject(parse, clause)
    if clause.first is not None and own is None and parse.tags[verb] == parse.tags[head]:
        clause.parallel = all(parse.tags[i] == "TO" for i in clause.auxiliaries)
    if clause.parallel and governor is not None and not clause.auxiliaries:
        clause.auxiliaries = governor.auxiliaries
        clause.passive = governor.passive and "dobj" not in dependents
    else:
        clause.passive = _is_passive(parse, clause)
    if clause.passive and parse.lower[verb] in FEELINGS:
        clause.passive = "agent" in dependents or clause.has(parse, "prep", ("by",))
        clause.stative = not clause.passive
    form = parse.tags[clause.opening]
    clause.finite, clause.infinitive = form in FINITE_TAGS, form == "TO"
    if own is not None:
        clause.subject = resolve_relative(parse, clause, own)
    elif "csubj" not in dependents and "csubjpass" not in dependents:
        clause.subject = _understood_subject(parse, clause)
    return clause


def _described_noun(parse: Parse, noun: int) -> int:
    """The noun before a bracket, where the parser hangs a clause on the bracket's last word."""
    head = parse.heads[noun]
    is_aside = parse.deps[noun] == "appos" and ")" in parse.words[noun + 1 : noun + 2]
    return head if is_aside else noun


def _own_subject(parse: Parse, clause: Clause) -> int | None:
    dependents, verb = clause.dependents, clause.verb
    subjects = dependents.get("nsubj") or dependents.get("nsubjpass")
    if subjects:
        # Of two, the nearer is the subject, unless it is an aside: "Ida, my aunt, sang".
        is_aside = parse.lower[verb - 1] in (",", ")") and subjects[-1] < verb
        return subjects[0 if is_aside else -1]
    if "expl" in dependents:
        return clause.get("attr")
    if parse.deps[verb] != "ROOT" or parse.tags[verb] not in FINITE_TAGS or "csubj" in dependents:
        return None
    return _mislabelled_subject(parse, clause)


def _mislabelled_subject(parse: Parse, clause: Clause) -> int | None:
    """A finite main verb has a subject, whatever the parser calls it."""
    verb = clause.verb
    before = [i for i in parse.children[verb] if i < verb]
    for word in reversed(before):
        if parse.lower[word] == ",":
            break
        if parse.pos[word] in ("NOUN", "PROPN", "PRON") and not is_time(parse, word):
            return word
    if before and parse.lemmas[verb] in PRESENTING:
        return next((i for dep in ("dobj", "attr") for i in clause.dependents.get(dep, ())), None)
    return None


def resolve_relative(parse: Parse, clause: Clause, word: int) -> int:
    """The noun that `word` stands for if it is a relative pronoun, else `word`."""
    if clause.antecedent is not None and word < clause.verb:
        return clause.antecedent if parse.lower[word] in RELATIVE_PRONOUNS else word
    return word


def agent_of(parse: Parse, verb: int) -> int | None:
    """The head of a passive verb's by-phrase."""
    by = parse.child(verb, "agent")
    return None if by is None else parse.child(by, "pobj")


def _is_passive(parse: Parse, clause: Clause) -> bool:
    dependents = clause.dependents
    if "agent" in dependents:
        return True
    if "xcomp" in dependents and parse.lower[clause.verb] in ("supposed", "bound"):
        return False
    if "auxpass" in dependents:
        return parse.tags[clause.verb] != "VBG" and parse.lemmas[clause.verb] != "go"
    if parse.tags[clause.verb] != "VBN" or clause.auxiliaries or "dobj" in dependents:
        return False
    return "nsubj" not in dependents or parse.deps[clause.verb] in ("ccomp", "pcomp")


def _understood_subject(parse: Parse, clause: Clause) -> int | None:
    """Who acts in a clause that has no subject of its own."""
    verb, governor = clause.verb, clause.governor
    dep, head = parse.deps[verb], parse.heads[verb]
    if dep in ("acl", "relcl"):
        return _subject_from_noun(parse, clause, _described_noun(parse, head))
    if governor is None:
        return None
    patient = governor.get("dobj")
    if dep == "xcomp":
        if patient is not None and patient < verb and parse.lemmas[governor.verb] != "promise":
            return patient
        if parse.lemmas[governor.verb] == "be" and _is_it(parse, governor.subject):
            return None
    elif dep == "pcomp":
        if parse.heads[head] == governor.verb and parse.lower[head] in _OBJECT_CONTROL:
            return governor.subject if patient is None else patient
    elif dep == "advcl" and governor.passive and clause.infinitive:
        # A purpose is that of whoever acts: "money was raised to build a school".
        if "agent" in governor.dependents:
            return agent_of(parse, governor.verb)
        if governor.subject is not None and parse.pos[governor.subject] == "NOUN":
            return None
    elif dep not in ("conj", "advcl", "dep", "ccomp", "acomp", "oprd"):
        return None
    elif verb < governor.verb and parse.tags[verb] in ("VB", "VBP") and not clause.auxiliaries:
        return None  # an imperative, as in '"Run," she said'
    return governor.subject


def _subject_from_noun(parse: Parse, clause: Clause, noun: int) -> int | None:
    """The subject in "a man selling fish", "the first to go" or "her plan to leave"."""
    if not clause.infinitive or clause.passive:
        return noun
    if any(parse.lower[i] in _ORDINALS for i in (noun, *parse.children[noun][:4])):
        return noun
    owner = parse.child(noun, "poss")
    if owner is None and clause.governor is not None and parse.deps[noun] == "dobj":
        return clause.governor.subject
    return owner


def _is_it(parse: Parse, word: int | None) -> bool:
    return word is not None and parse.lower[word] == "it"

"""Rules for the causes that a preposition or a verb states: "because of", "led to"."""

from collections.abc import Iterator

from ..discourse.clauses import REACH, Clauses
from ..discourse.lexicon import read_words
from ..parse import Parse
from .mishaps import MISHAPS, last_mishap
from .nouns import NOUN_CUES, nominal_statement
from .statements import Statement, find_preposition, has_to, subject_of

_PREPOSITIONS = {
    "because": ["because of"],
    "due": ["due to", "due in part to", "due mainly to", "due largely to"],
    "owing": ["owing to"],
    "thanks": ["thanks to"],
    "attributable": ["attributable to"],
    "result": ["as a result of", "as the result of", "as a direct result of"],
    "consequence": ["as a consequence of", "in consequence of"],
    "account": ["on account of"],
    "reason": ["by reason of"],
}
_TRANSITIVE = frozenset(
    """cause elicit engender evoke induce instigate occasion precipitate prompt provoke spark
    trigger""".split()
)
# These are causal only where their object is a happening: "drove the rise", not "the tractor".
_FIGURATIVE = frozenset(
    """breed create drive fan feed foment fuel generate ignite incite inspire kindle power produce
    propel spawn spur start stimulate stir stoke unleash""".split()
)
_HAPPENINGS = MISHAPS | frozenset(
    """alarm anger backlash boom change chaos concern controversy crisis damage debate decline
    demand downturn drop exodus fall fear frenzy gain growth hardship increase jump loss outcry
    outrage panic problem protest rally recovery resentment rise rush shortage slump spike surge
    unrest violence wave""".split()
)
_ENDINGS = ("tion", "sion", "ness")
_COMPELLING = frozenset({"force", "compel", "oblige", "lead", "drive", "spur"})
_PHRASAL = {"bring": "about", "set": "off", "touch": "off"}
_LEADING = {"lead": "to", "result": "in", "contribute": "to", "give": "to"}
_FOLLOWING = frozenset({"result", "stem", "arise", "ensue"})
_ASCRIBING = {"blame": "on", "attribute": "to", "ascribe": "to"}
_LEMMAS = frozenset({"die", "root"}).union(
    _TRANSITIVE, _FIGURATIVE, _COMPELLING, _PHRASAL, _LEADING, _FOLLOWING, _ASCRIBING
)

_PLACES = frozenset(
    """avenue bridge corridor door doorway entrance garden gate hall highway house ladder lane
    passage path road room route stair staircase stairway step street track trail tunnel
    village way""".split()
)
_DIRECTIONS = frozenset({"up", "down", "back", "out", "off"})
_PERSONS = frozenset("i me you he him she her we us they them who".split())


def rule_statements(clauses: Clauses) -> Iterator[Statement]:
    """Each cue with its cause and effect, whether or not the text denies it."""
    parse = clauses.parse
    for i, (word, lemma) in enumerate(zip(parse.lower, parse.lemmas, strict=True)):
        if word == "behind" and (found := _behind(parse, i)):
            yield found
        elif word in _PREPOSITIONS or lemma in _LEMMAS or lemma in NOUN_CUES:
            if parse.pos[i] == "VERB" and lemma in _LEMMAS:
                found = _verbal(clauses, i)
            else:
                found = _prepositional(clauses, i) or nominal_statement(parse, i)
            if found:
                yield found


def _prepositional(clauses: Clauses, key: int) -> Statement | None:
    """As in "closed because of the strike", "was due to fog" and "delays due to fog"."""
    parse = clauses.parse
    for text in _PREPOSITIONS.get(parse.lower[key], ()):
        words = text.split()
        start = key - words.index(parse.lower[key])
        if start >= 0 and (cue := read_words(parse.lower, start, words)):
            break
    else:
        return None
    end = cue[-1] + 1
    objects = (i for word in reversed(cue) for i in parse.children[word] if i >= end)
    cause = next((i for i in objects if parse.deps[i] in ("pobj", "pcomp")), None)
    top = next((i for i in cue if parse.heads[i] not in cue), None)
    if cause is None or top is None or parse.deps[top] in ("dobj", "pobj", "nsubj"):
        return None
    if parse.tags[cause] == "VB":  # "due to arrive"
        return None
    head = parse.heads[top]
    if parse.deps[top] == "conj":  # "not because of rain but because of snow"
        head = parse.heads[head]
    is_complement = parse.deps[top] in ("acomp", "attr") or (
        head < start and all(parse.pos[i] in ("ADV", "PART") for i in range(head + 1, start))
    )
    if parse.lemmas[head] == "be" and is_complement:
        return _statement(cause, subject_of(parse, head), start, end, head)
    return Statement(cause, [_predication(clauses, head)], start, end)


def _behind(parse: Parse, word: int) -> Statement | None:
    """As in "a leak was behind the blast", but not "was behind the door"."""
    copula, effect = parse.heads[word], parse.child(word, "pobj")
    if parse.lemmas[copula] != "be" or effect is None or parse.lemmas[effect] not in _HAPPENINGS:
        return None
    cause = subject_of(parse, copula)
    return None if cause is None else Statement(cause, [effect], word, word + 1, copula)


def _verbal(clauses: Clauses, verb: int) -> Statement | None:
    parse = clauses.parse
    lemma = parse.lemmas[verb]
    if lemma in _ASCRIBING:
        return _ascription(parse, verb)
    if lemma == "root":
        return _through(parse, verb, ("in",), subject_of(parse, verb))
    if lemma == "die":
        return _through(parse, verb, ("of", "from"), verb)
    if lemma in _FOLLOWING and (found := _through(parse, verb, ("from",), subject_of(parse, verb))):
        return found
    return _causative(parse, verb) or _leading(parse, verb)


def _causative(parse: Parse, verb: int) -> Statement | None:
    """As in "caused floods", "forced him to leave" and "was brought about by greed"."""
    lemma, end = parse.lemmas[verb], verb + 1
    if "".join(parse.lower[end : end + 1]) == _PHRASAL.get(lemma):
        end += 1
    parts = [i for i in parse.children[verb] if i >= end][:REACH]
    infinitives = [i for i in parts if parse.deps[i] in ("ccomp", "xcomp") and has_to(parse, i)]
    is_plain = lemma in _TRANSITIVE or end > verb + 1 or (lemma in _COMPELLING and infinitives)
    if not is_plain and not (lemma in _FIGURATIVE and _yields_happening(parse, verb)):
        return None
    if agent := find_preposition(parse, verb, ("by",), "agent"):
        effect = infinitives[0] if infinitives else subject_of(parse, verb)
        end = agent[0] + 1 if agent[0] == end else end
        return _statement(agent[1], effect, verb, end, verb)
    objects = [i for i in parts if parse.deps[i] in ("dative", "dobj", "ccomp")]
    if not objects:
        return None
    # In "what caused the flood has passed" the parser may take the object for a subject.
    effects = (
        sorted({*objects, *infinitives})
        if infinitives
        else [parse.child(i, "nsubj") or i for i in objects]
    )
    cause = subject_of(parse, verb)
    if cause is None or parse.child(verb, "auxpass") is not None:
        return None
    if not infinitives and parse.lower[effects[-1]] in _PERSONS:
        return None
    return Statement(cause, effects, verb, end, verb)


def _yields_happening(parse: Parse, verb: int) -> bool:
    """Whether a thing, and no person, is said to bring about a happening."""
    effect, cause = parse.child(verb, "dobj"), subject_of(parse, verb)
    if agent := find_preposition(parse, verb, ("by",), "agent"):
        effect, cause = cause, agent[1]
    if effect is None or cause is None or parse.lower[cause] in _PERSONS:
        return False
    lemma = parse.lemmas[effect]
    return lemma in _HAPPENINGS or (lemma.endswith(_ENDINGS) and parse.pos[cause] != "PROPN")


def _leading(parse: Parse, verb: int) -> Statement | None:
    """As in "led to riots" and "gave rise to doubt", but not "the path led to the house"."""
    lemma, object_ = parse.lemmas[verb], parse.child(verb, "dobj")
    if lemma not in _LEADING or parse.child(verb, "auxpass") is not None:
        return None
    word = (_LEADING[lemma],)
    if lemma == "give" and object_ is not None and parse.lower[object_] == "rise":
        target = find_preposition(parse, verb, word) or find_preposition(parse, object_, word)
    else:
        target = (
            find_preposition(parse, verb, word) if lemma != "give" and object_ is None else None
        )
    cause = subject_of(parse, verb)
    if target is None or cause is None:
        return None
    preposition, effect = target
    is_route = _PLACES & {parse.lemmas[cause], parse.lemmas[effect]}
    if lemma == "lead" and (is_route or parse.lower[verb + 1] in _DIRECTIONS):
        return None
    if lemma == "contribute" and (parse.lower[cause] in _PERSONS or parse.pos[cause] == "PROPN"):
        return None
    return Statement(cause, [effect], verb, _cue_end(verb, preposition), verb)


def _ascription(parse: Parse, verb: int) -> Statement | None:
    """As in "blamed the crash on ice", "blamed ice for the crash" and their passives."""
    object_ = parse.child(verb, "dobj")
    theme = object_
    if object_ is None and (parse.tags[verb] == "VBN" or has_to(parse, verb)):
        theme = subject_of(parse, verb)
    if theme is None:
        return None
    word = (_ASCRIBING[parse.lemmas[verb]],)
    # The parser often hangs the preposition on the object.
    for head in (verb, *([] if object_ is None else [object_])):
        if found := find_preposition(parse, head, word):
            cause, effect = found[1], theme
        elif parse.lemmas[verb] == "blame" and (found := find_preposition(parse, head, ("for",))):
            cause, effect = theme, found[1]
        else:
            continue
        end = _cue_end(verb, found[0]) if object_ is None else verb + 1
        return Statement(cause, [effect], verb, end, verb)
    if parse.lemmas[verb] != "blame" or parse.lower[theme] in _PERSONS:
        return None
    return _statement(theme, last_mishap(parse, min(theme, verb), REACH), verb, verb + 1, verb)


def _through(
    parse: Parse, verb: int, words: tuple[str, ...], effect: int | None
) -> Statement | None:
    """The cause is the object of a preposition: "stemmed from greed", "died of thirst"."""
    if (found := find_preposition(parse, verb, words)) is None:
        return None
    preposition, cause = found
    if effect == verb:
        return Statement(cause, [verb], preposition, preposition + 1, verb)
    return _statement(cause, effect, verb, _cue_end(verb, preposition), verb)


def _statement(
    cause: int, effect: int | None, start: int, end: int, predicate: int | None = None
) -> Statement | None:
    return None if effect is None else Statement(cause, [effect], start, end, predicate)


def _predication(clauses: Clauses, head: int) -> int:
    """The clause that an adjective or adverb is part of; any other word stands for itself."""
    parse = clauses.parse
    is_part = parse.deps[head] in ("acomp", "advmod", "oprd", "attr")
    return parse.heads[head] if is_part and not clauses.is_head[head] else head


def _cue_end(verb: int, preposition: int) -> int:
    """A cue takes in its preposition across one word at most: "led directly to"."""
    return preposition + 1 if preposition - verb <= 2 else verb + 1

"""Causes that a preposition, a verb or a noun states: "because of", "led to" and so on."""

from collections.abc import Iterator
from typing import NamedTuple

from ..parse import Parse
from .clauses import REACH, Clauses
from .lexicon import read_words


class Statement(NamedTuple):
    """The heads of a cause and of its effect, and the cue's tokens `start:end`.

    An effect may be several dependents: "forced [him] [to leave]". `predicate` is the
    word whose negation would deny the cause, if there is one.
    """

    cause: int
    effect: list[int]
    start: int
    end: int
    predicate: int | None = None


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
    "cause trigger spark prompt provoke induce precipitate engender occasion".split()
)
_COMPELLING = frozenset({"force", "compel", "oblige", "lead"})
_PHRASAL = {"bring": "about", "set": "off", "touch": "off"}
_LEADING = {"lead": "to", "result": "in", "contribute": "to", "give": "to"}
_FOLLOWING = frozenset({"result", "stem", "arise"})
_ASCRIBING = {"blame": "on", "attribute": "to", "ascribe": "to"}
_CAUSE_NOUNS = {"cause": "of", "reason": "for"}
_EFFECT_NOUNS = {"result": "of", "consequence": "of"}
_LEMMAS = frozenset({"die"}).union(
    _TRANSITIVE, _COMPELLING, _PHRASAL, _LEADING, _FOLLOWING, _ASCRIBING
)

_PLACES = frozenset(
    """avenue bridge corridor door doorway entrance garden gate hall highway house ladder lane
    passage path road room route stair staircase stairway step street track trail tunnel
    village way""".split()
)
_DIRECTIONS = frozenset({"up", "down", "back", "out", "off"})
_PERSONS = frozenset("i me you he him she her we us they them who".split())
_SHARES_SUBJECT = frozenset({"conj", "xcomp", "acomp", "pcomp", "prep"})
_UNKNOWN = frozenset({"mystery", "matter", "subject", "what"})


def statements(clauses: Clauses) -> Iterator[Statement]:
    """Each cue with its cause and effect, whether or not the text denies it."""
    parse = clauses.parse
    for i, (word, lemma) in enumerate(zip(parse.lower, parse.lemmas, strict=True)):
        if word in _PREPOSITIONS or lemma in _LEMMAS:
            if parse.pos[i] == "VERB" and lemma in _LEMMAS:
                found = _verbal(clauses, i)
            else:
                found = _prepositional(clauses, i) or _nominal(parse, i)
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
        return _statement(cause, _subject(parse, head), start, end)
    return Statement(cause, [_predication(clauses, head)], start, end)


def _verbal(clauses: Clauses, verb: int) -> Statement | None:
    parse = clauses.parse
    lemma = parse.lemmas[verb]
    if lemma in _ASCRIBING:
        return _ascription(parse, verb)
    if lemma == "die":
        return _through(parse, verb, ("of", "from"), verb)
    if lemma in _FOLLOWING and (found := _through(parse, verb, ("from",), _subject(parse, verb))):
        return found
    return _causative(parse, verb) or _leading(parse, verb)


def _causative(parse: Parse, verb: int) -> Statement | None:
    """As in "caused floods", "forced him to leave" and "was brought about by greed"."""
    lemma, end = parse.lemmas[verb], verb + 1
    if lemma in _PHRASAL:
        if "".join(parse.lower[end : end + 1]) != _PHRASAL[lemma]:
            return None
        end += 1
    elif lemma not in _TRANSITIVE and lemma not in _COMPELLING:
        return None
    parts = [i for i in parse.children[verb] if i >= end][:REACH]
    infinitives = [i for i in parts if parse.deps[i] in ("ccomp", "xcomp") and _has_to(parse, i)]
    if lemma in _COMPELLING and not infinitives:
        return None
    if agent := _preposition(parse, verb, ("by",), "agent"):
        effect = infinitives[0] if infinitives else _subject(parse, verb)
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
    cause = _subject(parse, verb)
    if cause is None or parse.child(verb, "auxpass") is not None:
        return None
    if not infinitives and parse.lower[effects[-1]] in _PERSONS:
        return None
    return Statement(cause, effects, verb, end, verb)


def _leading(parse: Parse, verb: int) -> Statement | None:
    """As in "led to riots" and "gave rise to doubt", but not "the path led to the house"."""
    lemma, object_ = parse.lemmas[verb], parse.child(verb, "dobj")
    if lemma not in _LEADING or parse.child(verb, "auxpass") is not None:
        return None
    word = (_LEADING[lemma],)
    if lemma == "give" and object_ is not None and parse.lower[object_] == "rise":
        target = _preposition(parse, verb, word) or _preposition(parse, object_, word)
    else:
        target = _preposition(parse, verb, word) if lemma != "give" and object_ is None else None
    cause = _subject(parse, verb)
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
    if object_ is None and (parse.tags[verb] == "VBN" or _has_to(parse, verb)):
        theme = _subject(parse, verb)
    if theme is None:
        return None
    word = (_ASCRIBING[parse.lemmas[verb]],)
    # The parser often hangs the preposition on the object.
    for head in (verb, *([] if object_ is None else [object_])):
        if found := _preposition(parse, head, word):
            cause, effect = found[1], theme
        elif parse.lemmas[verb] == "blame" and (found := _preposition(parse, head, ("for",))):
            cause, effect = theme, found[1]
        else:
            continue
        end = _cue_end(verb, found[0]) if object_ is None else verb + 1
        return Statement(cause, [effect], verb, end, verb)
    return None


def _nominal(parse: Parse, noun: int) -> Statement | None:
    """As in "ice was the cause of the crash" and "the result of the vote was a strike"."""
    lemma, copula = parse.lemmas[noun], parse.heads[noun]
    word = _CAUSE_NOUNS.get(lemma) or _EFFECT_NOUNS.get(lemma)
    if word is None or parse.lemmas[copula] != "be" or parse.deps[noun] not in ("attr", "nsubj"):
        return None
    found = _preposition(parse, noun, (word,))
    is_subject = parse.deps[noun] == "nsubj"
    other = parse.child(copula, "attr", "ccomp") if is_subject else _subject(parse, copula)
    if found is None or other is None or parse.lemmas[other] in _UNKNOWN:
        return None
    cause, effect = (other, found[1]) if lemma in _CAUSE_NOUNS else (found[1], other)
    return Statement(cause, [effect], noun, found[0] + 1, noun)


def _through(
    parse: Parse, verb: int, words: tuple[str, ...], effect: int | None
) -> Statement | None:
    """The cause is the object of a preposition: "stemmed from greed", "died of thirst"."""
    if (found := _preposition(parse, verb, words)) is None:
        return None
    preposition, cause = found
    if effect == verb:
        return Statement(cause, [verb], preposition, preposition + 1, verb)
    return _statement(cause, effect, verb, _cue_end(verb, preposition), verb)


def _statement(
    cause: int, effect: int | None, start: int, end: int, predicate: int | None = None
) -> Statement | None:
    return None if effect is None else Statement(cause, [effect], start, end, predicate)


def _subject(parse: Parse, verb: int) -> int | None:
    """The verb's own or understood subject. For ", causing floods" it is the clause before."""
    for _ in range(REACH):
        dep, head = parse.deps[verb], parse.heads[verb]
        subject = parse.child(verb, "nsubj", "nsubjpass", "csubj")
        if subject is not None:
            is_relative = parse.tags[subject] in ("WDT", "WP") and head < subject
            return head if is_relative and dep in ("relcl", "advcl") else subject
        is_participle = parse.tags[verb] in ("VBG", "VBN") and not _has_to(parse, verb)
        if dep == "acl" or (is_participle and dep in ("advcl", "xcomp")):
            return head
        if dep not in _SHARES_SUBJECT or (dep == "xcomp" and parse.child(head, "dobj")):
            return None
        verb = head
    return None


def _predication(clauses: Clauses, head: int) -> int:
    """The clause that an adjective or adverb is part of; any other word stands for itself."""
    parse = clauses.parse
    is_part = parse.deps[head] in ("acomp", "advmod", "oprd", "attr")
    return parse.heads[head] if is_part and not clauses.is_head[head] else head


def _preposition(
    parse: Parse, head: int, words: tuple[str, ...], dep: str | None = None
) -> tuple[int, int] | None:
    """One of these prepositions under `head`, and the head of its object."""
    for child in parse.children[head]:
        if child > head and parse.lower[child] in words and dep in (None, parse.deps[child]):
            object_ = parse.child(child, "pobj", "pcomp")
            if object_ is not None:
                return child, object_
    return None


def _has_to(parse: Parse, verb: int) -> bool:
    return any(parse.tags[child] == "TO" for child in parse.children[verb][:REACH])


def _cue_end(verb: int, preposition: int) -> int:
    """A cue takes in its preposition across one word at most: "led directly to"."""
    return preposition + 1 if preposition - verb <= 2 else verb + 1

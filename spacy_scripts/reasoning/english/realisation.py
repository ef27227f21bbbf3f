"""Surface realisation: an event as a sentence in the past tense."""

from ...annotations.records import EventTuple
from .conjugation import gerund, known_verbs, past
from .participants import is_name, is_plural

SUBJECT_CASE = {"me": "i", "him": "he", "her": "she", "us": "we", "them": "they"}
OBJECT_CASE = {subject: object_ for object_, subject in SUBJECT_CASE.items()}

PARTICLES = frozenset(
    """about across after against along apart around as aside at away back behind by down for
    forward from home in inside into like near of off on onto out outside over past round through
    to together toward towards under up upon with within""".split()
)

# Verbs in a dictionary, but adjectives in a predicate that has no object.
_ADJECTIVES = frozenset(
    """alert bare better black blind brave busy calm clean clear content correct dim dirty dry dull
    empty equal fine firm fit free full idle loose mean near present quiet ready right rough
    secure slow smart smooth sober sour steady still tense thin upset warm weary well wet
    wrong""".split()
)
_TAKE_GERUND = frozenset(
    "admit avoid consider deny enjoy finish keep practice practise quit risk stop suggest".split()
)
_PASTIMES = frozenset(
    "bowl camp dance fish hike hunt jog ride run sail shop skate ski surf swim".split()
)
_LINKING = frozenset("appear be become feel get grow look remain seem stay turn".split())


def realise(event: EventTuple) -> str:
    """As in "Jim did not want to go into the shop." An event without a subject is passive."""
    predicate, subject, object_ = event
    negated = predicate.startswith("not_")
    first, *rest = predicate.removeprefix("not_").split("_")
    passive = subject is None and object_ is not None
    if passive:
        subject, object_ = object_, None
    subject = SUBJECT_CASE.get(subject or "", subject or "it")
    if {*subject.split()[:1], *(object_ or "").split()[:1]} & {"no", "nobody", "nothing"}:
        negated = False
    be = ["were" if is_plural(subject) else "was", *["not"] * negated]
    if first == "be":
        verb = be
    elif _is_adjective(first, transitive=passive or (object_ is not None and not rest)):
        verb = [*be, first]
    elif passive:
        verb = [*be, past(first, participle=True)]
    else:
        verb = ["did", "not", first] if negated else [past(first)]
    verb += map(_complement, [first, *rest], rest)
    words = [cased(subject), *verb]
    if object_ is not None:
        words.append(cased(OBJECT_CASE.get(object_, object_)))
    return as_sentence(" ".join(words))


def as_sentence(words: str) -> str:
    """With a capital and a full stop."""
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "!", "?")) else ".")


def cased(mention: str) -> str:
    """A mention in lower case, with the capitals that it would have in a sentence."""
    return mention.title() if mention == "i" or is_name(mention) else mention


def _is_adjective(word: str, *, transitive: bool) -> bool:
    verb = word in known_verbs() or word.endswith(("ize", "ify", "lise", "rise", "nise"))
    return not transitive and (word in _ADJECTIVES or not verb)


def _complement(before: str, word: str) -> str:
    state = before in _LINKING and word in _ADJECTIVES
    if word in PARTICLES or state or word not in known_verbs():
        return word
    if before in _TAKE_GERUND or before in PARTICLES or (before == "go" and word in _PASTIMES):
        return gerund(word)
    return past(word, participle=True) if before == "get" else f"to {word}"

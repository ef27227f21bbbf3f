"""The words that tell of a happening, and whether each says that it took place."""

from collections.abc import Mapping, Sequence

from ...annotations.labels import Modality
from ...annotations.records import EventRecord
from ..parse import Parse
from .settings import date_parts, is_story
from .words import STATES, is_event_noun

_TOLD = (Modality.ASSERTED, Modality.REPORTED)
_SURE = 2.0  # log odds
_UNREAL_MODIFIERS = frozenset(
    "no any possible potential planned future upcoming proposed further another next".split()
)
_UNREAL_HEADS = frozenset(
    """prevent avoid avert threaten fear plan risk threat chance possibility danger without
    against demand seek propose expect await face foil thwart cancel postpone""".split()
)
_HABITUAL = frozenset("always often sometimes usually seldom rarely generally habitually".split())
_DEFINITE = frozenset("the this that these those".split())


def find_triggers(parse: Parse, events: Sequence[EventRecord]) -> dict[int, bool]:
    """By rules: whether it happened, for each verb of action and each noun of the list."""
    pos, lemmas, deps = parse.pos, parse.lemmas, parse.deps
    told = {event.trigger: is_told(event) for event in events}
    triggers = {
        i: happened
        for i, happened in told.items()
        if pos[i] not in ("ADJ", "AUX") and lemmas[i] not in STATES
    }
    for i, tag in enumerate(pos):
        if tag == "NOUN" and i not in told and deps[i] != "compound" and is_event_noun(lemmas[i]):
            triggers[i] = noun_happened(parse, i, told)
    return triggers


def prior_margin(parse: Parse, event: EventRecord) -> float:
    """What plain signs add to the classifier's margin: "often" takes away, and a date adds.

    LitBank leaves much of a story's background unmarked, though the writer says it happened.
    """
    children = parse.children[event.trigger][:8]
    if any(parse.lower[i] in _HABITUAL for i in children):
        return -_SURE
    if parse.tags[event.trigger] not in ("VBD", "VBN") or parse.lemmas[event.trigger] in STATES:
        return 0
    times = (phrase for role, phrase, *_ in event.arguments if role == "time")
    is_dated = any(date_parts(parse, start, end) for start, end, _ in times)
    is_elided = any(parse.lower[i] == "'d" for i in children)  # it has mostly seen "would" so
    is_news = event.modality == Modality.REPORTED and not parse.cached(is_story)
    return _SURE * (is_told(event) and (is_dated or is_elided or is_news))


def revise_modality(parse: Parse, event: EventRecord, margin: float) -> EventRecord:
    """An asserted verb is generic unless the classifier's margin says that it happened.

    Modals, questions, reports and negation stay with the rules, which are surer of them.
    """
    is_verb = parse.pos[event.trigger] not in ("ADJ", "AUX")
    if is_verb and event.modality == Modality.ASSERTED and not event.negated and margin <= 0:
        return event._replace(modality=Modality.GENERIC)
    return event


def choose_triggers(
    parse: Parse, events: Sequence[EventRecord], logits: Mapping[int, Sequence[float]]
) -> dict[int, bool]:
    """`find_triggers`, from each word's margins for being a trigger and for having happened."""
    told = {event.trigger: is_told(event) for event in events}
    triggers = {}
    for word, (is_trigger, happened) in logits.items():
        is_name = parse.pos[word] == "PROPN" and not is_event_noun(parse.lemmas[word])
        if is_trigger > _SURE * is_name or happened > 0:
            is_real = told[word] if word in told else noun_happened(parse, word, told)
            triggers[word] = happened > 0 and is_real
    return triggers


def is_told(event: EventRecord) -> bool:
    """Whether the writer, or someone whom they cite, says that the event took place."""
    return event.modality in _TOLD and not event.negated


def is_definite(parse: Parse, noun: int) -> bool:
    """Whether the reader is taken to know of it: "the crash", "Monday's crash"."""
    first = parse.child(noun, "det", "poss")
    return first is not None and (parse.deps[first] == "poss" or parse.lower[first] in _DEFINITE)


def noun_happened(parse: Parse, noun: int, told: dict[int, bool]) -> bool:
    """A definite noun is taken for granted. Any other is as real as the clause around it."""
    if any(parse.lower[i] in _UNREAL_MODIFIERS for i in parse.children[noun][:3]):
        return False
    if is_definite(parse, noun):
        return True
    word = noun
    for _ in range(5):
        word = parse.heads[word]
        if parse.lemmas[word] in _UNREAL_HEADS:
            return False
        if word in told:
            return told[word]
    return True

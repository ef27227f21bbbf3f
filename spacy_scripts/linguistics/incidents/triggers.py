"""The words that tell of a happening, and whether each says that it took place."""

from collections.abc import Mapping, Sequence

from ...annotations.labels import Modality
from ...annotations.records import EventRecord
from ..parse import Parse
from .words import STATES, is_event_noun

_TOLD = (Modality.ASSERTED, Modality.REPORTED)
_SURE = 2.0  # the log odds by which a classifier overrules a mark of the unreal
_UNREAL_MODIFIERS = frozenset(
    "no any possible potential planned future upcoming proposed further another next".split()
)
_UNREAL_HEADS = frozenset(
    """prevent avoid avert threaten fear plan risk threat chance possibility danger without
    against demand seek propose expect await face foil thwart cancel postpone""".split()
)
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


def revise_modality(parse: Parse, event: EventRecord, logit: float) -> EventRecord:
    """The event with the modality that a classifier's log odds of its having happened imply.

    The rules keep what the classifier is not asked: questions, who says so, and negation.
    """
    if event.negated or parse.pos[event.trigger] in ("ADJ", "AUX"):
        return event
    if event.modality == Modality.ASSERTED and logit <= 0:
        return event._replace(modality=Modality.GENERIC)
    if event.modality == Modality.HYPOTHETICAL and logit > _SURE and event.source is None:
        has_modal = any(parse.tags[i] == "MD" for i in parse.children[event.clause])
        return event if has_modal else event._replace(modality=Modality.ASSERTED)
    return event


def choose_triggers(
    events: Sequence[EventRecord], logits: Mapping[int, Sequence[float]]
) -> dict[int, bool]:
    """`find_triggers`, from each word's log odds of being a trigger and of having happened."""
    event_at = {event.trigger: event for event in events}
    triggers = {}
    for word, (is_trigger, happened) in logits.items():
        if is_trigger > 0 or happened > 0:
            event = event_at.get(word)
            triggers[word] = happened > 0 and (event is None or is_told(event))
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

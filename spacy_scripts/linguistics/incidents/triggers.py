"""By rules: the words that tell of a happening, and whether each says that it took place."""

from collections.abc import Sequence

from ...annotations.labels import Modality
from ...annotations.records import EventRecord
from ..parse import Parse
from .words import STATES, is_event_noun

_TOLD = (Modality.ASSERTED, Modality.REPORTED)
_UNREAL_MODIFIERS = frozenset(
    "no any possible potential planned future upcoming proposed further another next".split()
)
_UNREAL_HEADS = frozenset(
    """prevent avoid avert threaten fear plan risk threat chance possibility danger without
    against demand seek propose expect await face foil thwart cancel postpone""".split()
)
_DEFINITE = frozenset("the this that these those".split())


def find_triggers(parse: Parse, events: Sequence[EventRecord]) -> dict[int, bool]:
    """Whether it happened, for each verb of action and each noun of the list."""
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

"""Score triggers and modality against LitBank's labels of events that really happen."""

from collections.abc import Callable, Sequence

from spacy.tokens import Token

from ..annotations.events import Event
from ..annotations.labels import Modality
from ..corpus.gold.aligned import Aligned
from ..formats.litbank_events import EventWord

Verb = tuple[Token, Event | None, bool]
"""A verb, the event that it triggers, and whether LitBank marks it."""

_STATES = frozenset(
    "be have know seem appear stand sit lie live hang wear keep become remain love like want "
    "believe suppose mean belong contain consist own need".split()
)


def _is_asserted(event: Event | None) -> bool:
    return event is not None and event.modality is Modality.ASSERTED and not event.negated


def _is_episode(verb: Token) -> bool:
    return verb.lemma_ not in _STATES and verb.tag_ not in ("VBZ", "VBP")


REALIS_RULES: dict[str, Callable[[Token, Event | None], bool]] = {
    "every verb": lambda verb, event: True,
    "asserted, not negated": lambda verb, event: _is_asserted(event),
    "the same, less states and present tenses": (
        lambda verb, event: _is_asserted(event) and _is_episode(verb)
    ),
}
"""Ways to guess that a verb's event really happens. The second is `modality` itself."""


def label_verbs(words: Sequence[EventWord], aligned: Aligned) -> list[Verb]:
    """A document's verbs. LitBank has no parts of speech, so the host's tagger decides."""
    real = {aligned.first[i] for i, word in enumerate(words) if word.is_event}
    events = {event.trigger.i: event for event in aligned.doc._.events}
    return [
        (token, events.get(token.i), token.i in real)
        for token in aligned.doc
        if token.pos_ == "VERB"
    ]


def count_triggers(verbs: Sequence[Verb]) -> tuple[int, int]:
    """How many of LitBank's verbal triggers trigger an event of ours, and how many there are."""
    events = [event for _, event, is_real in verbs if is_real]
    return sum(event is not None for event in events), len(events)


def count_realis(verbs: Sequence[Verb], rule: str) -> tuple[int, int, int]:
    """How many verbs are real by both the rule and LitBank, by the rule, and by LitBank."""
    guessed = [is_real for verb, event, is_real in verbs if REALIS_RULES[rule](verb, event)]
    return sum(guessed), len(guessed), sum(is_real for _, _, is_real in verbs)


def count_label(verbs: Sequence[Verb], label: str) -> tuple[int, int]:
    """How many events with a label (a modality or "negated") are real, and how many have it."""
    labelled = [
        is_real
        for _, event, is_real in verbs
        if event is not None and label == ("negated" if event.negated else event.modality)
    ]
    return sum(labelled), len(labelled)

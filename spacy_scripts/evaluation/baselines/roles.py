"""The units of the older script models: a predicate with the protagonist's role."""

from collections import Counter

from ...annotations.records import EventTuple
from ...annotations.story import OBJECT, SUBJECT
from ...reasoning.scorer import Events


def typed_predicate(event: EventTuple, slot: int) -> str:
    """As in `arrest:object`."""
    return f"{event[0]}:{'subject' if slot == SUBJECT else 'object'}"


def guess_slots(story: Events, events: Events) -> list[int]:
    """The protagonist's slot in each event, which a question does not state.

    It is the slot whose mention is commoner in the story, and else the subject.
    """
    mentions = Counter(mention for event in story for mention in event[1:] if mention)
    return [
        OBJECT if subject is None or mentions[object_ or ""] > mentions[subject] else SUBJECT
        for _, subject, object_ in events
    ]

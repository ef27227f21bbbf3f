"""Sort a story's participants into people and things, and put them in templates' slots."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

import numpy as np
from torch.nn import functional as F

from ..annotations.events import PERSONAL_PRONOUNS
from ..annotations.records import EventTuple
from ..annotations.story import OBJECT, SUBJECT, with_mention
from ..models.network import ScriptNetwork
from .scorer import Events
from .templates import IT, NOBODY, PERSON, Templates, embed

_MAX_CAST = 4
# A story with people is mostly about them. An event without any of them loses this much.
_ASIDE = 1.0
_CASES = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SUBJECT_FORMS = {him: he for he, him in _CASES.items()}
_REFLEXIVES = {"itself", *(word for word in PERSONAL_PRONOUNS if "sel" in word)}
_PEOPLE = (
    *("he", "she", "the man", "the woman", "a worker", "the officers", "the company"),
    *("john", "mary", "tom baker", "mrs. hill"),
)
_THINGS = ("it", "the house", "a car", "the water", "the letter", "the fire", "money", "the idea")

_Use = tuple[EventTuple, int]
"""An event, and the slot in it that a participant fills."""


class Cast:
    """A story's people, and its things with the fillers that each can stand for."""

    def __init__(self, templates: Templates, people: list[str], kin: dict[str, list[int]]) -> None:
        self._templates, self._people, self._things = templates, people, list(kin)
        self._stand_ins: dict[int, list[str]] = {}
        for thing, fillers in kin.items():
            for filler in fillers:
                self._stand_ins.setdefault(filler, []).append(thing)

    @cached_property
    def suits(self) -> np.ndarray:
        """(N,): what each template's score gains by its slots; -inf if it cannot be cast."""
        subjects, objects = self._templates.subjects, self._templates.objects
        stands_in = np.zeros(len(self._templates.fillers), dtype=bool)
        stands_in[list(self._stand_ins)] = True
        of_things = stands_in[subjects] & (objects == NOBODY)
        of_things |= stands_in[objects] & (subjects == NOBODY)
        gains = np.full(len(subjects), -np.inf, dtype=np.float32)
        gains[of_things] = -_ASIDE if self._people else 0
        if self._people:
            does = (subjects == PERSON) & ((objects != IT) | bool(self._things))
            gains[does | (objects == PERSON) & ((subjects != IT) | stands_in[IT])] = 0
        return gains

    def play(self, template: int) -> Iterator[EventTuple]:
        """Each way of filling a template that suits the cast."""
        predicate, subject, object_ = self._templates.events[template]
        doers: Sequence[str | None] = self._people
        done_tos: Sequence[str | None] = self._things
        if (filler := self._templates.subjects[template]) != PERSON:
            doers = self._stand_ins.get(filler) or [subject]
        if (filler := self._templates.objects[template]) == PERSON:
            done_tos = [_CASES.get(person, person) for person in self._people]
        elif filler != IT:
            done_tos = self._stand_ins[filler] if subject is None else [object_]
        for doer, done_to in product(doers, done_tos):
            if done_to not in (doer, _CASES.get(doer or "", doer)):
                yield predicate, doer, done_to


def cast_stories(
    network: ScriptNetwork, templates: Templates, stories: Sequence[Events]
) -> list[Cast]:
    """The cast of each story."""
    participants = [_participants(story) for story in stories]
    unsure = {
        use: mention
        for found in participants
        for mention, use in found.items()
        if mention not in PERSONAL_PRONOUNS and templates.has_things
    }
    things = {use: unsure[use] for use in _of_things(network, list(unsure))}
    kin = dict(zip(things, templates.kin(list(things.values())), strict=True))
    return [
        Cast(
            templates,
            [m for m, use in found.items() if use not in kin][:_MAX_CAST] if found else ["someone"],
            dict([(m, kin[use]) for m, use in found.items() if use in kin][:_MAX_CAST]),
        )
        for found in participants
    ]


def _participants(story: Events) -> dict[str, _Use]:
    """The mentions with their last uses, the most often and most lately named first."""
    counts: Counter[str] = Counter()
    uses: dict[str, _Use] = {}
    for event, slot in product(reversed(story), (SUBJECT, OBJECT)):
        mention = event[slot]
        if mention is not None and mention not in _REFLEXIVES:
            mention = _SUBJECT_FORMS.get(mention, mention)
            counts[mention] += 1
            uses.setdefault(mention, (event, slot))
    return {mention: uses[mention] for mention, _ in counts.most_common(2 * _MAX_CAST)}


def _of_things(network: ScriptNetwork, uses: Sequence[_Use]) -> list[_Use]:
    """The uses whose event changes less with a thing in the slot than with a person."""
    if not uses:
        return []
    others = (*_PEOPLE, *_THINGS)
    events = [e for use in uses for e in (use[0], *(with_mention(*use, m) for m in others))]
    vectors = embed(network, events).unflatten(0, (len(uses), -1))
    nearest = F.cosine_similarity(vectors[:, :1], vectors[:, 1:], dim=2).argmax(1).tolist()
    return [use for use, i in zip(uses, nearest, strict=True) if i >= len(_PEOPLE)]

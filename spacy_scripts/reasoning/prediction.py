"""Predict events: cast a story's participants in the common events that a model knows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
import torch

from ..annotations.events import PERSONAL_PRONOUNS
from ..annotations.labels import Relation
from ..annotations.records import EventTuple
from ..annotations.story import LIGHT_PREDICATES, OBJECT, SUBJECT, with_mention
from ..models.network import Encoded, ScriptNetwork
from ..models.vocabulary import PARTICIPANT
from .scorer import Events, NetworkScorer, cosines

Cast = Mapping[tuple[str | None, int], Sequence[str]]
"""The mentions that may fill a template's `PARTICIPANT` or "it", as subject and as object."""

# A score says how much the story raises an event's odds, which favours oddities, while
# the event's full probability favours "know" and "go". This share of log frequency is between.
_FREQUENCY_WEIGHT = 0.25
# Some events are likely reasons or results of anything. They lose this share of that score.
_GENERALITY_WEIGHT = 0.4
_SHORTLIST = 300
_MAX_CAST = 4
_THING = "it"
_CASES = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SUBJECT_FORMS = {him: he for he, him in _CASES.items()}
_VAGUE = frozenset(
    "that which who whom what whose this these those there one all some "
    "his its my our their".split()
)
_BACKGROUND = 64
_PEOPLE = ("he", "she", "the man", "the woman", "john", "mary", "the officers", "the company")
_THINGS = ("it", "the house", "a car", "the water", "the letter", "the fire", "money", "the idea")


class _ContentScorer(NetworkScorer):
    """Leaves out word overlap, by which an event would gain for each participant it names."""

    def _encoded(self, events: Events) -> Encoded:
        return Encoded(self.network(events), None)


class Predictor:
    """Ranks the ways of filling each template with a story's people and things."""

    def __init__(self, network: ScriptNetwork) -> None:
        self._network, self._scorer = network, _ContentScorer(network)
        counts = _usable(network.vocabulary.templates)
        self._templates = list(counts)
        self._generic = [_generic(template) for template in counts]
        self._frequencies = _FREQUENCY_WEIGHT * np.log(list(counts.values()))
        self._knows_things = any(_THING in template for template in counts)
        self._priors: dict[Relation, np.ndarray] = {}

    def __call__(self, story: Events, relation: Relation, k: int) -> list[tuple[EventTuple, float]]:
        """The best `k` events, each with a predicate of its own that the story lacks."""
        cast = self._cast(story)
        told = {event[0].removeprefix("not_") for event in story}
        templates = self._templates
        open_ = [i for i, t in enumerate(templates) if t[0] not in told and any(_castings(t, cast))]
        if not open_:
            return []
        # The template has to fit the story as well as its casting does. That keeps out
        # events that score only because they repeat the story's words.
        fits = self._scorer.story_scores(story, [self._generic[i] for i in open_], relation)
        priors = self._prior(relation)[open_]
        shortlist = np.argsort(-(fits + priors), kind="stable")[: max(_SHORTLIST, 20 * k)]
        rows, events = zip(
            *((i, event) for i in shortlist for event in _castings(templates[open_[i]], cast)),
            strict=True,
        )
        scores = (self._scorer.story_scores(story, events, relation) + fits[[*rows]]) / 2
        scores += priors[[*rows]]
        best: dict[str, tuple[EventTuple, float]] = {}
        for i in np.argsort(-scores, kind="stable"):
            best.setdefault(events[i][0], (events[i], float(scores[i])))
        return list(best.values())[:k]

    def _prior(self, relation: Relation) -> np.ndarray:
        """The part of each template's score that does not depend on the story."""
        if relation not in self._priors:
            anything = self._generic[:: max(len(self._generic) // _BACKGROUND, 1)]
            general = self._scorer.pair_scores(anything, self._generic, relation).mean(axis=0)
            self._priors[relation] = self._frequencies - _GENERALITY_WEIGHT * general
        return self._priors[relation]

    def _cast(self, story: Events) -> Cast:
        """The story's people and things, the most often and most lately named first."""
        counts: Counter[str] = Counter()
        seen_in: dict[str, tuple[EventTuple, int]] = {}
        for event, slot in product(reversed(story), (SUBJECT, OBJECT)):
            if (mention := event[slot]) is not None:
                mention = _SUBJECT_FORMS.get(mention, mention)
                counts[mention] += 1
                seen_in.setdefault(mention, (event, slot))
        ranked = [mention for mention, _ in counts.most_common(2 * _MAX_CAST)]
        people = [m for m in ranked if self._is_agent(m, *seen_in[m])]
        things = [mention for mention in ranked if mention not in people][:_MAX_CAST]
        people = people[:_MAX_CAST] if ranked else ["someone"]
        return {
            (PARTICIPANT, SUBJECT): people,
            (PARTICIPANT, OBJECT): [_CASES.get(person, person) for person in people],
            (_THING, SUBJECT): [t for t in things if not people or seen_in[t][1] == SUBJECT],
            (_THING, OBJECT): things,
        }

    @torch.no_grad()
    def _is_agent(self, mention: str, event: EventTuple, slot: int) -> bool:
        """Whether the event changes less with a person in the slot than with a thing."""
        if mention in PERSONAL_PRONOUNS or not self._knows_things:
            return True
        others = [with_mention(event, slot, mention) for mention in (*_PEOPLE, *_THINGS)]
        vectors = self._network([event, *others]).cpu().numpy()
        return bool(cosines(vectors[:1], vectors[1:]).argmax() < len(_PEOPLE))


def _usable(templates: Sequence[tuple[EventTuple, int]]) -> dict[EventTuple, int]:
    """The templates that tell something about a participant, with their counts."""
    concrete = {
        (event[0], slot)
        for event, _ in templates
        for slot in (SUBJECT, OBJECT)
        if event[slot] not in (None, _THING, PARTICIPANT, *_VAGUE)
    }

    def is_usable(event: EventTuple) -> bool:
        # In "it rained" and "it seemed", where no noun ever stands, "it" is nothing.
        dummy = any(event[s] == _THING and (event[0], s) not in concrete for s in (SUBJECT, OBJECT))
        vague = any(a in _VAGUE or a.startswith(("my ", "your ")) for a in event[1:] if a)
        return not (dummy or vague or event[0] in LIGHT_PREDICATES)

    usable = {event: count for event, count in templates if is_usable(event)}
    if any(PARTICIPANT in event for event in usable):
        return usable
    # Chains that a user extracted may have names in place of all pronouns.
    return {with_mention(e, SUBJECT if e[1] else OBJECT, PARTICIPANT): n for e, n in usable.items()}


def _generic(template: EventTuple) -> EventTuple:
    predicate, subject, object_ = template
    subjects: dict[str | None, str] = {PARTICIPANT: "they", _THING: "the thing"}
    objects = subjects | {PARTICIPANT: "them"}
    return predicate, subjects.get(subject, subject), objects.get(object_, object_)


def _castings(template: EventTuple, cast: Cast) -> Iterator[EventTuple]:
    predicate, subject, object_ = template
    if (
        (subject, SUBJECT) not in cast
        and object_ != PARTICIPANT
        and (subject, object_) != (None, _THING)
    ):
        return
    doers, done_tos = (
        cast.get((subject, SUBJECT), [subject]),
        cast.get((object_, OBJECT), [object_]),
    )
    for doer, done_to in product(doers, done_tos):
        if done_to not in (doer, _CASES.get(doer or "", doer)):
            yield predicate, doer, done_to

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

Cast = Mapping[str | None, Sequence[str]]
"""The mentions that may fill each kind of open slot."""

# A score says how much the story raises an event's odds, which favours oddities, while
# the event's full probability favours "know" and "go". This share of log frequency is between.
_FREQUENCY_WEIGHT = 0.3
_SHORTLIST = 300
_MAX_CAST = 4
_THING = "it"
_CASES = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_FORMS = {SUBJECT: {him: he for he, him in _CASES.items()}, OBJECT: _CASES}
_VAGUE = frozenset("that which who whom what whose this these those there one all some".split())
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
        self._templates = [
            (event, _FREQUENCY_WEIGHT * float(np.log(count)))
            for event, count in network.vocabulary.templates
            if event[0] not in LIGHT_PREDICATES and not _VAGUE.intersection(event[1:])
        ]

    def __call__(self, story: Events, relation: Relation, k: int) -> list[tuple[EventTuple, float]]:
        """The best `k` events, each with a predicate of its own that the story lacks."""
        cast = self._cast(story)
        told = {event[0].removeprefix("not_") for event in story}
        templates = [
            (event, prior)
            for event, prior in self._templates
            if event[0] not in told and any(_castings(event, cast))
        ]
        if not templates:
            return []
        # The template has to fit the story as well as its casting does. That keeps out
        # events that score only because they repeat the story's words.
        fits = self._scorer.story_scores(story, [_generic(e) for e, _ in templates], relation)
        priors = np.array([prior for _, prior in templates])
        shortlist = np.argsort(-(fits + priors), kind="stable")[: max(_SHORTLIST, 20 * k)]
        rows, events = zip(
            *((i, event) for i in shortlist for event in _castings(templates[i][0], cast)),
            strict=True,
        )
        scores = (self._scorer.story_scores(story, events, relation) + fits[[*rows]]) / 2
        scores += priors[[*rows]]
        best: dict[str, tuple[EventTuple, float]] = {}
        for i in np.argsort(-scores, kind="stable"):
            best.setdefault(events[i][0], (events[i], float(scores[i])))
        return list(best.values())[:k]

    def _cast(self, story: Events) -> Cast:
        """The story's people and things, the most often and most lately named first."""
        counts: Counter[str] = Counter()
        seen_in: dict[str, tuple[EventTuple, int]] = {}
        for event, slot in product(reversed(story), (SUBJECT, OBJECT)):
            if (mention := event[slot]) is not None:
                mention = _FORMS[SUBJECT].get(mention, mention)
                counts[mention] += 1
                seen_in.setdefault(mention, (event, slot))
        ranked = [mention for mention, _ in counts.most_common(2 * _MAX_CAST)]
        people = [m for m in ranked if m in PERSONAL_PRONOUNS or self._is_agent(*seen_in[m])]
        return {
            PARTICIPANT: people[:_MAX_CAST] if ranked else ["someone"],
            _THING: [mention for mention in ranked if mention not in people][:_MAX_CAST],
        }

    @torch.no_grad()
    def _is_agent(self, event: EventTuple, slot: int) -> bool:
        """Whether the event changes less with a person in the slot than with a thing."""
        others = [with_mention(event, slot, mention) for mention in (*_PEOPLE, *_THINGS)]
        vectors = self._network([event, *others]).cpu().numpy()
        return bool(cosines(vectors[:1], vectors[1:]).argmax() < len(_PEOPLE))


def _generic(template: EventTuple) -> EventTuple:
    predicate, subject, object_ = template
    return (
        predicate,
        "they" if subject == PARTICIPANT else subject,
        "them" if object_ == PARTICIPANT else object_,
    )


def _castings(template: EventTuple, cast: Cast) -> Iterator[EventTuple]:
    predicate, subject, object_ = template
    if subject not in cast and object_ not in cast:
        return
    options = (cast.get(slot, (slot,)) for slot in (subject, object_))
    for doer, done_to in product(*options):
        if doer != done_to:
            yield predicate, doer, done_to and _FORMS[OBJECT].get(done_to, done_to)

"""Predict events: cast a story's participants in the common events that a model knows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

import numpy as np

from ..annotations.events import PERSONAL_PRONOUNS
from ..annotations.labels import Relation
from ..annotations.records import EventTuple
from ..annotations.story import LIGHT_PREDICATES, OBJECT, SUBJECT
from ..models.vocabulary import PARTICIPANT
from .scorer import Events, Scorer

Template = tuple[EventTuple, int]
Cast = Mapping[str | None, Sequence[str | None]]

# A score says how much the story raises an event's odds, which favours oddities, while
# the event's full probability favours "know" and "go". This share of log frequency is between.
_FREQUENCY_WEIGHT = 0.3
_SHORTLIST = 400
_MAX_CAST = 4
_THING = "it"
_CASES = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_FORMS = {SUBJECT: {him: he for he, him in _CASES.items()}, OBJECT: _CASES}
_VAGUE = frozenset("that which who whom what whose this these those there one all some".split())


class Predictor:
    """Ranks the ways of filling each template with a story's people and things."""

    def __init__(self, scorer: Scorer, templates: Sequence[Template]) -> None:
        self._scorer = scorer
        self._templates = [
            (event, count)
            for event, count in templates
            if event[0] not in LIGHT_PREDICATES and not _VAGUE.intersection(event[1:])
        ]
        self._filled: Counter[tuple[str, int]] = Counter()
        self._personal: Counter[tuple[str, int]] = Counter()
        for event, count in templates:
            for slot in (SUBJECT, OBJECT):
                self._filled[event[0], slot] += count * (event[slot] is not None)
                self._personal[event[0], slot] += count * (event[slot] == PARTICIPANT)

    def __call__(self, story: Events, relation: Relation, k: int) -> list[tuple[EventTuple, float]]:
        """The best `k` events, each with a predicate of its own that the story lacks."""
        cast = self._cast(story)
        told = {event[0].removeprefix("not_") for event in story}
        templates = [t for t in self._templates if t[0][0] not in told]
        # Trying every casting of every template would take several times as long.
        firsts = [(e, t) for t in templates for e in islice(_castings(t[0], cast), 1)]
        shortlist = self._rank(story, firsts, relation)[: max(_SHORTLIST, 20 * k)]
        castings = [(e, t) for _, t, _ in shortlist for e in _castings(t[0], cast)]
        best: dict[str, tuple[EventTuple, float]] = {}
        for event, _, score in self._rank(story, castings, relation):
            best.setdefault(event[0], (event, score))
        return list(best.values())[:k]

    def _rank(
        self, story: Events, candidates: Sequence[tuple[EventTuple, Template]], relation: Relation
    ) -> list[tuple[EventTuple, Template, float]]:
        if not candidates:
            return []
        scores = self._scorer.story_scores(story, [event for event, _ in candidates], relation)
        scores = scores + _FREQUENCY_WEIGHT * np.log([count for _, (_, count) in candidates])
        order: list[int] = np.argsort(-scores, kind="stable").tolist()
        return [(*candidates[i], float(scores[i])) for i in order]

    def _cast(self, story: Events) -> Cast:
        """The story's people and things, the most often and most lately named first."""
        mentions: Counter[str] = Counter()
        people = set()
        for event, slot in product(reversed(story), (SUBJECT, OBJECT)):
            mention = event[slot]
            if mention is not None:
                mention = _FORMS[SUBJECT].get(mention, mention)
                mentions[mention] += 1
                if mention in PERSONAL_PRONOUNS or self._takes_people(event[0], slot):
                    people.add(mention)
        ranked = [mention for mention, _ in mentions.most_common()] or ["someone"]
        return {
            PARTICIPANT: [m for m in ranked if m in people or not mentions][:_MAX_CAST],
            _THING: [m for m in ranked if m not in people][:_MAX_CAST],
        }

    def _takes_people(self, predicate: str, slot: int) -> bool:
        for known in (predicate, predicate.removeprefix("not_").partition("_")[0]):
            if self._filled[known, slot]:
                return self._personal[known, slot] >= 0.4 * self._filled[known, slot]
        return slot == SUBJECT


def _castings(template: EventTuple, cast: Cast) -> Iterator[EventTuple]:
    predicate, subject, object_ = template
    if subject not in cast and object_ not in cast:
        return
    options = (cast.get(slot, [slot]) for slot in (subject, object_))
    for doer, done_to in product(*options):
        if doer != done_to:
            yield predicate, doer, done_to and _FORMS[OBJECT].get(done_to, done_to)

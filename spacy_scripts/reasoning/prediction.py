"""Predict events: cast a story's participants in the common events that a model knows."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise

import numpy as np
import torch
from torch import Tensor

from ..annotations.labels import RELATIONS, Relation
from ..annotations.records import EventTuple
from ..models.batch import pad
from ..models.context import CONTEXT_LENGTH, NO_EVENT
from ..models.forks import guard_fork
from ..models.network import ScriptNetwork
from .casting import Cast, cast_stories
from .scorer import Events
from .templates import Templates, embed

Predictions = list[tuple[EventTuple, float]]

_STORIES_AT_ONCE = 128
_SHORTLIST = 40
_PER_PREDICATE = 3
_ENCODING = threading.Lock()


class Predictor:
    """Ranks the ways of filling each template with a story's people and things."""

    def __init__(self, network: ScriptNetwork) -> None:
        self._network = network
        self._encoded: tuple[list[float], Templates] | None = None

    @torch.no_grad()
    def __call__(
        self, stories: Sequence[Events], relations: Sequence[Relation], k: int
    ) -> list[dict[Relation, Predictions]]:
        """The best `k` events of each, each with a predicate of its own that the story lacks."""
        templates = self._templates()
        found: list[dict[Relation, Predictions]] = []
        for start in range(0, len(stories), _STORIES_AT_ONCE):
            batch = stories[start : start + _STORIES_AT_ONCE]
            casts = cast_stories(self._network, templates, batch)
            ranked = {r: list(self._rank(templates, batch, casts, r, k)) for r in relations}
            found += ({r: ranked[r][i] for r in relations} for i in range(len(batch)))
        return found

    def _templates(self) -> Templates:
        """Encoding them takes a second, so it is done again only if training has gone on."""
        guard_fork()
        weights = [float(parameter.sum()) for parameter in self._network.parameters()]
        with _ENCODING:
            if self._encoded is None or self._encoded[0] != weights:
                self._encoded = weights, Templates(self._network)
            return self._encoded[1]

    def _rank(
        self,
        templates: Templates,
        stories: Sequence[Events],
        casts: Sequence[Cast],
        relation: Relation,
        k: int,
    ) -> Iterator[Predictions]:
        heads = embed(self._network, [event for story in stories for event in story])
        edges = accumulate(map(len, stories), initial=0)
        rows = [range(start, end) for start, end in pairwise(edges)]
        # The template has to fit the story as well as its casting does. That keeps out
        # events that score only because they repeat the story's words.
        fits = self._scores(heads, rows, templates.vectors, relation)
        prior = templates.prior(relation)
        shortlists = []
        for story, cast, fit in zip(stories, casts, fits, strict=True):
            castings = _castings(templates, story, cast, fit + prior + cast.suits)
            shortlists.append(list(islice(castings, max(_SHORTLIST, 8 * k))))
        distinct = dict.fromkeys(event for shortlist in shortlists for _, event in shortlist)
        column = {event: i for i, event in enumerate(distinct)}
        as_cast = self._scores(heads, rows, embed(self._network, list(distinct)), relation)
        for shortlist, cast, fit, cast_fit in zip(shortlists, casts, fits, as_cast, strict=True):
            used, events = [i for i, _ in shortlist], [event for _, event in shortlist]
            scores = (fit[used] + cast_fit[[column[e] for e in events]]) / 2
            scores += prior[used] + cast.suits[used]
            best: dict[str, tuple[EventTuple, float]] = {}
            for i in np.argsort(-scores, kind="stable"):
                best.setdefault(events[i][0], (events[i], float(scores[i])))
            yield list(best.values())[:k]

    def _scores(
        self, heads: Tensor, stories: Sequence[range], tails: Tensor, relation: Relation
    ) -> np.ndarray:
        """Each tail after each story, whose events are rows of `heads`.

        Word overlap is left out, as an event would gain by it for each participant it names.
        """
        network, index = self._network, RELATIONS.index(relation)
        if network.context is not None and relation is Relation.COREF_NEXT:
            latest_first = pad([story[::-1][:CONTEXT_LENGTH] for story in stories], NO_EVENT)
            heads = network.context(heads, torch.from_numpy(latest_first).to(heads.device))
            energies = network.energy(heads, tails, index)
        elif len(heads) == len(stories):
            energies = network.energy(heads, tails, index)
        else:
            means = [network.energy(heads[list(s)], tails, index).mean(0) for s in stories]
            energies = torch.stack(means)
        return np.asarray(energies.float().neg_().cpu())


def _castings(
    templates: Templates, story: Events, cast: Cast, scores: np.ndarray
) -> Iterator[tuple[int, EventTuple]]:
    """Each template that the cast can play, best first, with each way of filling it."""
    told = {event[0].removeprefix("not_") for event in story}
    used: Counter[str] = Counter()
    playable = np.flatnonzero(cast.suits > -np.inf)
    for i in playable[np.argsort(-scores[playable])]:
        predicate = templates.events[i][0]
        if predicate not in told:
            for event in cast.play(i):
                used[predicate] += 1
                yield i, event
            if used[predicate] >= _PER_PREDICATE:
                told.add(predicate)

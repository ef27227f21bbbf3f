"""Ask a trained model what happens next, and why."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from ..annotations.events import Event
from ..annotations.labels import DISCOURSE_RELATIONS, Relation
from ..annotations.records import EventTuple, normalise_event
from ..data import BUNDLED
from ..errors import ScriptsError
from ..models.checkpoint import read_network
from ..models.language import LanguageModel
from ..models.network import ScriptNetwork
from .commonsense import event_vectors, scorer_of
from .english.realisation import realise
from .language import LanguageScorer
from .paths import transition_scores, viterbi
from .prediction import Predictor
from .results import Prediction
from .retrieval import POOLS, Retriever
from .sentences import Sentence, Statement, all_events, is_sentence, read_sentence, read_story

EventLike = Event | EventTuple | Sentence | str
Candidate = TypeVar("Candidate", bound=EventLike)
Item = TypeVar("Item")

_MAX_CHARACTERS = 5000


class ScriptModel:
    """Script knowledge. Get one from `spacy_scripts.load()` or an embedder's `scripts`.

    An event is an `Event`, a `(predicate, subject, object)` tuple or a plain sentence. A
    story is a list of events in order or, for the bundled model, a text. A relation is a
    `Relation` or its name.
    """

    def __init__(self, network: ScriptNetwork, language_model: str | Path | None = None) -> None:
        self._network = network
        self._scorer = scorer_of(network)
        self._predictor = Predictor(network)
        self._retriever = network.commonsense and Retriever(network, network.commonsense)
        self._writer = None
        if language_model is not None:
            self._writer = LanguageScorer(self._scorer, LanguageModel(str(language_model)))
            self._scorer = self._writer

    def with_language_model(self, name: str | Path) -> "ScriptModel":
        """This model with a causal language model beside it, by its hub name or its folder."""
        return ScriptModel(self._network, name)

    def embed(self, events: Iterable[EventLike]) -> NDArray[np.float32]:
        """One vector for each event, as the rows of an array."""
        return event_vectors(self._network, _statements(events))

    def energy(self, head: EventLike, tail: EventLike, relation: Relation | str) -> float:
        """How implausible it is that `relation` links `head` to `tail`."""
        heads, tails = [_statement(head)], [_statement(tail)]
        return -float(self._scorer.pair_scores(heads, tails, Relation(relation))[0, 0])

    def rank(
        self,
        story: Iterable[EventLike],
        candidates: Iterable[Candidate],
        relation: Relation | str = Relation.COREF_NEXT,
    ) -> list[tuple[Candidate, float]]:
        """The candidates with their scores as tails of `relation`, best first."""
        heads, given, relation = _story(self._told(story)), _listed(candidates), Relation(relation)
        if not given:
            return []
        scores = self._scorer.story_scores(heads, _statements(given), relation)
        return [(given[i], float(scores[i])) for i in np.argsort(-scores, kind="stable")]

    def predict(
        self,
        story: Iterable[EventLike],
        relation: Relation | str = Relation.COREF_NEXT,
        k: int = 5,
        *,
        min_confidence: float = 0.0,
    ) -> list[Prediction]:
        """The `k` best tails among all known events, cast with the story's participants.

        Each is an `(event, score)` pair with a `sentence` and a `confidence`. Those below
        `min_confidence` are left out, so an empty list says that nothing is plausible.
        """
        [found] = self.predict_many([story], [relation], k, min_confidence=min_confidence)
        return found[Relation(relation)]

    def predict_many(
        self,
        stories: Iterable[Iterable[EventLike]],
        relations: Iterable[Relation | str] = (Relation.COREF_NEXT,),
        k: int = 5,
        *,
        min_confidence: float = 0.0,
    ) -> list[dict[Relation, list[Prediction]]]:
        """`predict` for each story and relation, faster than one by one."""
        if not isinstance(k, int | np.integer) or k < 0:
            raise ScriptsError(f"`k` must be a whole number, 0 or more, but it is {k!r}.")
        if not isinstance(min_confidence, int | float) or not 0 <= min_confidence <= 1:
            raise ScriptsError(f"`min_confidence` must be from 0 to 1, not {min_confidence!r}.")
        named = [
            _story([e.resolved() if isinstance(e, Event) else e for e in self._told(story)])
            for story in _listed(stories)
        ]
        wanted = list(map(Relation, [relations] if isinstance(relations, str) else relations))
        found = self._known(named, wanted, k)
        for story, ranked in zip(named, found, strict=True):
            for relation, some in ranked.items():
                some = self._writer.predict(story, relation, some, k) if self._writer else some
                ranked[relation] = [
                    p for p in some if p.confidence is None or p.confidence >= min_confidence
                ]
        return found

    def relation(self, head: EventLike, tail: EventLike) -> dict[Relation, float]:
        """The probability of each discourse relation, likeliest first.

        It assumes that one of the nine holds, and that all are equally common.
        """
        scores = torch.tensor(self._scorer.relation_scores(_statement(head), _statement(tail)))
        found = zip(DISCOURSE_RELATIONS, scores.double().softmax(0).tolist(), strict=True)
        return dict(sorted(found, key=lambda item: -item[1]))

    def complete(
        self,
        start: EventLike,
        choices: Iterable[Iterable[Candidate]],
        end: EventLike | None = None,
    ) -> list[Candidate]:
        """One event from each list of choices: the best path from `start` to `end`."""
        given = [_listed(step) for step in _listed(choices)]
        if not all(given):
            raise ScriptsError("Each list of choices needs at least one event.")
        ends = [] if end is None else [[_statement(end)]]
        steps = [[_statement(start)], *map(_statements, given), *ends]
        path = viterbi(transition_scores(self._scorer, steps)) if given else []
        return [step[choice] for step, choice in zip(given, path, strict=False)]

    def _told(self, story: Iterable[EventLike]) -> Sequence[EventLike]:
        """A story's items. A model that reads sentences as such takes a text for its sentences."""
        if isinstance(story, str) and self._network.commonsense and is_sentence(story):
            return read_story(_short(story))
        return _listed(story)

    def _known(
        self, stories: Sequence[Sequence[Statement]], relations: Sequence[Relation], k: int
    ) -> list[dict[Relation, list[Prediction]]]:
        """From the store where it has the relation, and else from the network's templates."""
        stored = [r for r in relations if self._retriever and r in POOLS]
        found = self._retriever(stories, stored, k) if self._retriever and stored else None
        found = found or [{} for _ in stories]
        if rest := [r for r in relations if r not in stored]:
            templates = self._predictor(list(map(all_events, stories)), rest, k)
            for ranked, more in zip(found, templates, strict=True):
                ranked |= {r: [Prediction(e, s, realise(e)) for e, s in more[r]] for r in rest}
        return [{r: ranked[r] for r in relations} for ranked in found]


def load(
    path: str | Path | None = None, *, language_model: str | Path | None = None
) -> ScriptModel:
    """Load the bundled model, the "fast" one, a folder of weights, or a trained pipeline's.

    language_model: a causal language model to consult too, by its hub name or its folder.
    """
    return ScriptModel(read_network(BUNDLED if path is None else path), language_model)


def _statement(event: Any) -> Statement:
    if isinstance(event, Event):
        return event.as_tuple()
    if isinstance(event, Sentence):
        return event
    if isinstance(event, str) and is_sentence(event):
        return read_sentence(_short(event))
    if (found := normalise_event(event)) is None:
        raise ScriptsError(
            'Expected an Event or a tuple such as ("die", "john", None), or a whole sentence, but '
            f"got {event!r}. A story is a list of these, even if it has only one."
        )
    return found


def _short(text: str) -> str:
    if len(text) > _MAX_CHARACTERS:
        raise ScriptsError(
            f"A text may have {_MAX_CHARACTERS:,} characters, but one has {len(text):,}. "
            "Give a longer story as a list of its sentences."
        )
    return text


def _listed(items: Iterable[Item]) -> list[Item]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise ScriptsError(
            f"Expected a list of events or sentences, even if it has only one, but got {items!r}."
        )
    return list(items)


def _statements(events: Iterable[EventLike]) -> list[Statement]:
    return [_statement(event) for event in _listed(events)]


def _story(events: Iterable[EventLike]) -> Sequence[Statement]:
    if not (story := _statements(events)):
        raise ScriptsError("The story is empty. Give at least one event.")
    return story

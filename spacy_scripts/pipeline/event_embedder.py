"""The `event_embedder` component: a vector for each event, and the model behind them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Config, Model, Optimizer

from ..annotations.events import get_events
from ..annotations.store import Layer, write_layer
from ..annotations.story import Story
from ..models import checkpoint
from ..models.learner import Learner
from ..models.network import ScriptNetwork
from ..models.vocabulary import Census, Vocabulary
from ..models.word_vectors import copy_word_vectors
from ..reasoning.scorer import NetworkScorer
from ..reasoning.script_model import ScriptModel
from ..scoring.answers import answer_choice
from ..scoring.cloze import cloze_questions
from ..weights import Tensors
from .discourse_annotator import DiscourseAnnotator
from .event_extractor import EventExtractor
from .host import load_word_vectors
from .layers import prepare_pipeline
from .learned import LearnedPipe

DEFAULTS = Config().from_disk(Path(__file__).with_suffix(".cfg"))["event_embedder"]

_DEV_QUESTIONS = 2000


@Language.factory(
    "event_embedder",
    requires=["token.dep", "token.tag", "token.pos", "token.lemma"],
    assigns=["doc._.event_vectors"],
    default_config=DEFAULTS,
    default_score_weights={"mcnc_paper": 0.5, "mcnc_strict": 0.5},
)
def make_event_embedder(
    nlp: Language,
    name: str,
    model: Model,
    weights: str | None,
    objective: Callable[..., Any],
    optimizer: Callable[..., Any],
) -> "EventEmbedder":
    """`weights` is "bundled", "fast", a folder, or `None` to train `model` afresh."""
    prepare_pipeline(nlp, name)
    return EventEmbedder(
        nlp.vocab, model, name, weights=weights, objective=objective, optimizer=optimizer
    )


class EventEmbedder(LearnedPipe[ScriptNetwork]):
    """Sets `event.vector`, and learns scripts from the events of unlabelled text."""

    needs = (EventExtractor, DiscourseAnnotator)
    files: ClassVar[Any] = checkpoint
    defaults = DEFAULTS

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        weights: str | None,
        objective: Callable[..., Any],
        optimizer: Callable[..., Any],
    ) -> None:
        super().__init__(vocab, model, name, weights)
        self._objective = objective
        self._make_optimizers = optimizer
        self._learner: Learner | None = None
        self._scripts: ScriptModel | None = None

    @property
    def scripts(self) -> ScriptModel:
        """The model, for reasoning about events."""
        if self._scripts is None:
            self._scripts = ScriptModel(self._network())
        return self._scripts

    @property
    def learner(self) -> Learner:
        """What takes the steps of training."""
        if self._learner is None:
            if self._network().commonsense:
                # These parts fit only the weights that they were trained on.
                self._network().commonsense, self._scripts = None, None
            self._learner = Learner(self._network(), self._objective, self._make_optimizers)
        return self._learner

    def predict(self, docs: Iterable[Doc]) -> list[np.ndarray]:
        """The vectors of each Doc's events. The Docs are left as they are."""
        stories = ([event.as_tuple() for event in get_events(doc)] for doc in docs)
        if self._network().commonsense:
            return [self.scripts.embed(story) for story in stories]
        return [self.model.ops.to_numpy(self.model.predict(story)) for story in stories]

    def set_annotations(self, docs: Iterable[Doc], vectors: Sequence[np.ndarray]) -> None:
        """Store the result of `predict`."""
        for doc, rows in zip(docs, vectors, strict=True):
            write_layer(doc, Layer.VECTORS, rows)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        vocabulary: dict[str, Any] | None = None,
        word_vectors: str | None = None,
        freeze_word_vectors: bool = False,
        xavier: bool = False,
    ) -> None:
        """Load the weights or, if there are none, build an untrained network.

        vocabulary: what `extract` counted; without it the examples are counted.
        word_vectors: a spaCy pipeline whose vectors the word table starts from.
        freeze_word_vectors: keep those vectors as they are, like the paper's code.
        xavier: draw the predicate and relation tables as the paper's code does.
        """
        if (config := self._config_to_build(nlp)) is None:
            return
        if vocabulary is None:
            counted = Census(self._story(example) for example in get_examples()).vocabulary()
        else:
            counted = Vocabulary.from_json(vocabulary)
        network = self.model.attrs["build"](counted)
        network.config = config
        if word_vectors:
            copy_word_vectors(network, load_word_vectors(word_vectors), freeze_word_vectors)
        if xavier:
            network.draw_xavier()
        self._adopt(network)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch of documents. Dropout is a setting of the encoder."""
        losses = {} if losses is None else losses
        loss = self.learner.backward([self._story(example) for example in examples])
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        """Step the PyTorch optimiser, at the rate that spaCy's has reached."""
        self.learner.step(sgd.learn_rate)

    def get_state(self) -> Tensors:
        """What the optimisers and the sampler remember, for a checkpoint."""
        return self.learner.state()

    def set_state(self, state: Tensors) -> None:
        """The reverse of `get_state`."""
        self.learner.load_state(state)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
        """Narrative cloze accuracy, or `None` if the examples have no chain long enough."""
        scorer = NetworkScorer(self._network())
        credits: dict[str, list[float]] = {"mcnc_paper": [], "mcnc_strict": []}
        stories = [self._story(example) for example in examples]
        stories = [s if s.work else replace(s, work=str(i)) for i, s in enumerate(stories)]
        for question in cloze_questions(stories, _DEV_QUESTIONS):
            credits[question.task].append(answer_choice(scorer, question).credit)
        return {task: sum(found) / len(found) if found else None for task, found in credits.items()}

    def _forget(self) -> None:
        self._learner, self._scripts = None, None

    def _story(self, example: Example) -> Story:
        story = Story.attached_to(example.reference)
        return Story.from_doc(self._parsed(example, self.needs)) if story is None else story

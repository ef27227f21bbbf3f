"""The `event_embedder` component: a vector for each event, and the model behind them."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Config, Model, Optimizer

from ..annotations.events import get_events
from ..annotations.store import Layer, write_layer
from ..annotations.story import Story
from ..atomic import write_atomic
from ..errors import PipelineError
from ..models import checkpoint
from ..models.learner import Learner
from ..models.network import ScriptNetwork
from ..models.vocabulary import Census, Vocabulary
from ..models.word_vectors import copy_word_vectors
from ..models.wrapper import get_network, set_network
from ..reasoning.scorer import NetworkScorer
from ..reasoning.script_model import ScriptModel
from ..scoring.answers import answer_choice
from ..scoring.cloze import cloze_questions
from .discourse_annotator import DiscourseAnnotator
from .event_extractor import EventExtractor
from .host import load_word_vectors
from .layers import fill_layers, prepare_pipeline

DEFAULTS = Config().from_disk(Path(__file__).with_suffix(".cfg"))["event_embedder"]

_NEEDS = (EventExtractor, DiscourseAnnotator)
_DEV_QUESTIONS = 2000
_UNTRAINED = "untrained"
_LOADING = threading.Lock()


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
    """`weights` is "bundled", a folder, or `None` to train `model` afresh."""
    prepare_pipeline(nlp, name)
    return EventEmbedder(
        nlp.vocab, model, name, weights=weights, objective=objective, optimizer=optimizer
    )


class EventEmbedder(TrainablePipe):
    """Sets `event.vector`, and learns scripts from the events of unlabelled text."""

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
        super().__init__(vocab, model, name)
        self._weights = weights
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
            self._learner = Learner(self._network(), self._objective, self._make_optimizers)
        return self._learner

    def __call__(self, doc: Doc) -> Doc:
        fill_layers(doc, _NEEDS, self.name)
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate each Doc alone, so that its vectors never depend on its neighbours."""
        for doc in stream:
            try:
                yield self(doc)
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)

    def predict(self, docs: Iterable[Doc]) -> list[np.ndarray]:
        """The vectors of each Doc's events. The Docs are left as they are."""
        self._network()
        stories = ([event.as_tuple() for event in get_events(doc)] for doc in docs)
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
    ) -> None:
        """Load the weights or, if there are none, build an untrained network.

        vocabulary: what `extract` counted; without it the examples are counted.
        word_vectors: a spaCy pipeline whose vectors the word table starts from.
        """
        if nlp is None:
            raise PipelineError(f"Initialise `{self.name}` with nlp.initialize(), or pass `nlp`.")
        config = nlp.config.interpolate()["components"][self.name]["model"]
        if self._weights is not None:
            if config not in (DEFAULTS["model"], self._network().config):
                raise PipelineError(
                    f"The `model` setting of `{self.name}` does not describe the weights "
                    f"'{self._weights}'. To train that model afresh, set `weights` to null."
                )
            return
        if vocabulary is None:
            counted = Census(self._story(example) for example in get_examples()).vocabulary()
        else:
            counted = Vocabulary.from_json(vocabulary)
        network = self.model.attrs["build"](counted)
        network.config = config
        if word_vectors:
            copy_word_vectors(network, load_word_vectors(word_vectors))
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

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
        """Narrative cloze accuracy, or `None` if the examples have no chain long enough."""
        scorer = NetworkScorer(self._network())
        credits: dict[str, list[float]] = {"mcnc_paper": [], "mcnc_strict": []}
        stories = [self._story(example) for example in examples]
        stories = [s if s.work else replace(s, work=str(i)) for i, s in enumerate(stories)]
        for question in cloze_questions(stories, _DEV_QUESTIONS):
            credits[question.task].append(answer_choice(scorer, question).credit)
        return {task: sum(found) / len(found) if found else None for task, found in credits.items()}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The weights file's contents; empty if there is no network yet."""
        if self._weights is None and get_network(self.model) is None:
            return b""
        return checkpoint.network_to_bytes(self._network())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "EventEmbedder":
        """The reverse of `to_bytes`."""
        if data:
            self._adopt(checkpoint.network_from_bytes(data, f"the bytes of `{self.name}`"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the weights in a folder, which is also a value for the `weights` setting."""
        file, marker = Path(path) / checkpoint.FILE_NAME, Path(path) / _UNTRAINED
        # The marker tells a component that has no weights yet from one that has lost them.
        data = self.to_bytes()
        write_atomic(file if data else marker, data)
        (marker if data else file).unlink(missing_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EventEmbedder":
        """The reverse of `to_disk`. The `weights` setting is not read."""
        file, marker = Path(path) / checkpoint.FILE_NAME, Path(path) / _UNTRAINED
        if file.exists() or not marker.exists():
            self._adopt(checkpoint.read_network(file))
        return self

    def _network(self) -> ScriptNetwork:
        """The network. Weights load only now, as `spacy.load` may supply others first."""
        if (network := get_network(self.model)) is not None:
            return network
        if self._weights is None:
            raise PipelineError(
                f"`{self.name}` has no weights. Train it, starting with nlp.initialize(), or "
                'set `weights` to "bundled" or to a folder.'
            )
        with _LOADING:
            if get_network(self.model) is None:
                self._adopt(checkpoint.read_network(self._weights))
        return self._network()

    def _adopt(self, network: ScriptNetwork) -> None:
        set_network(self.model, network)
        self._learner, self._scripts = None, None

    def _story(self, example: Example) -> Story:
        if (story := Story.attached_to(example.reference)) is not None:
            return story
        parsed = example.reference.has_annotation("DEP")
        doc = example.reference if parsed else example.predicted
        if doc.text.strip() and not doc.has_annotation("DEP"):
            raise PipelineError(
                f"`{self.name}` learns from examples that are parsed. Make each one as "
                "Example(nlp.make_doc(text), host(text)), where `host` is a pipeline such as "
                'spacy.load("en_core_web_sm").'
            )
        fill_layers(doc, _NEEDS, self.name)
        return Story.from_doc(doc)

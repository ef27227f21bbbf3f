"""The `implicit_relation_classifier` component: relations that no connective states."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Config, Model, Optimizer

from ..annotations.causes import CauseRecord
from ..annotations.discourse import DiscourseRelation
from ..annotations.events import get_events
from ..annotations.records import DiscourseRecord
from ..annotations.store import Layer, Stored, write_layer
from ..data import FAST
from ..errors import PipelineError, ScriptsError
from ..linguistics.implicit.causes import implied_causes
from ..linguistics.implicit.labelled import LabelledDoc, all_labelled, labels_of
from ..linguistics.implicit.pairs import Argument, Pair, Reading
from ..linguistics.implicit.proposals import propose_pairs
from ..linguistics.parse import Parse
from ..models import optimizers
from ..models.checkpoint import read_network
from ..models.implicit import checkpoint
from ..models.implicit.calibration import calibrate
from ..models.implicit.instances import choose_labels, detection_instances, sense_instances
from ..models.implicit.losses import cross_entropy, pair_loss
from ..models.implicit.network import PairNetwork, choose_senses, find_relations
from ..models.wrapper import get_network
from ..reasoning.script_model import ScriptModel
from ..scoring.implicit import sense_accuracy
from ..weights import Tensors
from .discourse_annotator import DiscourseAnnotator
from .encoding import token_vectors
from .event_extractor import EventExtractor
from .host import load_word_vectors
from .layers import LayerPipe, fill_layers, prepare_pipeline, read_parse
from .learned import LearnedPipe

NAME = "implicit_relation_classifier"
DEFAULTS = Config().from_disk(Path(__file__).with_suffix(".cfg"))[NAME]
READS = (EventExtractor, DiscourseAnnotator)
"""The layers that a classifier reads. Event vectors, if it wants any, are its own."""

Prediction = tuple[Sequence[DiscourseRecord], Mapping[int, CauseRecord]]
"""A Doc's relations, and the causes that some of them give, by the relation's index."""


@Language.factory(
    NAME,
    requires=["token.dep", "token.tag", "token.pos", "token.lemma"],
    assigns=["doc._.discourse_relations"],
    default_config=DEFAULTS,
    default_score_weights={"implicit_acc": 1.0},
)
def make_implicit_relation_classifier(
    nlp: Language,
    name: str,
    model: Model,
    weights: str | None,
    threshold: float | None,
    objective: Callable[..., Any],
    optimizer: Callable[..., Any],
) -> "ImplicitRelationClassifier":
    """Make the component. `ImplicitRelationClassifier` describes the settings."""
    prepare_pipeline(nlp, name)
    settings = {"objective": objective, "optimizer": optimizer}
    return ImplicitRelationClassifier(
        nlp.vocab, model, name, weights=weights, threshold=threshold, **settings
    )


class _BundledVectors(LayerPipe):
    """What `event_embedder` does with the same preset."""

    layer = Layer.VECTORS
    needs = READS

    def predict(self, doc: Doc, parse: Parse) -> np.ndarray:
        return _bundled_scripts(self.weights).embed(get_events(doc))


class ImplicitRelationClassifier(LearnedPipe[PairNetwork]):
    """Sets the implicit `doc._.discourse_relations`, and adds the surest causes among them.

    weights: "bundled", "fast", "accurate", a folder, or `None` to train `model` afresh.
    threshold: keep a relation if the probability that its pair is related, and in that
        sense, is at least this. `None` is `default_threshold(weights)`.
    """

    needs = (*READS, _BundledVectors)
    files: ClassVar[Any] = checkpoint
    defaults = DEFAULTS

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        weights: str | None,
        threshold: float | None,
        objective: Callable[..., Any],
        optimizer: Callable[..., Any],
    ) -> None:
        super().__init__(vocab, model, name, weights)
        threshold = default_threshold(weights) if threshold is None else threshold
        if not 0 <= threshold <= 1:
            raise PipelineError(
                f"`{name}`: threshold is a probability from 0 to 1, not {threshold}."
            )
        self.threshold = threshold
        self._objective = objective
        self._make_optimizers = optimizer

    @property
    def labels(self) -> tuple[str, ...]:
        """The senses that the classifier tells apart; none before it has weights."""
        if (network := get_network(self.model)) is not None:
            return tuple(network.labels.senses)
        try:
            return tuple(checkpoint.read_labels(self._weights).senses if self._weights else ())
        except ScriptsError:  # spaCy asks for labels whenever it describes a pipeline
            return ()

    def classify(self, pairs: Iterable[tuple[Span, Span]]) -> list[DiscourseRelation]:
        """The likeliest relation for each `(arg1, arg2)`, given that there is one.

        The relations are not stored in the Doc, and the threshold plays no part.
        """
        readings: dict[Doc, tuple[Reading, Stored]] = {}
        found = []
        for item in pairs:
            doc = _doc_of(item)
            if doc not in readings:
                fill_layers(doc, READS, self.name, preset=self.preset)
                reading = self._reading(doc)
                readings[doc] = reading, Stored(doc, Layer.EXPLICIT)
            reading = readings[doc][0]
            arg1, arg2 = (Argument.of(reading.parse, range(s.start, s.end)) for s in item)
            if arg1 is None or arg2 is None:
                raise ScriptsError(f"Cannot classify {item!r}: an argument has no words.")
            found.append((item, Pair.of(reading, arg1, arg2)))
        relations = []
        for (spans, pair), answer in zip(found, self._senses([p for _, p in found]), strict=True):
            given = {f"arg{i}": ((s.start, s.end),) for i, s in enumerate(spans, start=1)}
            record = pair.record(*answer)._replace(**given)  # type: ignore[arg-type]
            relations.append(DiscourseRelation(readings[spans[0].doc][1], record, "implicit"))
        return relations

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        """Each Doc's implicit relations and their causes. The Docs are left as they are."""
        network = self._network()
        found: list[Prediction] = []
        for reading in map(self._reading, docs):
            relations = find_relations(network, propose_pairs(reading), self.threshold)
            found.append((relations, implied_causes(reading, relations)))
        return found

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Prediction]) -> None:
        """Store the result of `predict`."""
        for doc, (relations, causes) in zip(docs, predictions, strict=True):
            rows = [(*r, causes[n]) if n in causes else r for n, r in enumerate(relations)]
            write_layer(doc, Layer.IMPLICIT, rows)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        word_vectors: str | None = None,
    ) -> None:
        """Load the weights or, if there are none, build a network for the examples' senses.

        word_vectors: a spaCy pipeline with vectors; by default the script model's are used.
        """
        if (config := self._config_to_build(nlp)) is None:
            return
        docs = [self._labelled(example) for example in get_examples()]
        labelled = all_labelled(docs)
        if not labelled:
            raise PipelineError(
                f"`{self.name}` found no implicit relations in its examples. Read labelled "
                "files with the corpus reader `spacy_scripts.Relations.v1`."
            )
        network = PairNetwork.of(choose_labels(labelled), self.model.attrs)
        network.config = config
        network.start(
            dict.fromkeys(network.scorers, tuple(example.pair for example in labelled)),
            [pair for doc in docs for pair in doc.proposed],
            load_word_vectors(word_vectors) if word_vectors else None,
        )
        self._adopt(network)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch of documents. Dropout is a setting of the architecture."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        network, docs = self._network(), [self._labelled(example) for example in examples]
        labelled = all_labelled(docs)
        found = []
        try:
            for scorer in network.scorers.values():
                if instances := sense_instances(scorer, labelled):
                    found.append(self._objective(scorer.train(), instances))
            for detector in network.detectors.values():
                if instances := detection_instances(detector, docs):
                    found.append(pair_loss(detector.train(), instances, loss=cross_entropy))
        finally:
            network.eval()
        for loss in (loss for loss in found if loss.requires_grad):
            loss.backward()
            losses[self.name] += loss.item()
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        """Step the PyTorch optimiser, at the rate that spaCy's has reached."""
        optimizers.step(self._optimizers, sgd.learn_rate)

    def get_state(self) -> Tensors:
        """What the optimiser remembers, for a checkpoint."""
        return optimizers.get_state(self._optimizers)

    def set_state(self, state: Tensors) -> None:
        """The reverse of `get_state`."""
        optimizers.set_state(self._optimizers, state)

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Make the scores probabilities, on held-out documents."""
        calibrate(self._network(), [self._labelled(example) for example in examples])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
        """Level-2 accuracy on the labelled pairs, or `None` if there are none."""
        marked = (example for example in examples if labels_of(example.reference))
        labelled = [found for example in marked for found in self._labelled(example).labelled]
        senses = [sense for sense, _ in self._senses([found.pair for found in labelled])]
        return {"implicit_acc": sense_accuracy(senses, labelled) if labelled else None}

    def _reading(self, doc: Doc) -> Reading:
        return Reading(doc, read_parse(doc, self.name), token_vectors)

    def _senses(self, pairs: Sequence[Pair]) -> list[tuple[str, float]]:
        senses = self._network().labels.senses
        logits = self.model.ops.to_numpy(self.model.predict(pairs))
        return choose_senses(senses, torch.from_numpy(logits))

    def _labelled(self, example: Example) -> LabelledDoc:
        labels = labels_of(example.reference)
        doc = self._parsed(example, READS)
        return LabelledDoc(self._reading(doc), labels)

    @cached_property
    def _optimizers(self) -> optimizers.Optimizers:
        made: optimizers.Optimizers = self._make_optimizers(self._network())
        return made

    def _forget(self) -> None:
        self.__dict__.pop("_optimizers", None)


def default_threshold(weights: str | None) -> float:
    """The least score at which most relations are right. The fast preset's is set by F1."""
    return 0.2 if weights == FAST else 0.36


@cache
def _bundled_scripts(weights: str) -> ScriptModel:
    return ScriptModel(read_network(weights))


def _doc_of(item: object) -> Doc:
    match item:
        case (Span() as arg1, Span() as arg2) if arg1.doc is arg2.doc:
            return arg1.doc
    raise ScriptsError(
        f"Expected two Spans of one Doc, but got {item!r}. Give a list of (arg1, arg2) pairs, "
        "even if it has only one."
    )

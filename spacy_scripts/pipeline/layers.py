"""What the components share: each fills the layers that it needs and the Doc lacks."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Self

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..annotations.extensions import register_extensions
from ..annotations.store import Layer, has_layer, write_layer
from ..data import BUNDLED, FAST, PRESETS
from ..errors import PipelineError
from ..linguistics.parse import Parse
from .mending import mended_table

_ADVICE = 'Load an English pipeline with a parser, such as spacy.load("en_core_web_sm")'
_DEFAULT_STEPS: dict[tuple[type["LayerPipe"], str], "LayerPipe"] = {}


class LayerPipe(Pipe):
    """A component that computes one layer from the parse and the layers in `needs`.

    A subclass's keyword arguments all have defaults: `Subclass(weights=...)` is how its layer
    is filled when the pipeline has no such component.
    """

    layer: ClassVar[Layer]
    needs: ClassVar[tuple[type["LayerPipe"], ...]] = ()
    _nlp: Language | None = None

    def __init__(self, name: str | None = None, *, weights: str = BUNDLED) -> None:
        self.name, self.weights = name or self.layer.value, weights
        self.preset = preset_of(weights)

    def within(self, nlp: Language) -> Self:
        """Let the pipeline's parser mend the sentences that are not clean. For factories."""
        self._nlp = nlp
        return self

    def __call__(self, doc: Doc) -> Doc:
        self._annotate(doc, self.name, read_parse(doc, self.name, self._nlp))
        return doc

    @abstractmethod
    def predict(self, doc: Doc, parse: Parse) -> Any:
        """The layer's records. The Doc is left as it is."""

    def set_annotations(self, doc: Doc, records: Any) -> None:
        """Store the result of `predict`."""
        write_layer(doc, self.layer, records)

    def _annotate(self, doc: Doc, asked_by: str, parse: Parse) -> None:
        fill_layers(doc, self.needs, asked_by, parse, self.preset)
        self.set_annotations(doc, self.predict(doc, parse))


def fill_layers(
    doc: Doc,
    steps: Iterable[type[LayerPipe]],
    asked_by: str,
    parse: Parse | None = None,
    preset: str = "default",
) -> None:
    """Run, with the preset's settings, each step whose layer is absent or out of date."""
    for step in steps:
        if not has_layer(doc, step.layer):
            if parse is None:
                parse = read_parse(doc, asked_by)
            _default_step(step, preset)._annotate(doc, asked_by, parse)


def preset_of(weights: str | None) -> str:
    """The preset by which a component with these weights fills the layers below it."""
    return "fast" if weights == FAST else "default"


def _default_step(step: type[LayerPipe], preset: str) -> LayerPipe:
    if (step, preset) not in _DEFAULT_STEPS:
        _DEFAULT_STEPS[step, preset] = step(weights=PRESETS[preset])
    return _DEFAULT_STEPS[step, preset]


def prepare_pipeline(nlp: Language, name: str) -> None:
    """What every factory does first."""
    if nlp.lang != "en":
        raise PipelineError(
            f"`{name}` reads English, but this pipeline's language is '{nlp.lang}'. {_ADVICE}."
        )
    register_extensions()


def read_parse(doc: Doc, asked_by: str, nlp: Language | None = None) -> Parse:
    """The Doc's parse, or an error that names what its pipeline lacks."""
    needed = {"DEP": "parser", "TAG": "tagger", "POS": "attribute_ruler", "LEMMA": "lemmatizer"}
    for attribute, component in needed.items():
        if not doc.has_annotation(attribute) and doc.text.strip():
            raise PipelineError(
                f"`{asked_by}` needs a {component}, and none has run on this Doc. {_ADVICE}, "
                f"keep its {component} enabled, and add `{asked_by}` after it."
            )
    return Parse(doc, mended_table(doc, nlp))

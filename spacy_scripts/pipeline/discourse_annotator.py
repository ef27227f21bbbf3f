"""The `discourse_annotator` component: explicit discourse relations and stated causes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.causes import CauseRecord
from ..annotations.records import DiscourseRecord
from ..annotations.store import Layer
from ..atomic import write_atomic
from ..data import BUNDLED, DATA, FAST
from ..errors import PipelineError
from ..linguistics.causes import find_causes
from ..linguistics.discourse.choices import Chooser
from ..linguistics.discourse.lexicon import Connective, Lexicon, make_connective
from ..linguistics.discourse.relations import find_relations
from ..linguistics.parse import Parse
from .layers import LayerPipe, prepare_pipeline

_WEIGHTS_FILE = "connectives.safetensors"


@Language.factory(
    "discourse_annotator",
    default_config={"threshold": 0.0, "contextual": True, "connectives": [], "weights": BUNDLED},
    requires=["token.dep", "token.tag", "token.pos", "token.lemma"],
    assigns=["doc._.discourse_relations", "doc._.causes", "doc._.denied_causes"],
)
def make_discourse_annotator(
    nlp: Language,
    name: str,
    threshold: float,
    contextual: bool,
    connectives: list[dict[str, Any]],
    weights: str,
) -> "DiscourseAnnotator":
    """Make the component. `DiscourseAnnotator` describes the settings."""
    prepare_pipeline(nlp, name)
    return DiscourseAnnotator(
        name, threshold=threshold, contextual=contextual, connectives=connectives, weights=weights
    )


class DiscourseAnnotator(LayerPipe):
    """Sets the explicit `doc._.discourse_relations`, and `doc._.causes`.

    threshold: keep the relations whose sense has at least this probability.
    contextual: choose senses in context. If false, take each connective's commonest.
    connectives: more entries for the lexicon, each the arguments of `make_connective`.
    weights: "bundled", or a file from `spacy-scripts train-connectives`.
    """

    layer = Layer.EXPLICIT

    def __init__(
        self,
        name: str | None = None,
        *,
        threshold: float = 0.0,
        contextual: bool = True,
        connectives: Sequence[Mapping[str, Any]] = (),
        weights: str = BUNDLED,
    ) -> None:
        super().__init__(name, weights=weights)
        if not 0 <= threshold <= 1:
            raise PipelineError(
                f"`{self.name}`: threshold is a probability from 0 to 1, not {threshold}."
            )
        self.threshold = threshold
        self.contextual = contextual
        self.lexicon = Lexicon(map(_read_entry, connectives))
        self._chooser: Chooser | None = None

    @property
    def chooser(self) -> Chooser:
        """The classifier. It is read on first use, as `from_disk` may yet supply it."""
        if self._chooser is None:
            if self.weights in (BUNDLED, FAST):
                return _bundled_chooser()
            self._chooser = Chooser.from_disk(Path(self.weights))
        return self._chooser

    @chooser.setter
    def chooser(self, chooser: Chooser) -> None:
        self._chooser = chooser

    def predict(self, doc: Doc, parse: Parse) -> tuple[list[DiscourseRecord], list[CauseRecord]]:
        """The relations and the causes. The Doc is left as it is."""
        relations = self.relations(parse)
        return relations, find_causes(parse, relations)

    def relations(self, parse: Parse) -> list[DiscourseRecord]:
        """The relations that pass the threshold."""
        found = find_relations(parse, self.lexicon, self.chooser, self.contextual)
        return [relation for relation in found if relation.score >= self.threshold]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """A user's weights. The bundled ones are not saved: they follow the package."""
        return b"" if self.chooser is _bundled_chooser() else self.chooser.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "DiscourseAnnotator":
        """Take the weights that `to_bytes` gave."""
        if data:
            self._chooser = Chooser.from_bytes(data, f"the saved `{self.name}`")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a user's weights with the pipeline. The other settings are in its config."""
        file = Path(path) / _WEIGHTS_FILE
        if data := self.to_bytes():
            write_atomic(file, data)
        else:
            file.unlink(missing_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "DiscourseAnnotator":
        """Take the weights that `to_disk` saved, if there are any."""
        file = Path(path) / _WEIGHTS_FILE
        if file.exists():
            self._chooser = Chooser.from_disk(file)
        return self


def annotator_of(nlp: Language) -> DiscourseAnnotator:
    """The pipeline's own annotator, or one with the default settings."""
    own = (pipe for _, pipe in nlp.pipeline if isinstance(pipe, DiscourseAnnotator))
    return next(own, None) or DiscourseAnnotator()


@cache
def _bundled_chooser() -> Chooser:
    return Chooser.from_disk(DATA / "discourse" / _WEIGHTS_FILE)


def _read_entry(entry: Mapping[str, Any]) -> Connective:
    if not (
        {"text", "senses"} <= entry.keys() <= {"text", "senses", "syntax", "use"}
        and isinstance(entry["text"], str)
        and isinstance(entry["senses"], str | Mapping)
    ):
        raise PipelineError(
            f"Cannot read the connective {entry!r}. Give its text and senses, and perhaps its "
            'syntax and use: {"text": "ergo", "senses": "Contingency.Cause.Result"}'
        )
    return make_connective(**entry)

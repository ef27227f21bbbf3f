"""The `discourse_annotator` component: explicit discourse relations and stated causes."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.causes import CauseRecord
from ..annotations.records import DiscourseRecord
from ..annotations.store import Layer
from ..data import BUNDLED
from ..errors import PipelineError
from ..linguistics.causes import find_causes
from ..linguistics.causes.tagging import tagged_statements
from ..linguistics.discourse.lexicon import Connective, Lexicon, make_connective
from ..linguistics.discourse.relations import find_relations
from ..linguistics.parse import Parse
from ..models.choices import ChoiceHead, TextScorer
from .encoding import token_vectors
from .heads import Bundled, HeadPipe
from .layers import prepare_pipeline


@Language.factory(
    "discourse_annotator",
    default_config={
        "threshold": 0.0,
        "contextual": True,
        "connectives": [],
        "weights": BUNDLED,
        "heads": {},
    },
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
    heads: dict[str, Any],
) -> "DiscourseAnnotator":
    """Make the component. `DiscourseAnnotator` describes the settings."""
    prepare_pipeline(nlp, name)
    return DiscourseAnnotator(
        name,
        threshold=threshold,
        contextual=contextual,
        connectives=connectives,
        weights=weights,
        heads=heads,
    ).within(nlp)


class DiscourseAnnotator(HeadPipe):
    """Sets the explicit `doc._.discourse_relations`, and `doc._.causes`.

    threshold: keep the relations whose sense has at least this probability.
    contextual: choose senses in context. If false, take each connective's commonest.
    connectives: more entries for the lexicon, each the arguments of `make_connective`.
    weights, heads: as `HeadPipe` describes.
    """

    layer = Layer.EXPLICIT
    bundled: ClassVar = {
        "connectives": Bundled(
            "heads/connectives.safetensors", fast="discourse/connectives.safetensors"
        ),
        "causes": Bundled("heads/causes.safetensors"),
    }

    def __init__(
        self,
        name: str | None = None,
        *,
        threshold: float = 0.0,
        contextual: bool = True,
        connectives: Sequence[Mapping[str, Any]] = (),
        weights: str = BUNDLED,
        heads: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(name, weights=weights, heads=heads)
        if not 0 <= threshold <= 1:
            raise PipelineError(
                f"`{self.name}`: threshold is a probability from 0 to 1, not {threshold}."
            )
        self.threshold = threshold
        self.contextual = contextual
        self.lexicon = Lexicon(map(_read_entry, connectives))

    def predict(self, doc: Doc, parse: Parse) -> tuple[list[DiscourseRecord], list[CauseRecord]]:
        """The relations and the causes. The Doc is left as it is."""
        relations = self.relations(doc, parse)
        tagger = self.scorer("causes", doc)
        statements = None if tagger is None else tagged_statements(parse, tagger)
        return relations, find_causes(parse, relations, statements)

    def relations(self, doc: Doc, parse: Parse) -> list[DiscourseRecord]:
        """The relations that pass the threshold."""
        found = find_relations(
            parse, self.lexicon, self.scorer("connectives", doc), self.contextual
        )
        return [relation for relation in found if relation.score >= self.threshold]

    def scorer(self, name: str, doc: Doc) -> Any:
        """A head as a `Scorer` of this Doc's options, or `None` if the preset has no such head."""
        head = self.head(name)
        return TextScorer(head, token_vectors(doc)) if isinstance(head, ChoiceHead) else head


def annotator_of(nlp: Language) -> DiscourseAnnotator:
    """The pipeline's own annotator, or one with the default settings."""
    own = (pipe for _, pipe in nlp.pipeline if isinstance(pipe, DiscourseAnnotator))
    return next(own, None) or DiscourseAnnotator()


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

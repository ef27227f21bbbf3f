"""The `entity_chains` component."""

from functools import cache
from typing import Any, ClassVar

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.records import CastRecord, EntityRecord
from ..annotations.store import Layer, write_layer
from ..data import BUNDLED, FAST
from ..errors import PipelineError
from ..linguistics.characters import find_characters
from ..linguistics.coreference.lexicon import Lexicon
from ..linguistics.coreference.mentions import Mention, find_mentions
from ..linguistics.coreference.resolver import resolve
from ..linguistics.coreference.sources import coreferee_chains, span_chains
from ..linguistics.parse import Parse
from .heads import Bundled, HeadPipe
from .layers import prepare_pipeline

SOURCES = ("auto", "builtin", "coreferee", "spans")
SPAN_PREFIX = "coref_clusters"

_RESOLVER = "coreference/resolver.safetensors"


class EntityChains(HeadPipe):
    """Sets `doc._.entity_chains`, from another component's chains or with our own resolver.

    `spans_are_set` says that an earlier component sets span groups, so that a Doc without
    any is one in which it found no coreference.
    """

    layer = Layer.ENTITIES
    bundled: ClassVar = {"resolver": Bundled(_RESOLVER, fast=_RESOLVER)}

    def __init__(
        self,
        name: str | None = None,
        *,
        source: str = "auto",
        span_prefix: str = SPAN_PREFIX,
        weights: str = BUNDLED,
        heads: dict[str, Any] | None = None,
        spans_are_set: bool = False,
    ) -> None:
        super().__init__(name, weights=weights, heads=heads)
        if source not in SOURCES:
            raise PipelineError(
                f"`{self.name}` has no source {source!r}. Use one of: {', '.join(SOURCES)}."
            )
        self.source, self.span_prefix = source, span_prefix
        self._spans_are_set = spans_are_set

    def predict(self, doc: Doc, parse: Parse) -> tuple[list[EntityRecord], CastRecord]:
        """The entities, each mention in one of them, and the characters and quotes."""
        chains = self._find_chains(doc, parse, find_mentions(parse))
        return find_characters(parse, chains, bundled_lexicon())

    def set_annotations(self, doc: Doc, records: tuple[list[EntityRecord], CastRecord]) -> None:
        """Store the result of `predict`."""
        write_layer(doc, Layer.ENTITIES, records[0])
        write_layer(doc, Layer.CHARACTERS, records[1])

    def _find_chains(self, doc: Doc, parse: Parse, mentions: list[Mention]) -> list[list[Mention]]:
        chains = None
        if self.source in ("auto", "coreferee"):
            chains = coreferee_chains(doc, mentions)
        if chains is None and self.source in ("auto", "spans"):
            chains = span_chains(doc, mentions, self.span_prefix)
        if chains is not None:
            return chains
        if self.source in ("auto", "builtin"):
            return resolve(parse, mentions, self.head("resolver"))
        if len(mentions) < 2 or (self.source == "spans" and self._spans_are_set):
            return [[mention] for mention in mentions]
        missing = {
            "coreferee": 'no `doc._.coref_chains`. Add nlp.add_pipe("coreferee") before it',
            "spans": f"no span group whose name starts with {self.span_prefix!r}. Add a "
            "coreference component before it, change `span_prefix`",
        }
        raise PipelineError(
            f'`{self.name}` has source="{self.source}", but this Doc has '
            f'{missing[self.source]}, or set source="auto".'
        )


@cache
def bundled_lexicon() -> Lexicon:
    """What the light resolver knows of nouns and names."""
    lexicon: Lexicon = EntityChains(weights=FAST).head("resolver").lexicon
    return lexicon


@Language.factory(
    "entity_chains",
    assigns=["doc._.entity_chains", "doc._.characters", "doc._.quotes"],
    requires=["token.dep", "token.head", "token.tag", "token.pos", "token.lemma"],
    default_config={"source": "auto", "span_prefix": SPAN_PREFIX, "weights": BUNDLED, "heads": {}},
)
def make_entity_chains(
    nlp: Language, name: str, source: str, span_prefix: str, weights: str, heads: dict[str, Any]
) -> EntityChains:
    """Build the component. docs/coreference.md describes the settings."""
    prepare_pipeline(nlp, name)
    spans_are_set = any("doc.spans" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names)
    return EntityChains(
        name,
        source=source,
        span_prefix=span_prefix,
        weights=weights,
        heads=heads,
        spans_are_set=spans_are_set,
    )

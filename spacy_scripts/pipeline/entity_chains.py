"""The `entity_chains` component."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.records import EntityRecord
from ..annotations.store import Layer
from ..atomic import write_atomic
from ..data import BUNDLED, FAST
from ..errors import PipelineError
from ..linguistics.coreference.mentions import Mention, find_mentions
from ..linguistics.coreference.naming import name_entities
from ..linguistics.coreference.resolver import (
    WEIGHTS_FILE,
    Resolver,
    bundled_resolver,
    load_resolver,
)
from ..linguistics.coreference.sources import coreferee_chains, span_chains
from ..linguistics.parse import Parse
from .layers import LayerPipe, prepare_pipeline

SOURCES = ("auto", "builtin", "coreferee", "spans")
SPAN_PREFIX = "coref_clusters"


class EntityChains(LayerPipe):
    """Sets `doc._.entity_chains`, from another component's chains or with our own resolver.

    `spans_are_set` says that an earlier component sets span groups, so that a Doc without
    any is one in which it found no coreference.
    """

    layer = Layer.ENTITIES

    def __init__(
        self,
        name: str | None = None,
        *,
        source: str = "auto",
        span_prefix: str = SPAN_PREFIX,
        weights: str = BUNDLED,
        spans_are_set: bool = False,
    ) -> None:
        super().__init__(name, weights=weights)
        if source not in SOURCES:
            raise PipelineError(
                f"`{self.name}` has no source {source!r}. Use one of: {', '.join(SOURCES)}."
            )
        self.source, self.span_prefix = source, span_prefix
        self._spans_are_set = spans_are_set
        self._resolver: Resolver | None = None

    @property
    def resolver(self) -> Resolver:
        """The built-in resolver, whose weights are read when they are first needed."""
        if self._resolver is None and self.weights not in (BUNDLED, FAST):
            self._resolver = load_resolver(Path(self.weights))
        return self._resolver or bundled_resolver()

    def predict(self, doc: Doc, parse: Parse) -> list[EntityRecord]:
        """An entity for each chain, and for each noun phrase that is in none."""
        return name_entities(self._find_chains(doc, parse, find_mentions(parse)))

    def _find_chains(self, doc: Doc, parse: Parse, mentions: list[Mention]) -> list[list[Mention]]:
        chains = None
        if self.source in ("auto", "coreferee"):
            chains = coreferee_chains(doc, mentions)
        if chains is None and self.source in ("auto", "spans"):
            chains = span_chains(doc, mentions, self.span_prefix)
        if chains is not None:
            return chains
        if self.source in ("auto", "builtin"):
            return self.resolver(parse, mentions)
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

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a user's weights, so that the pipeline does not depend on where they were."""
        if content := self.to_bytes():
            write_atomic(Path(path) / WEIGHTS_FILE, content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load the weights that `to_disk` saved, if it saved any."""
        file = Path(path) / WEIGHTS_FILE
        if self._has_own_weights and file.exists():
            self._resolver = load_resolver(file)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """A user's weights, or nothing."""
        return self.resolver.to_bytes() if self._has_own_weights else b""

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Load the result of `to_bytes`."""
        if content:
            self._resolver = Resolver.from_bytes(content, f"The weights of `{self.name}`")
        return self

    @property
    def _has_own_weights(self) -> bool:
        return self.weights not in (BUNDLED, FAST) and self.source in ("auto", "builtin")


@Language.factory(
    "entity_chains",
    assigns=["doc._.entity_chains"],
    requires=["token.dep", "token.head", "token.tag", "token.pos", "token.lemma"],
    default_config={"source": "auto", "span_prefix": SPAN_PREFIX, "weights": BUNDLED},
)
def make_entity_chains(
    nlp: Language, name: str, source: str, span_prefix: str, weights: str
) -> EntityChains:
    """Build the component. docs/coreference.md describes the settings."""
    prepare_pipeline(nlp, name)
    spans_are_set = any("doc.spans" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names)
    return EntityChains(
        name, source=source, span_prefix=span_prefix, weights=weights, spans_are_set=spans_are_set
    )

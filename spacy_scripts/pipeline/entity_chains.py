"""The `entity_chains` component."""

import json
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from spacy.language import Language
from spacy.tokens import Doc

from ..aliases import Aliases, read_aliases
from ..annotations.records import CastRecord, EntityRecord
from ..annotations.store import Layer, write_layer
from ..atomic import write_atomic
from ..data import BUNDLED, FAST
from ..errors import PipelineError
from ..linguistics.characters import find_characters
from ..linguistics.coreference.lexicon import Lexicon
from ..linguistics.coreference.mentions import Mention, find_mentions
from ..linguistics.coreference.resolver import resolve
from ..linguistics.coreference.sources import coreferee_chains, span_chains
from ..linguistics.parse import Parse
from ..models.coreference.contextual import ContextualRanker
from .encoding import token_vectors
from .heads import Bundled, HeadPipe
from .layers import prepare_pipeline

SOURCES = ("auto", "builtin", "coreferee", "spans")
SPAN_PREFIX = "coref_clusters"

_ALIASES = "aliases.json"
_RESOLVER = "coreference/resolver.safetensors"


class EntityChains(HeadPipe):
    """Sets `doc._.entity_chains`, `doc._.characters` and `doc._.quotes`.

    The local links come from another component's chains or from our own resolver.
    `spans_are_set` says that an earlier component sets span groups, so that a Doc without
    any is one in which it found no coreference.
    """

    layer = Layer.ENTITIES
    bundled: ClassVar = {"resolver": Bundled("heads/resolver.safetensors", fast=_RESOLVER)}

    def __init__(
        self,
        name: str | None = None,
        *,
        source: str = "auto",
        span_prefix: str = SPAN_PREFIX,
        weights: str = BUNDLED,
        heads: dict[str, Any] | None = None,
        aliases: Aliases | None = None,
        spans_are_set: bool = False,
    ) -> None:
        super().__init__(name, weights=weights, heads=heads)
        if source not in SOURCES:
            raise PipelineError(
                f"`{self.name}` has no source {source!r}. Use one of: {', '.join(SOURCES)}."
            )
        self.source, self.span_prefix = source, span_prefix
        self._spans_are_set, self._alias_source = spans_are_set, aliases

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The user's names. A file is read only now, as `spacy.load` brings its own copy."""
        return read_aliases(self._alias_source or {})

    def predict(self, doc: Doc, parse: Parse) -> tuple[list[EntityRecord], CastRecord]:
        """The entities, each mention in one of them, and the characters and quotes."""
        chains = self.find_chains(doc, parse)
        return find_characters(parse, chains, bundled_lexicon(), self.aliases)

    def set_annotations(self, doc: Doc, records: tuple[list[EntityRecord], CastRecord]) -> None:
        """Store the result of `predict`."""
        write_layer(doc, Layer.ENTITIES, records[0])
        write_layer(doc, Layer.CHARACTERS, records[1])

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the user's heads and aliases."""
        super().to_disk(path, exclude=exclude)
        if self._alias_source:
            write_atomic(Path(path) / _ALIASES, json.dumps(self.aliases))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """The reverse of `to_disk`."""
        if self._alias_source and (Path(path) / _ALIASES).exists():
            self.aliases = read_aliases(Path(path) / _ALIASES)
        return super().from_disk(path, exclude=exclude)

    def find_chains(self, doc: Doc, parse: Parse) -> list[list[Mention]]:
        """The source's chains, before they are cut and joined. Each mention is in one."""
        chains, mentions = None, find_mentions(parse)
        if self.source in ("auto", "coreferee"):
            chains = coreferee_chains(doc, mentions)
        if chains is None and self.source in ("auto", "spans"):
            chains = span_chains(doc, mentions, self.span_prefix)
        if chains is not None:
            return chains
        if self.source in ("auto", "builtin"):
            ranker = self.head("resolver")
            if isinstance(ranker, ContextualRanker):
                return resolve(parse, mentions, ranker, bundled_lexicon(), token_vectors(doc))
            return resolve(parse, mentions, ranker, ranker.lexicon)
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
    default_config={
        "source": "auto",
        "span_prefix": SPAN_PREFIX,
        "weights": BUNDLED,
        "heads": {},
        "aliases": None,
    },
)
def make_entity_chains(
    nlp: Language,
    name: str,
    source: str,
    span_prefix: str,
    weights: str,
    heads: dict[str, Any],
    aliases: str | dict[str, str | list[str]] | None,
) -> EntityChains:
    """Build the component. docs/characters.md describes the settings."""
    prepare_pipeline(nlp, name)
    spans_are_set = any("doc.spans" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names)
    return EntityChains(
        name,
        source=source,
        span_prefix=span_prefix,
        weights=weights,
        heads=heads,
        aliases=aliases,
        spans_are_set=spans_are_set,
    ).within(nlp)

"""The `entity_chains` component."""

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.records import EntityRecord
from ..annotations.store import Layer
from ..linguistics.coreference.mentions import Mention, find_mentions
from ..linguistics.coreference.naming import name_entities
from ..linguistics.parse import Parse
from .layers import LayerPipe, prepare_pipeline


class EntityChains(LayerPipe):
    """Sets `doc._.entity_chains`."""

    layer = Layer.ENTITIES

    def predict(self, doc: Doc, parse: Parse) -> list[EntityRecord]:
        chains: list[list[Mention]] = []
        latest: dict[str, list[Mention]] = {}
        for mention in find_mentions(parse):
            chain = latest.get(mention.word)
            if chain is None and mention.kind in ("he", "she"):
                chain = latest.get("<name>")
            if chain is None:
                chains.append(chain := [])
            chain.append(mention)
            latest[mention.word] = chain
            if mention.kind == "name":
                latest["<name>"] = chain
        return name_entities(chains)


@Language.factory("entity_chains", assigns=["doc._.entity_chains"])
def make_entity_chains(nlp: Language, name: str) -> EntityChains:
    """Build the component."""
    prepare_pipeline(nlp, name)
    return EntityChains(name)

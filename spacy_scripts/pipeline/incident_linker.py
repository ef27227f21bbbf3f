"""The `incident_linker` component."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.entities import entity_records
from ..annotations.events import event_records
from ..annotations.incidents import IncidentRecord
from ..annotations.store import Layer
from ..data import BUNDLED
from ..linguistics.parse import Parse
from .discourse_annotator import DiscourseAnnotator
from .event_extractor import TRIGGERS, EventExtractor, tag_words
from .heads import Bundled, HeadPipe
from .layers import prepare_pipeline

if TYPE_CHECKING:
    from ..linguistics.incidents.linking import Link
    from ..linguistics.incidents.mentions import Mention


class IncidentLinker(HeadPipe):
    """Sets `doc._.incidents`."""

    layer = Layer.INCIDENTS
    needs = (EventExtractor, DiscourseAnnotator)
    bundled: ClassVar = {"triggers": TRIGGERS, "links": Bundled("heads/links.safetensors")}

    def predict(self, doc: Doc, parse: Parse) -> list[IncidentRecord]:
        """The Doc's incidents."""
        from ..linguistics.incidents.building import build_incidents
        from ..linguistics.incidents.linking import link_by_rules
        from ..linguistics.incidents.mentions import read_mentions
        from ..linguistics.incidents.triggers import choose_triggers, find_triggers

        events = event_records(doc)
        if (tagger := self.head("triggers")) is None:
            triggers = find_triggers(parse, events)
        else:
            triggers = choose_triggers(
                parse, events, tag_words(tagger, doc, parse, events, nouns=True)
            )
        mentions = read_mentions(parse, events, triggers)
        if (scorer := self.head("links")) is None or len(mentions) < 2:
            links = link_by_rules(parse, mentions)
        else:
            links = _link(scorer, doc, parse, mentions)
        return build_incidents(parse, entity_records(doc), mentions, links)


def _link(scorer: Any, doc: Doc, parse: Parse, mentions: Sequence["Mention"]) -> list["Link"]:
    """The links that the scorer's verdicts on the candidate pairs bear out."""
    import torch

    from ..linguistics.incidents.features import find_pairs, pair_features
    from ..linguistics.incidents.linking import are_apart, choose_links
    from ..models.incidents.links import Pairs, mention_vectors
    from .encoding import token_vectors

    vectors = mention_vectors(token_vectors(doc), [mention.trigger for mention in mentions])
    pairs = find_pairs(parse, mentions, torch.nn.functional.normalize(vectors[:, 0]).numpy())
    pairs = [(i, j) for i, j in pairs if not are_apart(parse, mentions[i], mentions[j])]
    if not pairs:
        return []
    features = [pair_features(parse, mentions[i], mentions[j]) for i, j in pairs]
    logits = scorer.margins(
        Pairs(vectors, torch.tensor(pairs), torch.tensor(features, dtype=torch.float32))
    )
    return choose_links(parse, mentions, dict(zip(pairs, logits.tolist(), strict=True)))


@Language.factory(
    "incident_linker",
    default_config={"weights": BUNDLED, "heads": {}},
    requires=["token.dep", "token.tag", "token.pos", "token.lemma"],
    assigns=["doc._.incidents"],
)
def make_incident_linker(
    nlp: Language, name: str, weights: str, heads: dict[str, Any]
) -> IncidentLinker:
    """The `incident_linker` factory."""
    prepare_pipeline(nlp, name)
    return IncidentLinker(name, weights=weights, heads=heads).within(nlp)

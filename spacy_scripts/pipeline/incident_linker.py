"""The `incident_linker` component."""

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.entities import entity_records
from ..annotations.events import event_records
from ..annotations.incidents import IncidentRecord
from ..annotations.store import Layer
from ..data import BUNDLED
from ..linguistics.parse import Parse
from .discourse_annotator import DiscourseAnnotator
from .event_extractor import EventExtractor
from .layers import LayerPipe, prepare_pipeline


class IncidentLinker(LayerPipe):
    """Sets `doc._.incidents`."""

    layer = Layer.INCIDENTS
    needs = (EventExtractor, DiscourseAnnotator)

    def predict(self, doc: Doc, parse: Parse) -> list[IncidentRecord]:
        """The Doc's incidents."""
        from ..linguistics.incidents.building import build_incidents
        from ..linguistics.incidents.linking import link_by_rules
        from ..linguistics.incidents.mentions import read_mentions
        from ..linguistics.incidents.triggers import find_triggers

        events = event_records(doc)
        mentions = read_mentions(parse, events, find_triggers(parse, events))
        return build_incidents(parse, entity_records(doc), mentions, link_by_rules(parse, mentions))


@Language.factory(
    "incident_linker",
    default_config={"weights": BUNDLED},
    requires=["token.dep", "token.tag", "token.pos", "token.lemma"],
    assigns=["doc._.incidents"],
)
def make_incident_linker(nlp: Language, name: str, weights: str) -> IncidentLinker:
    """The `incident_linker` factory."""
    prepare_pipeline(nlp, name)
    return IncidentLinker(name, weights=weights)

"""The `event_extractor` component."""

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.entities import entity_records
from ..annotations.records import EventRecord
from ..annotations.store import Layer
from ..data import BUNDLED
from ..errors import PipelineError
from ..linguistics.parse import Parse
from .entity_chains import EntityChains
from .layers import LayerPipe, prepare_pipeline

DEFAULT_MAX_LENGTH = 15


class EventExtractor(LayerPipe):
    """Sets `doc._.events` and `doc._.event_chains`.

    headwords: whether an argument is only its head word, and not its whole phrase.
    max_length: the most tokens that an argument may have.
    """

    layer = Layer.EVENTS
    needs = (EntityChains,)

    def __init__(
        self,
        name: str | None = None,
        *,
        headwords: bool = False,
        max_length: int = DEFAULT_MAX_LENGTH,
        weights: str = BUNDLED,
    ) -> None:
        super().__init__(name, weights=weights)
        if max_length < 1:
            raise PipelineError(
                f"`{self.name}` needs a max_length of 1 token or more, but got {max_length}."
            )
        self.headwords = headwords
        self.max_length = max_length

    def predict(self, doc: Doc, parse: Parse) -> list[EventRecord]:
        """The Doc's events, linked to its entity chains."""
        from ..linguistics.events import extract_events

        return extract_events(
            parse, entity_records(doc), headwords=self.headwords, max_length=self.max_length
        )


@Language.factory(
    "event_extractor",
    default_config={"headwords": False, "max_length": DEFAULT_MAX_LENGTH, "weights": BUNDLED},
    requires=["token.dep", "token.tag", "token.pos", "token.lemma"],
    assigns=["doc._.events", "doc._.event_chains"],
)
def make_event_extractor(
    nlp: Language, name: str, headwords: bool, max_length: int, weights: str
) -> EventExtractor:
    """The `event_extractor` factory."""
    prepare_pipeline(nlp, name)
    return EventExtractor(name, headwords=headwords, max_length=max_length, weights=weights)

"""The `event_extractor` component."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations.characters import quote_records
from ..annotations.entities import entity_records
from ..annotations.records import EventRecord
from ..annotations.store import Layer
from ..data import BUNDLED
from ..errors import PipelineError
from ..linguistics.parse import Parse
from .entity_chains import EntityChains
from .heads import Bundled, HeadPipe
from .layers import prepare_pipeline

DEFAULT_MAX_LENGTH = 15
TRIGGERS = Bundled("heads/triggers.safetensors")
_BATCH = 8192


class EventExtractor(HeadPipe):
    """Sets `doc._.events` and `doc._.event_chains`.

    headwords: whether an argument is only its head word, and not its whole phrase.
    max_length: the most tokens that an argument may have.
    """

    layer = Layer.EVENTS
    needs = (EntityChains,)
    bundled: ClassVar = {"triggers": TRIGGERS}

    def __init__(
        self,
        name: str | None = None,
        *,
        headwords: bool = False,
        max_length: int = DEFAULT_MAX_LENGTH,
        weights: str = BUNDLED,
        heads: Mapping[str, Model] | None = None,
    ) -> None:
        super().__init__(name, weights=weights, heads=heads)
        if max_length < 1:
            raise PipelineError(
                f"`{self.name}` needs a max_length of 1 token or more, but got {max_length}."
            )
        self.headwords = headwords
        self.max_length = max_length

    def predict(self, doc: Doc, parse: Parse) -> list[EventRecord]:
        """The Doc's events, linked to its entity chains."""
        from ..linguistics.events import extract_events
        from ..linguistics.events.attribution import credit_speakers
        from ..linguistics.incidents.triggers import revise_modality

        events = extract_events(
            parse, entity_records(doc), headwords=self.headwords, max_length=self.max_length
        )
        events = credit_speakers(events, quote_records(doc))
        if (head := self.head("triggers")) is None:
            return events
        logits = tag_words(head, doc, parse, events, nouns=False)
        return [revise_modality(parse, event, logits[event.trigger][1]) for event in events]


def tag_words(
    head: Any, doc: Doc, parse: Parse, events: Sequence[EventRecord], nouns: bool
) -> dict[int, list[float]]:
    """Each candidate word's margins for being a trigger, and for having happened."""
    from ..linguistics.incidents.features import find_candidates
    from ..linguistics.incidents.triggers import prior_margin
    from ..models.incidents.triggers import Words
    from .encoding import token_vectors

    words, heads, features = find_candidates(parse, events, nouns)
    logits = []
    for start in range(0, len(words), _BATCH):
        part, vectors = slice(start, start + _BATCH), token_vectors(doc)
        logits += head.margins(
            Words(vectors[words[part]], vectors[heads[part]], features[part])
        ).tolist()
    margins = dict(zip(words, logits, strict=True))
    for event in events:
        margins[event.trigger][1] += prior_margin(parse, event)
    return margins


@Language.factory(
    "event_extractor",
    default_config={
        "headwords": False,
        "max_length": DEFAULT_MAX_LENGTH,
        "weights": BUNDLED,
        "heads": {},
    },
    requires=["token.dep", "token.tag", "token.pos", "token.lemma"],
    assigns=["doc._.events", "doc._.event_chains"],
)
def make_event_extractor(
    nlp: Language, name: str, headwords: bool, max_length: int, weights: str, heads: dict[str, Any]
) -> EventExtractor:
    """The `event_extractor` factory."""
    prepare_pipeline(nlp, name)
    return EventExtractor(
        name, headwords=headwords, max_length=max_length, weights=weights, heads=heads
    ).within(nlp)

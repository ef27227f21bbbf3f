"""The `._` attributes."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import PipelineError
from .causes import get_causes, get_denied_causes
from .characters import get_characters, get_quotes
from .dates import get_date, set_date
from .discourse import get_discourse_relations
from .entities import get_entity_chains
from .event_relations import get_event_relations
from .events import get_event_chains, get_event_vectors, get_events, get_span_events
from .incidents import get_incidents

_EXTENSIONS: tuple[tuple[type[Doc] | type[Span], str, Callable[[Any], Any]], ...] = (
    (Doc, "entity_chains", get_entity_chains),
    (Doc, "characters", get_characters),
    (Doc, "quotes", get_quotes),
    (Doc, "events", get_events),
    (Span, "events", get_span_events),
    (Doc, "event_chains", get_event_chains),
    (Doc, "discourse_relations", get_discourse_relations),
    (Doc, "causes", get_causes),
    (Doc, "denied_causes", get_denied_causes),
    (Doc, "event_relations", get_event_relations),
    (Doc, "event_vectors", get_event_vectors),
    (Doc, "incidents", get_incidents),
)


def register_extensions() -> None:
    """Register `doc._.events` and the rest, to read stored Docs without a pipeline."""
    if not Doc.has_extension("date"):  # many users have their own, which serves as well
        Doc.set_extension("date", getter=get_date, setter=set_date)
    for owner, name, getter in _EXTENSIONS:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter)
        elif owner.get_extension(name)[2] is not getter:
            raise PipelineError(
                f"Other code has registered {owner.__name__}._.{name}, which spacy-scripts "
                f'needs. Remove it with {owner.__name__}.remove_extension("{name}").'
            )

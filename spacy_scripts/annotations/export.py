"""A Doc's annotations as plain JSON types."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span, Token

from .causes import Cause, get_causes, get_denied_causes
from .discourse import DiscourseRelation, get_discourse_relations
from .entities import get_entity_chains
from .event_relations import get_event_relations
from .events import Event, get_event_chains, get_events
from .store import Layer

SCHEMA_VERSION = 1


def to_dict(doc: Doc, vectors: bool = False) -> dict[str, Any]:
    """Every annotation, with character offsets into `doc.text`.

    The Doc needs events. `discourse_relations`, `causes` and `denied_causes` are `None`
    if no component has looked for them.
    """
    events = get_events(doc)
    has_discourse = Layer.EXPLICIT.key in doc.user_data
    return {
        "schema_version": SCHEMA_VERSION,
        "events": [_event(event, vectors) for event in events],
        "entities": [
            {"id": entity.id, "name": entity.name, "mentions": [_span(m) for m in entity]}
            for entity in get_entity_chains(doc)
        ],
        "chains": [
            {
                "protagonist": chain.protagonist.id,
                "name": chain.protagonist.name,
                "events": [event.i for event in chain.events],
                "roles": chain.roles,
            }
            for chain in get_event_chains(doc)
        ],
        "relations": [
            {
                "head": link.head.i,
                "tail": link.tail.i,
                "relation": link.relation.value,
                "kind": link.kind,
                "score": link.score,
            }
            for link in get_event_relations(doc)
        ],
        "discourse_relations": (
            [_discourse(found) for found in get_discourse_relations(doc)] if has_discourse else None
        ),
        "causes": list(map(_cause, get_causes(doc))) if has_discourse else None,
        "denied_causes": list(map(_cause, get_denied_causes(doc))) if has_discourse else None,
    }


def _event(event: Event, with_vector: bool) -> dict[str, Any]:
    trigger = event.trigger
    fields = {
        "id": event.i,
        "predicate": event.predicate,
        "trigger": _span(trigger.doc[trigger.i : trigger.i + 1]),
        "subject": _span(event.subject),
        "object": _span(event.object),
        "negated": event.negated,
        "modality": event.modality.value,
        "source": _span(event.source),
        "arguments": [
            {
                "role": argument.role,
                "span": _span(argument.span),
                "entity": None if argument.entity is None else argument.entity.id,
            }
            for argument in event.arguments
        ],
        "tuple": list(event.as_tuple()),
        "resolved": list(event.resolved()),
    }
    return fields | {"vector": event.vector.tolist()} if with_vector else fields


def _discourse(relation: DiscourseRelation) -> dict[str, Any]:
    return {
        "kind": relation.kind,
        "sense": relation.sense,
        "score": relation.score,
        "connective": _pieces(relation.connective),
        "arg1": _pieces(relation.arg1_tokens),
        "arg2": _pieces(relation.arg2_tokens),
    }


def _cause(found: Cause) -> dict[str, Any]:
    return {
        "cause": _span(found.cause),
        "effect": _span(found.effect),
        "cue": _span(found.cue),
        "status": found.status,
        "source": _span(found.source),
        "score": found.score,
    }


def _pieces(tokens: Sequence[Token]) -> list[dict[str, Any] | None]:
    """Tokens that may have gaps, as one span for each unbroken run."""
    present = {token.i for token in tokens}
    starts = (token for token in tokens if token.i - 1 not in present)
    lasts = (token for token in tokens if token.i + 1 not in present)
    return [_span(a.doc[a.i : b.i + 1]) for a, b in zip(starts, lasts, strict=True)]


def _span(span: Span | None) -> dict[str, Any] | None:
    if span is None:
        return None
    return {"text": span.text, "start": span.start_char, "end": span.end_char}

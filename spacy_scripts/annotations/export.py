"""A Doc's annotations as plain JSON types."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span, Token

from .causes import Cause, get_causes, get_denied_causes
from .characters import Character, Quote, get_characters, get_quotes, has_characters
from .dates import written_on
from .discourse import DiscourseRelation, get_discourse_relations
from .entities import get_entity_chains
from .event_relations import get_event_relations
from .events import Argument, Event, get_event_chains, get_events
from .incidents import Incident, IncidentLayer
from .store import Layer

SCHEMA_VERSION = 1


def to_dict(doc: Doc, vectors: bool = False) -> dict[str, Any]:
    """Every annotation, with character offsets into `doc.text`.

    The Doc needs events. `discourse_relations`, `causes` and `denied_causes` are `None`
    if no component has looked for them. `characters`, `quotes`, `incidents` and `date` are absent
    if the Doc lacks them.
    """
    events = get_events(doc)
    has_discourse = Layer.EXPLICIT.key in doc.user_data
    fields: dict[str, Any] = {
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
    if has_characters(doc):
        fields["characters"] = list(map(_character, get_characters(doc)))
        fields["quotes"] = list(map(_quote, get_quotes(doc)))
    if (day := written_on(doc)) is not None:
        fields["date"] = day.isoformat()
    if Layer.INCIDENTS.key in doc.user_data:
        layer = IncidentLayer(doc)
        fields["incidents"] = [_incident(incident, layer) for incident in layer.incidents()]
        for name, read in ("causes", get_causes), ("denied_causes", get_denied_causes):
            fields[name] = [_linked_cause(cause, layer) for cause in read(doc)]
    return fields


def _character(character: Character) -> dict[str, Any]:
    return {
        "name": character.name,
        "aliases": character.aliases,
        "pronouns": list(character.pronouns),
        "entity": character.entity.id,
    }


def _quote(quote: Quote) -> dict[str, Any]:
    return {
        "spans": list(map(_span, quote.spans)),
        "speaker": None if quote.speaker is None else quote.speaker.id,
        "addressee": None if quote.addressee is None else quote.addressee.id,
        "cue": _span(quote.cue),
        "score": quote.score,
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
        "arguments": [_argument(argument) for argument in event.arguments],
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


def _linked_cause(found: Cause, layer: IncidentLayer) -> dict[str, Any]:
    return _cause(found) | {
        "cause_incident": layer.told_in(found.cause),
        "effect_incident": layer.told_in(found.effect),
    }


def _incident(incident: Incident, layer: IncidentLayer) -> dict[str, Any]:
    time = incident.time
    return {
        "id": incident.id,
        "name": incident.name,
        "mentions": [_span(mention) for mention in incident.mentions],
        "lemmas": incident.lemmas,
        "events": [event.i for event in incident.events],
        "participants": [_argument(p) | {"number": p.number} for p in incident.participants],
        "happened": incident.happened,
        "time": None if time is None else {"span": _span(time.span), "value": time.value},
        "place": _span(incident.place),
        "causes": [_linked_cause(cause, layer) for cause in incident.causes],
        "effects": [_linked_cause(cause, layer) for cause in incident.effects],
        "salience": incident.salience,
    }


def _argument(argument: Argument) -> dict[str, Any]:
    entity = None if argument.entity is None else argument.entity.id
    return {"role": argument.role, "span": _span(argument.span), "entity": entity}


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

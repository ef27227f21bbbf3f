"""A Doc's annotations as text for a person to read."""

from collections.abc import Iterator

from spacy.tokens import Doc

from ..annotations.causes import get_causes
from ..annotations.entities import span_text
from ..annotations.event_relations import EventRelation, discourse_links
from ..annotations.events import Event, get_event_chains, get_events
from ..annotations.labels import Modality
from ..annotations.records import spell_event


def list_annotations(doc: Doc) -> str:
    """The events under their sentences, then the chains, relations and causes."""
    links = sorted(discourse_links(doc), key=lambda link: link.kind == "implicit")
    sections = {
        "Events": list(_events(doc)),
        "Chains": [
            f"  {chain.protagonist.name}: {' > '.join(event.predicate for event in chain.events)}"
            for chain in get_event_chains(doc)
        ],
        "Relations": [_relation(link) for link in links],
        "Causes": [
            f"  [{span_text(c.cause)}] -> [{span_text(c.effect)}], by '{span_text(c.cue)}'"
            for c in get_causes(doc)
        ],
    }
    return "\n\n".join("\n".join([name, *(rows or ["  none"])]) for name, rows in sections.items())


def _events(doc: Doc) -> Iterator[str]:
    sentence_end = 0
    for event in get_events(doc):
        if event.trigger.i >= sentence_end:
            sentence = event.trigger.sent
            sentence_end = sentence.end
            yield f"  {span_text(sentence)}"
        note = "" if event.modality is Modality.ASSERTED else f"  {event.modality}"
        source = "" if event.source is None else f"  source: {span_text(event.source)}"
        yield f"      {_spell(event)}{note}{source}"


def _relation(link: EventRelation) -> str:
    """The text does not state an implicit relation, so its probability stands beside it."""
    note = f"  implicit, {link.score:.0%}" if link.kind == "implicit" else ""
    return f"  {link.relation}: {_spell(link.head)} -> {_spell(link.tail)}{note}"


def _spell(event: Event) -> str:
    return spell_event(event.resolved())

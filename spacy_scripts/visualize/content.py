"""What the story page shows of a Doc, as JSON types. Offsets count UTF-16 units."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..annotations.causes import get_causes
from ..annotations.discourse import DiscourseRelation, get_discourse_relations
from ..annotations.entities import EntityChain, get_entity_chains, span_text
from ..annotations.events import (
    PERSONAL_PRONOUNS,
    Event,
    event_records,
    get_event_chains,
    get_events,
)
from ..annotations.labels import Relation, relation_of_sense
from ..annotations.source import source_offsets, source_text
from ..annotations.store import Layer, has_layer
from ..pipeline.long_texts import cut_text

Json = dict[str, Any]
Sections = Sequence[tuple[int, str]]
"""The first character and the name of each section of a text. The first starts at 0."""

_PAGE_CHARACTERS = 40_000
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Content:
    """Reads whichever layers a Doc has."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._text = doc, source_text(doc)
        self._astral = [match.start() for match in _ASTRAL.finditer(self._text)]
        has_events = has_layer(doc, Layer.EVENTS)
        self.events = get_events(doc) if has_events else []
        self.chains = sorted(
            get_event_chains(doc) if has_events else [],
            key=lambda chain: (not _is_person(chain.protagonist), -len(chain.events)),
        )
        records = event_records(doc) if has_events else []
        self._event_at = {record.clause: i for i, record in reversed(list(enumerate(records)))}
        self._event_at |= {record.trigger: i for i, record in enumerate(records)}

    def to_json(self, sections: Sections) -> Json:
        """Everything but the model's expectations."""
        doc = self._doc
        layers = (Layer.EVENTS, Layer.EXPLICIT)
        sentences = doc.sents if len(doc) and doc.has_annotation("SENT_START") else []
        return {
            "text": self._text,
            "pages": list(self._pages(sections)),
            "sentences": [0, *(self._range(s)[0] for s in sentences if s.start)],
            "events": [self._event(event) for event in self.events],
            "characters": list(self._characters()),
            "relations": list(self._relations()) if has_layer(doc, Layer.EXPLICIT) else [],
            "missing": [layer.value for layer in layers if not has_layer(doc, layer)],
        }

    def _at(self, offset: int) -> int:
        return offset + bisect_left(self._astral, offset)

    def _range(self, span: Span | Token) -> tuple[int, int]:
        start, end = source_offsets(span)
        return self._at(start), self._at(end)

    def _ranges(self, tokens: Sequence[Token]) -> list[tuple[int, int]]:
        """Tokens that may have gaps, as one range for each unbroken run."""
        present = {token.i for token in tokens}
        starts = (self._range(token)[0] for token in tokens if token.i - 1 not in present)
        ends = (self._range(token)[1] for token in tokens if token.i + 1 not in present)
        return list(zip(starts, ends, strict=True))

    def _pages(self, sections: Sections) -> Iterator[Json]:
        """A browser lays out one page at a time, so a novel is as quick as a chapter."""
        for (start, name), (end, _) in pairwise([*sections, (len(self._text), "")]):
            parts = list(cut_text(self._text[start:end], _PAGE_CHARACTERS))
            for number, part in enumerate(parts, start=1):
                yield {
                    "name": name if len(parts) == 1 else f"{name} ({number} of {len(parts)})",
                    "range": (self._at(start), self._at(start + len(part))),
                }
                start += len(part)

    def _event(self, event: Event) -> Json:
        subject, object_ = (_name(event, span) for span in (event.subject, event.object))
        return {
            "words": (subject, event.predicate, object_),
            "trigger": self._range(event.trigger),
            "state": event.trigger.pos_ == "ADJ",
            "modality": event.modality.value,
            "source": None if event.source is None else span_text(event.source),
            "arguments": [
                (a.role, self._range(a.span), None if a.entity is None else a.entity.id)
                for a in event.arguments
            ],
        }

    def _characters(self) -> Iterator[Json]:
        if has_layer(self._doc, Layer.EVENTS):
            found = [(chain.protagonist, chain.events, chain.roles) for chain in self.chains]
        elif has_layer(self._doc, Layer.ENTITIES):
            found = [(entity, [], []) for entity in get_entity_chains(self._doc) if len(entity) > 1]
        else:
            found = []
        for entity, events, roles in found:
            yield {
                "id": entity.id,
                "name": entity.name,
                "person": _is_person(entity),
                "mentions": [self._range(mention) for mention in entity],
                "events": [event.i for event in events],
                "roles": roles,
            }

    def _relations(self) -> Iterator[Json]:
        signals: set[int] = set()
        for relation in get_discourse_relations(self._doc):
            signals.update(token.i for token in relation.connective)
            label, sides = _label(relation)
            facts = {"kind": relation.kind, "sense": relation.sense, "score": relation.score}
            yield facts | self._link(label, sides, relation.connective)
        for cause in get_causes(self._doc):
            if len(cause.cue) and signals.isdisjoint(token.i for token in cause.cue):
                sides = [list(cause.effect), list(cause.cause)]
                yield {"kind": "explicit"} | self._link("reason", sides, list(cause.cue))

    def _link(self, label: str, sides: list[list[Token]], signal: list[Token]) -> Json:
        heads = [self._head(tokens) for tokens in sides]
        return {
            "label": label,
            "signal": self._ranges(signal),
            "clauses": [self._ranges(tokens) for tokens in sides],
            "anchors": [self._range(head) for head in heads],
            "events": [self._event_at.get(head.i) for head in heads],
        }

    def _head(self, tokens: Sequence[Token]) -> Token:
        """The word at which an arrow meets a clause: its main event's, if it has one."""
        present = {token.i for token in tokens}
        roots = [t for t in tokens if t.head.i == t.i or t.head.i not in present]
        for token in (*roots, *tokens):
            if token.i in self._event_at:
                return self.events[self._event_at[token.i]].trigger
        return next((t for t in roots if not (t.is_punct or t.is_space)), tokens[0])


def _name(event: Event, span: Span | None) -> str | None:
    """A subject or object as `resolved()` has it, but in its letter case, and with "himself"."""
    if span is None:
        return None
    entities = [a.entity for a in event.arguments if a.span == span and a.entity is not None]
    own = span_text(span)
    stays = own.lower() in event.resolved()[1:] or own.endswith(("self", "selves"))
    return own if stays or not entities else entities[0].name


def _label(relation: DiscourseRelation) -> tuple[str, list[list[Token]]]:
    """A word for the relation, and its clauses in the order of the arrow."""
    sides = [relation.arg1_tokens, relation.arg2_tokens]
    if (mapped := relation_of_sense(relation.sense)) is None:
        return relation.sense.split(".")[:2][-1].lower(), sides
    plain = {
        Relation.ASYNCHRONOUS: "then",
        Relation.SYNCHRONY: "while",
        Relation.CONJUNCTION: "and",
    }
    return plain.get(mapped[0], mapped[0].value), sides[::-1] if mapped[1] else sides


def _is_person(entity: EntityChain) -> bool:
    """Whether it is mostly called "he", "she" and the like, or has a name and is never "it"."""
    words = [mention.root.lower_ for mention in entity]
    personal, neuter = sum(word in PERSONAL_PRONOUNS for word in words), words.count("it")
    return personal > neuter or (not neuter and entity.main.root.pos_ == "PROPN")

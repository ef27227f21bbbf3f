"""What the story page shows of a record, as JSON types. Offsets count UTF-16 units."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from ..annotations.events import PERSONAL_PRONOUNS
from ..annotations.labels import Modality
from ..annotations.story import LIGHT_PREDICATES
from ..linguistics.events.attribution import REPORTING
from ..linguistics.incidents.words import COMMON_VERBS, EVENT_NOUNS, STATES, kind_of
from ..pipeline.long_texts import cut_text
from .links import Range, extent, find_links

Json = dict[str, Any]
Record = Mapping[str, Any]
Sections = Sequence[tuple[int, str]]
"""The first character and the name of each section of a text. The first starts at 0."""

_PAGE_CHARACTERS = 30_000
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_COPULA = re.compile(
    r"(\b(am|is|are|was|were|be|been|being)|['’](m|s|re))(n['’]t)?(\s+\w+){0,2}\s+$"
)
_COPULA_REACH = 40
_UNTOLD = COMMON_VERBS | STATES | REPORTING | LIGHT_PREDICATES
# Verbs such as "murder" and "arrive", for whose happenings there is a noun.
_EVENTFUL = frozenset(map(kind_of, EVENT_NOUNS))
_USUAL_SALIENCE = 0.1


class Content:
    """Reads whichever layers a record has."""

    def __init__(self, record: Record) -> None:
        self._record, self._text = record, record["text"]
        self._astral = [match.start() for match in _ASTRAL.finditer(self._text)]
        self._incidents = record.get("incidents") or []
        self._cast = _people(record) if record.get("characters") is None else record["characters"]
        self._people = {character["entity"] for character in self._cast}
        self._saliences = {
            event: incident["salience"] * incident["happened"]
            for incident in self._incidents
            for event in incident["events"]
        }

    def to_json(self, title: str, sections: Sections = ()) -> Json:
        """Everything but the predictions. Without `sections`, the text's chapters are used."""
        record = self._record
        return {
            "title": title,
            "date": record.get("date"),
            "text": self._text,
            "pages": list(self._pages(sections or self._chapters(title))),
            "sentences": [self._at(start) for start, _ in record["sentences"]],
            "events": list(map(self._event, record["events"])),
            "characters": list(self._characters()),
            "quotes": list(map(self._quote, record.get("quotes") or [])),
            "incidents": list(map(self._incident, self._incidents)),
            "relations": [link.to_json(self._range) for link in find_links(record)],
        }

    def _at(self, offset: int) -> int:
        return offset + bisect_left(self._astral, offset)

    def _range(self, range_: Range) -> Range:
        return self._at(range_[0]), self._at(range_[1])

    def _span(self, span: Record | None) -> Range | None:
        return None if span is None else self._range(extent(span))

    def _chapters(self, title: str) -> Sections:
        starts = [(c["start"], c["title"]) for c in self._record.get("chapters") or []]
        if not starts or self._text[: starts[0][0]].strip():
            return [(0, title), *starts]
        return [(0, starts[0][1]), *starts[1:]]

    def _pages(self, sections: Sections) -> Iterator[Json]:
        """A browser lays out one page at a time, so a novel is as quick as a chapter."""
        for (start, name), (end, _) in pairwise([*sections, (len(self._text), "")]):
            parts = list(cut_text(self._text[start:end], _PAGE_CHARACTERS))
            for number, part in enumerate(parts, start=1):
                yield {
                    "name": name if len(parts) == 1 else f"{name} ({number} of {len(parts)})",
                    "range": self._range((start, start + len(part))),
                }
                start += len(part)

    def _event(self, event: Record) -> Json:
        state = self._is_state(event)
        return {
            "words": (
                self._name(event, "subject"),
                event["predicate"],
                self._name(event, "object"),
            ),
            "trigger": self._span(event["trigger"]),
            "state": state,
            "modality": event["modality"],
            "source": event["source"] and _words(event["source"]),
            "arguments": self._participants(event["arguments"]),
            "weight": 0 if state else round(self._weight(event), 3),
        }

    def _participants(self, found: Sequence[Record]) -> list[tuple[str, Range | None, int | None]]:
        return [(one["role"], self._span(one["span"]), one["entity"]) for one in found]

    def _name(self, event: Record, role: str) -> str | None:
        """A subject or object as `resolved` has it, but in its letter case, and with "himself"."""
        if (span := event[role]) is None:
            return None
        own = _words(span)
        entity = next((a["entity"] for a in event["arguments"] if a["span"] == span), None)
        stays = own.lower() in event["resolved"][1:] or own.endswith(("self", "selves"))
        return own if stays or entity is None else self._record["entities"][entity]["name"]

    def _is_state(self, event: Record) -> bool:
        """An adjective is its own predicate, and follows a form of "be"."""
        start, word = event["trigger"]["start"], event["trigger"]["text"].lower()
        if event["subject"] is None or word not in event["predicate"].split("_"):
            return False
        return bool(_COPULA.search(self._text, max(start - _COPULA_REACH, 0), start))

    def _weight(self, event: Record) -> float:
        """How well an event would stand for the story, or 0 if it is no deed."""
        verb = event["predicate"].partition("_")[0]
        if event["negated"] or verb in _UNTOLD:
            return 0
        if event["modality"] not in (Modality.ASSERTED, Modality.REPORTED):
            return 0
        salience = self._saliences.get(event["id"], 0) if self._incidents else _USUAL_SALIENCE
        people = {a["entity"] for a in event["arguments"] if a["role"] in ("subject", "object")}
        signs = (
            event["object"] is not None,
            len(people & self._people) > 1,
            kind_of(verb) in _EVENTFUL,
            event["source"] is None,
        )
        return float(salience**0.5 * 1.5 ** sum(signs))

    def _characters(self) -> Iterator[Json]:
        record = self._record
        chains = {chain["protagonist"]: chain for chain in record["chains"]}
        lone = {
            argument["entity"]: {"events": [event["id"]], "roles": [argument["role"]]}
            for event in record["events"]
            for argument in event["arguments"]
            if argument["role"] in ("subject", "object")
        }
        for character in self._cast:
            id = character["entity"]
            chain = chains.get(id) or lone.get(id) or {"events": [], "roles": []}
            yield {
                "id": id,
                "name": character["name"],
                "aliases": character["aliases"],
                "pronouns": "/".join(character["pronouns"]),
                "mentions": list(map(self._span, record["entities"][id]["mentions"])),
                "events": chain["events"],
                "roles": chain["roles"],
            }

    def _quote(self, quote: Record) -> Json:
        return {
            "spans": list(map(self._span, quote["spans"])),
            "speaker": quote["speaker"],
            "addressee": quote["addressee"],
            "cue": self._span(quote["cue"]),
            "score": round(quote["score"], 3),
        }

    def _incident(self, incident: Record) -> Json:
        time, mentions = incident["time"], incident["mentions"]
        # A verb shows its own event's arguments.
        has_noun = len(mentions) > len(incident["events"])
        return {
            "name": incident["name"],
            "mentions": list(map(self._span, mentions)),
            "participants": self._participants(incident["participants"]) if has_noun else [],
            "happened": incident["happened"],
            "time": time and (self._span(time["span"]), time["value"]),
            "place": self._span(incident["place"]),
            "salience": round(incident["salience"], 3),
        }


def _words(span: Record) -> str:
    return " ".join(span["text"].split())


def _people(record: Record) -> list[Json]:
    """For annotations stored without characters: the entities that are mostly "he" or "she"."""
    found = []
    for entity in sorted(record["entities"], key=lambda entity: -len(entity["mentions"])):
        words = [mention["text"].lower() for mention in entity["mentions"]]
        personal, neuter = sum(word in PERSONAL_PRONOUNS for word in words), words.count("it")
        if personal > neuter or (not neuter and len(words) > 1 and entity["name"].istitle()):
            name = entity["name"]
            found.append({"entity": entity["id"], "name": name, "aliases": [], "pronouns": []})
    return found

"""One annotated record, and what the rows of every table look up in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]
Row = tuple[Any, ...]

_CONTEXT = 600  # characters of an overlong sentence to keep on each side
_PRONOUNS = frozenset(
    "i me my myself you your yourself he him his himself she her herself it its itself "
    "we us our ourselves they them their themselves".split()
)


class Document:
    """One record, whose events, entities and incidents are numbered on from the `totals`.

    told: the start and the incident of each mention. heads: the events that relations link.
    """

    def __init__(self, record: Json, totals: Mapping[str, int]) -> None:
        self.record = record
        self.first_event, self.first_entity = totals["events"], totals["entities"]
        self.incidents = dict(enumerate(record.get("incidents") or (), totals["incidents"]))
        self.first_incident = totals["incidents"]
        self.told = sorted(
            (mention["start"], id)
            for id, incident in self.incidents.items()
            for mention in incident["mentions"]
        )
        self._chapters = record.get("chapters") or []
        self.events: list[Json] = record["events"]
        self.triggers = [event["trigger"]["start"] for event in self.events]
        self._sentences = record.get("sentences") or []
        self._starts = [start for start, _ in self._sentences]
        self._passages: dict[tuple[int, int], str] = {}
        self.names = [tidy(entity["name"]) for entity in record["entities"]]
        self._entity_at = {
            (mention["start"], mention["end"]): i
            for i, entity in enumerate(record["entities"])
            for mention in entity["mentions"]
        }
        self.heads = {
            link[end]
            for link in record["relations"]
            if link["kind"] in ("explicit", "implicit")
            for end in ("head", "tail")
        }

    def chapter(self, offset: int) -> Row:
        """The number, from 1, and the title of the chapter that a character is in."""
        number = bisect_right(self._chapters, offset, key=lambda chapter: chapter["start"])
        if not number or offset >= self._chapters[number - 1]["end"]:
            return None, None
        return number, tidy(self._chapters[number - 1]["title"])

    def speaker(self, source: Json | None) -> str | None:
        """The resolved name of a source."""
        entity = self._entity_at.get((source["start"], source["end"])) if source else None
        name: str | None = self.participant(source, entity)[0]
        return name

    def participant(self, span: Json | None, entity: int | None) -> Row:
        """Its resolved name, its words and its entity's id."""
        if span is None:
            return None, None, None
        text = tidy(span["text"])
        if entity is None:
            return text, text, None
        name = self.names[entity]
        return text if name.lower() in _PRONOUNS else name, text, self.first_entity + entity

    def sentence(self, start: int, end: int) -> str | None:
        """The sentences that these characters are in."""
        if not self._sentences or self.record.get("text") is None:
            return None
        first = self._starts[max(bisect_right(self._starts, start) - 1, 0)]
        last = self._sentences[max(bisect_left(self._starts, end) - 1, 0)][1]
        left, right = max(first, start - _CONTEXT), min(last, end + _CONTEXT)
        if (left, right) not in self._passages:
            text = tidy(self.record["text"][left:right])
            self._passages[left, right] = "…" * (left > first) + text + "…" * (right < last)
        return self._passages[left, right]


def tidy(text: str) -> str:
    """With single spaces."""
    return " ".join(text.split())

"""A record's causes and discourse relations as the page's links, each from one word to another."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..annotations.causes import Status
from ..annotations.labels import Relation, relation_of_sense

Record = Mapping[str, Any]
Range = tuple[int, int]

_PLAIN = {Relation.ASYNCHRONOUS: "then", Relation.SYNCHRONY: "while", Relation.CONJUNCTION: "and"}
_WORD = re.compile(r"\w[\w'’-]*")
_AFTER_HEAD = re.compile(r",|\s(of|in|on|at|to|for|from|by|with|that|which|who)\s")


def extent(span: Record) -> Range:
    """Where a record's span starts and ends."""
    return span["start"], span["end"]


@dataclass(frozen=True)
class Link:
    """Two clauses in the order of the arrow, and the word of each at which it meets them.

    A cause goes from its effect. It has a `status`, and may have a `source` and `incidents`.
    """

    kind: str
    label: str
    score: float
    signal: Sequence[Range]
    clauses: Sequence[Sequence[Range]]
    anchors: Sequence[Range]
    status: str | None = None
    source: Range | None = None
    incidents: Sequence[int | None] = ()

    def to_json(self, move: Callable[[Range], Range]) -> dict[str, Any]:
        """Its fields, with each range moved."""
        fields = {
            "kind": self.kind,
            "label": self.label,
            "score": int(1000 * self.score) / 1000,
            "signal": list(map(move, self.signal)),
            "clauses": [list(map(move, clause)) for clause in self.clauses],
            "anchors": list(map(move, self.anchors)),
        }
        source = self.source and move(self.source)
        cause = {"status": self.status, "source": source, "incidents": self.incidents}
        return fields | cause if self.status else fields


def find_links(record: Record) -> Iterator[Link]:
    """The causes of every status, then the relations that are not among them."""
    anchors = _Anchors(record)
    given = [*(record.get("causes") or []), *(record.get("denied_causes") or [])]
    causes = [_cause(cause, anchors) for cause in given]
    yield from causes
    cues = {at for cause in causes for cue in cause.signal for at in range(*cue)}
    implied = sorted(cause.anchors[0] for cause in causes if not cause.signal)
    for relation in record.get("discourse_relations") or []:
        link = _relation(relation, anchors)
        if link.label in (Relation.REASON, Relation.RESULT):
            effect = link.clauses[link.label == Relation.RESULT]
            is_implied = not link.signal and _within(implied, effect)
            if is_implied or any(start in cues for start, _ in link.signal):
                continue
        yield link


def _cause(cause: Record, anchors: "_Anchors") -> Link:
    clauses = [[extent(cause[side])] for side in ("effect", "cause")]
    incidents = [cause.get(f"{side}_incident") for side in ("effect", "cause")]
    signal = [extent(cause["cue"])] if cause["cue"]["text"] else []
    return Link(
        kind="explicit" if signal else "implicit",
        label=Relation.REASON.value,
        score=cause.get("score", 1.0),
        signal=signal,
        clauses=clauses,
        anchors=anchors.of_cause(clauses, incidents),
        status=cause.get("status", Status.STATED.value),
        source=extent(cause["source"]) if cause.get("source") else None,
        incidents=incidents,
    )


def _relation(relation: Record, anchors: "_Anchors") -> Link:
    clauses = [list(map(extent, relation[side])) for side in ("arg1", "arg2")]
    if (mapped := relation_of_sense(relation["sense"])) is None:
        label = relation["sense"].split(".")[:2][-1].partition("+")[0].lower()
        is_reversed = relation["sense"].lower().endswith("arg1-as-goal")
    else:
        label, is_reversed = _PLAIN.get(mapped[0], mapped[0].value), mapped[1]
    if is_reversed:
        clauses.reverse()
    signal = list(map(extent, relation["connective"]))
    return Link(relation["kind"], label, relation["score"], signal, clauses, anchors.of(clauses))


class _Anchors:
    """Finds the main word of a clause or a phrase, in a record, which has no parse."""

    def __init__(self, record: Record) -> None:
        self._text = record["text"]
        triggers = [extent(event["trigger"]) for event in record["events"]]
        self._triggers = sorted(triggers)
        self._mentions = [list(map(extent, i["mentions"])) for i in record.get("incidents") or []]
        self._partners: dict[Range, set[Range]] = defaultdict(set)
        for link in record["relations"]:
            if link["kind"] in ("explicit", "implicit"):
                self._partners[triggers[link["head"]]].add(triggers[link["tail"]])
                self._partners[triggers[link["tail"]]].add(triggers[link["head"]])

    def of(self, clauses: Sequence[Sequence[Range]]) -> list[Range]:
        """The two events that the record relates, or else the first of each clause."""
        firsts, seconds = (_within(self._triggers, clause) for clause in clauses)
        related = ([a, b] for a in firsts for b in seconds if b in self._partners[a])
        return next(related, None) or [
            found[0] if found else self._head(clause[0])
            for found, clause in zip((firsts, seconds), clauses, strict=True)
        ]

    def of_cause(
        self, clauses: Sequence[Sequence[Range]], incidents: Sequence[int | None]
    ) -> list[Range]:
        """Where each side tells of its incident, if it has one."""
        told = [
            [] if id is None else _within(self._mentions[id], clause)
            for id, clause in zip(incidents, clauses, strict=True)
        ]
        return [own[0] if own else other for own, other in zip(told, self.of(clauses), strict=True)]

    def _head(self, phrase: Range) -> Range:
        """The last word before a preposition, as "storm" in "a storm in the night"."""
        start, end = phrase
        if tail := _AFTER_HEAD.search(self._text, start, end):
            end = tail.start()
        words = [word.span() for word in _WORD.finditer(self._text, start, end)]
        return words[-1] if words else phrase


def _within(words: Sequence[Range], clause: Sequence[Range]) -> list[Range]:
    """Those of some sorted words that start in a clause."""
    edges = ([bisect_left(words, (at, 0)) for at in piece] for piece in clause)
    return [word for first, last in edges for word in words[first:last]]

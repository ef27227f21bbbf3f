"""The rows of a record's causes, and of what only hints at a cause."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from .document import Document, Json, Row, tidy
from .schema import SCHEMAS

_RELATIVE = re.compile(r"\w.*\b(who|whom|whose|which|that)\b", re.S)
_CAUSE_END = SCHEMAS["causes"].names.index("cause_end")
_HINTS = ("after", "following", "over", "amid", "amidst")


def cause_tables(document: Document) -> dict[str, list[Row]]:
    """The rows of each table, without the document's ids."""
    denied = document.record.get("denied_causes") or ()
    causes = list(_causes(document))
    known = {row[_CAUSE_END] for row in causes}
    return {
        "causes": causes,
        "denied_causes": [_told_cause(document, found) for found in denied],
        "hints": [row for row in _hints(document) if row[_CAUSE_END] not in known],
    }


def _causes(document: Document) -> Iterator[Row]:
    relations = document.record.get("discourse_relations") or []
    scores = {r["connective"][0]["start"]: r["score"] for r in relations if r["connective"]}
    for found in document.record.get("causes") or []:
        yield _told_cause(document, {"score": scores.get(found["cue"]["start"]), **found})
    # Annotations of release 0.1, which lack characters, have implicit causes only as relations.
    for found in () if "characters" in document.record else relations:
        sense = [level.partition("+")[0] for level in found["sense"].split(".")]
        if found["kind"] == "implicit" and sense[1:] in (
            ["Cause", "Reason"],
            ["Cause", "Result"],
        ):
            cause, effect = ("arg2", "arg1") if sense[2] == "Reason" else ("arg1", "arg2")
            row = _cause(document, found[cause], None, found[effect], "implicit", found["score"])
            yield *row, "stated", None, None, None


def _told_cause(document: Document, found: Json) -> Row:
    cue = found["cue"]["text"] or None
    kind = "explicit" if cue else "implicit"
    incidents = (found.get(f"{side}_incident") for side in ("cause", "effect"))
    return (
        *_cause(document, [found["cause"]], cue, [found["effect"]], kind, found["score"]),
        *(found.get("status", "stated"), document.speaker(found.get("source"))),
        *(None if i is None else document.first_incident + i for i in incidents),
    )


def _hints(document: Document) -> Iterator[Row]:
    """News seldom says "because". It says "resigned after" and "resigned over"."""
    for found in document.record.get("discourse_relations") or []:
        cue = tidy(" ".join(piece["text"] for piece in found["connective"]))
        if cue.lower().endswith("after") and found["sense"].endswith("Succession"):
            yield _hint(document, found["arg2"], cue, found["arg1"])
    for i, event in enumerate(document.events):
        for argument in event["arguments"]:
            cue = argument["role"]
            if cue == "object":
                cue = event["predicate"].partition("_")[2].rpartition("_")[2]
            if cue in _HINTS:
                yield _hint(document, [argument["span"]], cue, [event["trigger"]], effect_event=i)


def _hint(
    document: Document,
    cause: list[Json],
    cue: str,
    effect: list[Json],
    effect_event: int | None = None,
) -> Row:
    row = _cause(document, cause, cue, effect, "hint", None, effect_event)
    return *row, None, None, _incident_in(document, cause), _incident_in(document, effect)


def _incident_in(document: Document, pieces: list[Json]) -> int | None:
    """The incident of the head event, or else the first that is mentioned."""
    head = _head(document, pieces)
    start = pieces[0]["start"] if head is None else document.triggers[head]
    end = pieces[-1]["end"] if head is None else start + 1
    at = bisect_left(document.told, (start,))
    return document.told[at][1] if at < len(document.told) and document.told[at][0] < end else None


def _cause(
    document: Document,
    cause: list[Json],
    cue: str | None,
    effect: list[Json],
    kind: str,
    score: float | None,
    effect_event: int | None = None,
) -> Row:
    texts = [tidy(" … ".join(piece["text"] for piece in side)) for side in (cause, effect)]
    events = [_head(document, cause), _head(document, effect)]
    if effect_event is not None:
        subject = document.events[effect_event]["subject"]
        texts[1] = f"{tidy(subject['text'])} … {texts[1]}" if subject else texts[1]
    edges = [cause[0]["start"], cause[-1]["end"], effect[0]["start"], effect[-1]["end"]]
    return (
        *(texts[0], cue and tidy(cue), texts[1], kind, score),
        None if events[1] is None else document.events[events[1]]["modality"],
        *(None if i is None else document.first_event + i for i in events),
        *(*edges, document.sentence(min(edges), max(edges))),
    )


def _head(document: Document, pieces: list[Json]) -> int | None:
    """The event that a discourse relation links, else the first outside a relative clause."""
    inside = [
        (i, piece["text"][: document.triggers[i] - piece["start"]])
        for piece in pieces
        for i in range(*(bisect_left(document.triggers, piece[edge]) for edge in ("start", "end")))
    ]
    linked = (i for i, _ in inside if i in document.heads)
    return next(linked, next((i for i, lead in inside if not _RELATIVE.match(lead)), None))

"""Turn annotated records into rows of the flat tables."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from .schema import SCHEMAS, TABLES, VECTORS

Json = Mapping[str, Any]
Row = tuple[Any, ...]

_CONTEXT = 600  # characters of an overlong sentence to keep on each side
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_RELATIVE = re.compile(r"\w.*\b(who|whom|whose|which|that)\b", re.S)
_PRONOUNS = frozenset(
    "i me my myself you your yourself he him his himself she her herself it its itself "
    "we us our ourselves they them their themselves".split()
)
_HINTS = ("after", "following", "over", "amid", "amidst")
_LINK = pa.schema(list(SCHEMAS["relations"])[:5])


def mend(text: str) -> str:
    """JSON escapes and file names can hold half a character, which Arrow cannot store."""
    return _LONE_SURROGATE.sub("\ufffd", text)


class Rows:
    """Gathers records. Ids count up across all of them, also after `take`."""

    def __init__(self) -> None:
        self._rows: dict[str, list[Row]] = defaultdict(list)
        self._totals: Counter[str] = Counter()

    def __len__(self) -> int:
        return sum(map(len, self._rows.values()))

    def add(self, record: Json) -> None:
        """Add a document's rows to each table."""
        document = _Document(record, self._totals)
        ids = self._totals["documents"], str(record["id"])
        for name, rows in document.tables().items():
            self._rows[name] += [row + ids for row in rows]
        self._rows["documents"].append((*ids, len(record["events"]), record.get("date")))
        self._rows["relations"] += document.links()
        self._rows["vectors"] += [(event.get("vector"),) for event in record["events"]]
        self._totals["documents"] += 1
        for name in ("events", "entities", "incidents"):
            self._totals[name] += len(record.get(name) or ())

    def take(self) -> dict[str, pa.Table]:
        """The rows that were added since the last call."""
        schemas = TABLES | {"relations": _LINK, "vectors": VECTORS}
        tables = {name: _table(self._rows.pop(name, []), s) for name, s in schemas.items()}
        return tables | {"relations": _with_events(tables["relations"], tables["events"])}


class _Document:
    """One record, whose events, entities and incidents are numbered on from the `totals`."""

    def __init__(self, record: Json, totals: Mapping[str, int]) -> None:
        self._record = record
        self._first_event, self._first_entity = totals["events"], totals["entities"]
        self._incidents = dict(enumerate(record.get("incidents") or (), totals["incidents"]))
        self._first_incident = totals["incidents"]
        self._told = sorted(
            (mention["start"], id)
            for id, incident in self._incidents.items()
            for mention in incident["mentions"]
        )
        self._chapters = record.get("chapters") or []
        self._events: list[Json] = record["events"]
        self._triggers = [event["trigger"]["start"] for event in self._events]
        self._sentences = record.get("sentences") or []
        self._starts = [start for start, _ in self._sentences]
        self._passages: dict[tuple[int, int], str] = {}
        self._names = [_tidy(entity["name"]) for entity in record["entities"]]
        self._entity_at = {
            (mention["start"], mention["end"]): i
            for i, entity in enumerate(record["entities"])
            for mention in entity["mentions"]
        }
        self._heads = {
            link[end]
            for link in record["relations"]
            if link["kind"] in ("explicit", "implicit")
            for end in ("head", "tail")
        }

    def tables(self) -> dict[str, list[Row]]:
        arguments = list(self._arguments())
        return {
            "events": [self._event(i, event) for i, event in enumerate(self._events)],
            "entities": list(self._entities(arguments)),
            "arguments": arguments,
            "causes": list(self._causes()),
            "hints": list(self._hints()),
            "denied_causes": [self._told_cause(c) for c in self._record.get("denied_causes") or ()],
            "incidents": [self._incident(id, found) for id, found in self._incidents.items()],
            "mentions": list(self._mentions()),
            "participants": list(self._participants()),
        }

    def links(self) -> list[Row]:
        ids = dict(enumerate(range(self._first_event, self._first_event + len(self._events))))
        return [
            (ids[link["head"]], ids[link["tail"]], link["relation"], link["kind"], link["score"])
            for link in self._record["relations"]
        ]

    def _event(self, i: int, event: Json) -> Row:
        entities = {
            argument["span"]["start"]: argument["entity"] for argument in event["arguments"]
        }
        names, texts, ids = zip(
            *(
                self._participant(span, span and entities.get(span["start"]))
                for span in (event["subject"], event["object"])
            ),
            strict=True,
        )
        source, trigger = event["source"], event["trigger"]
        return (
            *(self._first_event + i, event["predicate"], *names),
            *(event["negated"], event["modality"], self._speaker(source)),
            *(*texts, *ids, trigger["text"], trigger["start"], trigger["end"]),
            self._sentence(trigger["start"], trigger["end"]),
            *self._chapter(trigger["start"]),
        )

    def _incident(self, id: int, incident: Json) -> Row:
        """Until reports are joined across the corpus, each is joined with itself alone."""
        time, first = incident["time"], incident["mentions"][0]
        value, place = (
            time and time["value"],
            incident["place"] and _tidy(incident["place"]["text"]),
        )
        return (
            *(id, incident["name"], incident["happened"], incident["salience"]),
            *(len(incident["mentions"]), time and _tidy(time["span"]["text"]), value, place),
            *(id, value, place, first["start"], first["end"]),
            *(self._sentence(first["start"], first["end"]), *self._chapter(first["start"])),
        )

    def _mentions(self) -> Iterator[Row]:
        event_at = {start: id for id, start in enumerate(self._triggers, self._first_event)}
        for id, incident in self._incidents.items():
            for mention, lemma in zip(incident["mentions"], incident["lemmas"], strict=True):
                start, end = mention["start"], mention["end"]
                sentence = self._sentence(start, end)
                yield id, lemma, mention["text"], event_at.get(start), start, end, sentence

    def _participants(self) -> Iterator[Row]:
        for id, incident in self._incidents.items():
            for found in incident["participants"]:
                name, text, entity = self._participant(found["span"], found["entity"])
                yield id, found["role"], name, text, found["number"], entity

    def _chapter(self, offset: int) -> Row:
        """The number, from 1, and the title of the chapter that a character is in."""
        number = bisect_right(self._chapters, offset, key=lambda chapter: chapter["start"])
        if not number or offset >= self._chapters[number - 1]["end"]:
            return None, None
        return number, _tidy(self._chapters[number - 1]["title"])

    def _speaker(self, source: Json | None) -> str | None:
        entity = source and self._entity_at.get((source["start"], source["end"]))
        name: str | None = self._participant(source, entity)[0]
        return name

    def _participant(self, span: Json | None, entity: int | None) -> Row:
        """Its resolved name, its words and its entity's id."""
        if span is None:
            return None, None, None
        text = _tidy(span["text"])
        if entity is None:
            return text, text, None
        name = self._names[entity]
        return text if name.lower() in _PRONOUNS else name, text, self._first_entity + entity

    def _arguments(self) -> Iterator[Row]:
        # Only the chains tell that Noor takes part in what "Noor and Felix" do.
        chained = defaultdict(list)
        for chain in self._record["chains"]:
            for i, role in zip(chain["events"], chain["roles"], strict=True):
                chained[i].append((role, chain["protagonist"]))
        for i, event in enumerate(self._events):
            found = [(a["role"], a["span"], a["entity"]) for a in event["arguments"]]
            direct = {entity for _, _, entity in found}
            found += [(role, event[role], e) for role, e in chained[i] if e not in direct]
            for role, span, entity in found:
                participant = self._participant(span, entity)
                yield self._first_event + i, event["predicate"], role, *participant

    def _entities(self, arguments: list[Row]) -> Iterator[Row]:
        events = Counter(entity for _, entity in {(row[0], row[-1]) for row in arguments})
        for i, entity in enumerate(self._record["entities"]):
            mentions, id = entity["mentions"], self._first_entity + i
            main = next((m for m in mentions if _tidy(m["text"]) == self._names[i]), mentions[0])
            start, end = main["start"], main["end"]
            sentence = self._sentence(start, end)
            yield id, self._names[i], len(mentions), events[id], start, end, sentence

    def _causes(self) -> Iterator[Row]:
        relations = self._record.get("discourse_relations") or []
        scores = {r["connective"][0]["start"]: r["score"] for r in relations if r["connective"]}
        for found in self._record.get("causes") or []:
            yield self._told_cause({"score": scores.get(found["cue"]["start"]), **found})
        # Records of release 0.1 have their implicit causes only among the relations.
        for found in () if "denied_causes" in self._record else relations:
            sense = [level.partition("+")[0] for level in found["sense"].split(".")]
            if found["kind"] == "implicit" and sense[1:] in (
                ["Cause", "Reason"],
                ["Cause", "Result"],
            ):
                cause, effect = ("arg2", "arg1") if sense[2] == "Reason" else ("arg1", "arg2")
                row = self._cause(found[cause], None, found[effect], "implicit", found["score"])
                yield *row, "stated", None, None, None

    def _told_cause(self, found: Json) -> Row:
        cue = found["cue"]["text"] or None
        kind = "explicit" if cue else "implicit"
        incidents = (found.get(f"{side}_incident") for side in ("cause", "effect"))
        return (
            *self._cause([found["cause"]], cue, [found["effect"]], kind, found["score"]),
            *(found.get("status", "stated"), self._speaker(found.get("source"))),
            *(None if i is None else self._first_incident + i for i in incidents),
        )

    def _hints(self) -> Iterator[Row]:
        """News seldom says "because". It says "resigned after" and "resigned over"."""
        for found in self._record.get("discourse_relations") or []:
            cue = _tidy(" ".join(piece["text"] for piece in found["connective"]))
            if cue.lower().endswith("after") and found["sense"].endswith("Succession"):
                yield self._hint(found["arg2"], cue, found["arg1"])
        for i, event in enumerate(self._events):
            for argument in event["arguments"]:
                cue = argument["role"]
                if cue == "object":
                    cue = event["predicate"].partition("_")[2].rpartition("_")[2]
                if cue in _HINTS:
                    yield self._hint([argument["span"]], cue, [event["trigger"]], effect_event=i)

    def _hint(
        self, cause: list[Json], cue: str, effect: list[Json], effect_event: int | None = None
    ) -> Row:
        row = self._cause(cause, cue, effect, "hint", None, effect_event)
        return *row, None, None, self._incident_in(cause), self._incident_in(effect)

    def _incident_in(self, pieces: list[Json]) -> int | None:
        """The incident of the head event, or else the first that is mentioned."""
        head = self._head(pieces)
        start = pieces[0]["start"] if head is None else self._triggers[head]
        end = pieces[-1]["end"] if head is None else start + 1
        at = bisect_left(self._told, (start,))
        return self._told[at][1] if at < len(self._told) and self._told[at][0] < end else None

    def _cause(
        self,
        cause: list[Json],
        cue: str | None,
        effect: list[Json],
        kind: str,
        score: float | None,
        effect_event: int | None = None,
    ) -> Row:
        texts = [_tidy(" … ".join(piece["text"] for piece in side)) for side in (cause, effect)]
        events = [self._head(cause), self._head(effect)]
        if effect_event is not None:
            subject = self._events[effect_event]["subject"]
            texts[1] = f"{_tidy(subject['text'])} … {texts[1]}" if subject else texts[1]
        edges = [cause[0]["start"], cause[-1]["end"], effect[0]["start"], effect[-1]["end"]]
        return (
            *(texts[0], cue and _tidy(cue), texts[1], kind, score),
            None if events[1] is None else self._events[events[1]]["modality"],
            *(None if i is None else self._first_event + i for i in events),
            *(*edges, self._sentence(min(edges), max(edges))),
        )

    def _head(self, pieces: list[Json]) -> int | None:
        """The event that a discourse relation links, else the first outside a relative clause."""
        inside = [
            (i, piece["text"][: self._triggers[i] - piece["start"]])
            for piece in pieces
            for i in range(*(bisect_left(self._triggers, piece[edge]) for edge in ("start", "end")))
        ]
        linked = (i for i, _ in inside if i in self._heads)
        return next(linked, next((i for i, lead in inside if not _RELATIVE.match(lead)), None))

    def _sentence(self, start: int, end: int) -> str | None:
        """The sentences that these characters are in."""
        if not self._sentences or self._record.get("text") is None:
            return None
        first = self._starts[max(bisect_right(self._starts, start) - 1, 0)]
        last = self._sentences[max(bisect_left(self._starts, end) - 1, 0)][1]
        left, right = max(first, start - _CONTEXT), min(last, end + _CONTEXT)
        if (left, right) not in self._passages:
            text = _tidy(self._record["text"][left:right])
            self._passages[left, right] = "…" * (left > first) + text + "…" * (right < last)
        return self._passages[left, right]


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _table(rows: list[Row], schema: pa.Schema) -> pa.Table:
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    return pa.table(list(map(_array, columns, schema.types)), schema=schema)


def _array(values: Row, kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeError:
        return pa.array([value and mend(value) for value in values], kind)


def _with_events(links: pa.Table, events: pa.Table) -> pa.Table:
    """Give each relation the columns of its head and its tail."""
    first = events["event_id"][0].as_py() if len(events) else 0
    rows = {end: links[f"{end}_id"].to_numpy() - first for end in ("head", "tail")}
    for name in SCHEMAS["relations"].names[len(_LINK) :]:
        end, _, column = name.partition("_") if name[:4] in rows else ("head", "", name)
        links = links.append_column(name, events[column].take(rows[end]))
    return links

"""Turn annotated records into rows of the flat tables."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from .schema import SCHEMAS, VECTORS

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
        document = _Document(record, self._totals["events"], self._totals["entities"])
        ids = self._totals["documents"], str(record["id"])
        for name, rows in document.tables().items():
            self._rows[name] += [row + ids for row in rows]
        self._rows["documents"].append((*ids, len(record["events"])))
        self._rows["relations"] += document.links()
        self._rows["vectors"] += [(event.get("vector"),) for event in record["events"]]
        self._totals.update(
            documents=1, events=len(record["events"]), entities=len(record["entities"])
        )

    def take(self) -> dict[str, pa.Table]:
        """The rows that were added since the last call."""
        schemas = SCHEMAS | {"relations": _LINK, "vectors": VECTORS}
        tables = {name: _table(self._rows.pop(name, []), s) for name, s in schemas.items()}
        return tables | {"relations": _with_events(tables["relations"], tables["events"])}


class _Document:
    """One record, whose events and entities are numbered from the given ids."""

    def __init__(self, record: Json, first_event: int, first_entity: int) -> None:
        self._record, self._first_event, self._first_entity = record, first_event, first_entity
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
        speaker = source and self._entity_at.get((source["start"], source["end"]))
        return (
            *(self._first_event + i, event["predicate"], *names),
            *(event["negated"], event["modality"], self._participant(source, speaker)[0]),
            *(*texts, *ids, trigger["text"], trigger["start"], trigger["end"]),
            self._sentence(trigger["start"], trigger["end"]),
        )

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
            cue = found["cue"]
            yield self._cause(
                [found["cause"]],
                cue["text"],
                [found["effect"]],
                "explicit",
                scores.get(cue["start"]),
            )
        for found in relations:
            sense = [level.partition("+")[0] for level in found["sense"].split(".")]
            if found["kind"] == "implicit" and sense[1:] in (
                ["Cause", "Reason"],
                ["Cause", "Result"],
            ):
                cause, effect = ("arg2", "arg1") if sense[2] == "Reason" else ("arg1", "arg2")
                yield self._cause(found[cause], None, found[effect], "implicit", found["score"])

    def _hints(self) -> Iterator[Row]:
        """News seldom says "because". It says "resigned after" and "resigned over"."""
        for found in self._record.get("discourse_relations") or []:
            cue = _tidy(" ".join(piece["text"] for piece in found["connective"]))
            if cue.lower().endswith("after") and found["sense"].endswith("Succession"):
                yield self._cause(found["arg2"], cue, found["arg1"], "hint", None)
        for i, event in enumerate(self._events):
            for argument in event["arguments"]:
                cue = argument["role"]
                if cue == "object":
                    cue = event["predicate"].partition("_")[2].rpartition("_")[2]
                if cue in _HINTS:
                    effect = [event["trigger"]]
                    yield self._cause([argument["span"]], cue, effect, "hint", None, effect_event=i)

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

"""Find events by meaning, and the reasons and results that the texts give for them."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from tqdm import tqdm

from ...formats.tables.store import TableFolder
from .incidents import IncidentIndex
from .index import EventIndex
from .query import OBJECT, OTHER, SUBJECT

if TYPE_CHECKING:
    from .build import LexiconBuilder

SIDES = {"reason": "effect", "result": "cause"}
"""The side of a cause that the query has to match, by what is asked for."""

_FILE = "index.safetensors"
_UNREAL = 0.97  # among equals, what happened comes before what might
_NOUN = 0.98  # and a clause before a noun
_INNER = 0.8  # an event that is inside a cause or an effect, but does not head it
_DOUBT = 0.3  # what a cause loses as it is less surely one
_CAUSE_TABLES = ("causes", "hints")


class SearchIndex:
    """What `write_index` wrote, in memory."""

    def __init__(self, folder: Path) -> None:
        self._arrays = load_file(folder / _FILE)
        self._index = EventIndex.from_arrays(self._arrays)
        self.incidents = IncidentIndex.from_arrays(self._index.lexicon, self._arrays)

    def scores(self, query: str, relation: str | None) -> dict[str, NDArray[np.float32]]:
        """The score of each event and mention, or with a `relation` of each cause and hint."""
        scores, arrays = self._index.scores(query), self._arrays
        if relation is None:
            return {
                "events": scores[: len(arrays["reality"])] * arrays["reality"],
                "mentions": self.incidents.mention_scores(query) * arrays["nouns"] * _NOUN,
            }
        found = {}
        for table in _CAUSE_TABLES:
            link = f"{table}.{SIDES[relation]}"
            matches = scores[arrays[f"{link}.units"]] * arrays[f"{link}.weights"]
            found[table] = np.maximum.reduceat(matches, arrays[f"{link}.starts"])
            found[table] *= arrays[f"{table}.certainty"]
        return found

    def drop_repeats(self, scores: dict[str, NDArray[np.float32]], least: float) -> None:
        """Where a sentence matches by a noun and by an event, keep only the better of the two."""
        hits = {name: np.flatnonzero(values >= least) for name, values in scores.items()}
        sentences = {name: self._arrays[f"{name}.sentences"][rows] for name, rows in hits.items()}
        if len(hits["mentions"]):
            best = {name: np.zeros(self._arrays["n_sentences"][0], np.float32) for name in hits}
            for name, rows in hits.items():
                np.maximum.at(best[name], sentences[name], scores[name][rows])
            by_noun = best["mentions"] > best["events"]
            scores["events"][hits["events"][by_noun[sentences["events"]]]] = 0
            scores["mentions"][hits["mentions"][~by_noun[sentences["mentions"]]]] = 0


def best_rows(
    tables: TableFolder, scores: dict[str, NDArray[np.float32]], least: float, k: int | None
) -> pa.Table:
    """The best `k` rows that score at least `least`, with `match` and the carried columns."""
    parts = []
    for name, values in scores.items():
        rows = np.flatnonzero(values >= least)
        rows = rows[np.argsort(-values[rows], kind="stable")][:k]
        part = tables.take(name, rows, tables.schema(name).names)
        part = _as_events(tables, part) if name == "mentions" else part
        parts.append(part.add_column(0, "match", pa.array(values[rows].astype(float).round(3))))
    found = pa.concat_tables(parts).sort_by([("match", "descending")])[:k]
    return tables.with_carried(found)


def _as_events(tables: TableFolder, mentions: pa.Table) -> pa.Table:
    """Nouns in the columns of events: the lemma is the predicate, and there is no `event_id`."""
    cells = dict(zip(mentions.column_names, mentions.columns, strict=True))
    cells["predicate"], schema = cells["lemma"], tables.schema("events")
    return pa.table(
        [cells.get(f.name, pa.nulls(len(mentions), f.type)) for f in schema], schema=schema
    )


def write_index(tables: TableFolder, folder: Path) -> None:
    """Index the events, and after them each cause and effect that is a bare phrase."""
    from ...data import BUNDLED
    from ...models.checkpoint import read_network
    from .build import LexiconBuilder

    builder = LexiconBuilder(read_network(BUNDLED))
    events = tables.table("events", ["predicate", "trigger", "modality", "start", "document_id"])
    predicates = events["predicate"].combine_chunks().dictionary_encode()
    actions, negated = (
        values[predicates.indices.to_numpy()]
        for values in builder.predicates(predicates.dictionary.to_pylist())
    )
    arrays, bare = _links(tables, events)
    owners, slots, texts = _arguments(tables, bare)
    phrases = texts.combine_chunks().dictionary_encode()
    distinct = phrases.dictionary.to_pylist()
    heads, starts, tokens = builder.phrases(
        tqdm(distinct, desc="indexing", unit=" phrases", disable=None, leave=False, delay=1)
    )
    phrase_ids = phrases.indices.to_numpy()
    incidents = _incident_arrays(tables, builder, actions)
    lexicon = builder.lexicon(actions, tokens, _verb_forms(events))
    arrays |= IncidentIndex(lexicon, **incidents).to_arrays() | _sentences(tables)
    arrays["nouns"] = incidents["actions"] < 0
    index = EventIndex(
        lexicon,
        np.concatenate([actions, np.full(len(bare), -1, dtype=np.int32)]),
        np.concatenate([negated, np.zeros(len(bare), dtype=bool)]),
        *(owners, slots, phrase_ids, heads, starts, tokens),
    )
    is_real = pc.is_in(events["modality"], pa.array(["asserted", "reported"])).to_numpy()
    arrays["reality"] = np.where(is_real, 1, _UNREAL).astype(np.float32)
    for name in _CAUSE_TABLES:
        kinds, scores = tables.table(name, ["kind", "score"]).columns
        doubt = pc.if_else(
            pc.equal(kinds, "explicit"), 0.0, pc.subtract(1.0, scores.fill_null(0.5))
        )
        arrays[f"{name}.certainty"] = (1 - _DOUBT * doubt.to_numpy()).astype(np.float32)
    save_file(arrays | index.to_arrays(), folder / _FILE)


def _incident_arrays(
    tables: TableFolder, builder: "LexiconBuilder", actions: Any
) -> dict[str, Any]:
    """The fields of an `IncidentIndex`, given the action of each event."""
    mentions = tables.table("mentions", ["incident_id", "lemma", "event_id"])
    incidents = tables.table(
        "incidents", ["incident_id", "place_text", "document_id", "happened", "salience"]
    )
    participants = tables.table("participants", ["incident_id", "name", "text"])
    parts = [participants.select([0, 1]), participants.select([0, 2]), incidents.select([0, 1])]
    named = pa.concat_tables(part.rename_columns(["owner", "phrase"]) for part in parts).drop_null()
    phrases = named["phrase"].combine_chunks().dictionary_encode()
    heads, starts, tokens = builder.phrases(phrases.dictionary.to_pylist())
    ids = phrases.indices.to_numpy()
    sizes = np.diff(starts)[ids]
    words = tokens[
        np.arange(sizes.sum()) + np.repeat(starts[ids] - np.cumsum(sizes) + sizes, sizes)
    ]
    lemmas = mentions["lemma"].combine_chunks().dictionary_encode()
    return {
        "incidents": mentions["incident_id"].to_numpy().astype(np.int32),
        "lemmas": builder.words(lemmas.dictionary.to_pylist())[lemmas.indices.to_numpy()],
        "actions": np.append(actions, np.int32(-1))[mentions["event_id"].fill_null(-1).to_numpy()],
        "documents": incidents["document_id"].to_numpy().astype(np.int32),
        "happened": incidents["happened"].to_numpy(),
        "salience": incidents["salience"].to_numpy().astype(np.float32),
        "owners": np.repeat(named["owner"].to_numpy(), sizes).astype(np.int32),
        "words": words,
        "is_head": words == np.repeat(heads[ids], sizes),
    }


def _sentences(tables: TableFolder) -> dict[str, Any]:
    """A number for the sentence of each event and of each mention."""
    numbers: dict[int, int] = {}
    arrays = {}
    for name in ("events", "mentions"):
        rows = (
            row
            for batch in tables.read(name, ["document_id", "sentence"])
            for row in zip(*batch.to_pydict().values(), strict=True)
        )
        found = [numbers.setdefault(hash(row), len(numbers)) for row in rows]
        arrays[f"{name}.sentences"] = np.array(found, dtype=np.int32)
    return arrays | {"n_sentences": np.array([len(numbers)])}


def _arguments(tables: TableFolder, bare: pa.ChunkedArray) -> tuple[Any, Any, pa.ChunkedArray]:
    """Each argument's event, slot and phrase: once by its name, and once more by its words."""
    table = tables.table("arguments", ["event_id", "role", "name", "text"])
    differing = table.filter(pc.not_equal(table["name"], table["text"]))
    rows = pa.concat_tables([table, differing])
    roles = pc.index_in(rows["role"], pa.array(["subject", "object"])).fill_null(2).to_numpy()
    slots = np.array([SUBJECT, OBJECT, OTHER], dtype=np.int8)[roles]
    owners = [rows["event_id"].to_numpy(), tables.size("events") + np.arange(len(bare))]
    return (
        np.concatenate(owners).astype(np.int32),
        np.concatenate([slots, np.full(len(bare), SUBJECT, dtype=np.int8)]),
        pa.chunked_array(
            [*table["name"].chunks, *differing["text"].chunks, *bare.chunks], pa.string()
        ),
    )


def _links(tables: TableFolder, events: pa.Table) -> tuple[dict[str, Any], pa.ChunkedArray]:
    """What each side of each cause is matched by: its head or bare phrase, then its events."""
    places = _places(events, "start")
    arrays: dict[str, Any] = {}
    bare, n_units = [], len(events)
    for name in _CAUSE_TABLES:
        for side in SIDES.values():
            columns = [side, *(f"{side}_{part}" for part in ("event_id", "start", "end"))]
            table = tables.table(name, [*columns, "document_id"])
            heads = table[columns[1]].fill_null(-1).to_numpy().copy()
            is_bare = heads < 0
            heads[is_bare] = n_units + np.arange(is_bare.sum())
            n_units += is_bare.sum()
            bare += table[side].filter(pa.array(is_bare)).chunks
            first, last = (np.searchsorted(places, _places(table, edge)) for edge in columns[2:])
            sizes = 1 + last - first
            starts = np.cumsum(sizes) - sizes
            units = np.arange(sizes.sum()) + np.repeat(first - starts - 1, sizes)
            weights = np.full(len(units), _INNER, dtype=np.float32)
            units[starts], weights[starts] = heads, 1
            link = {"units": units, "weights": weights, "starts": starts}
            arrays |= {f"{name}.{side}.{part}": values for part, values in link.items()}
    return arrays, pa.chunked_array(bare, pa.string())


def _places(table: pa.Table, offsets: str) -> Any:
    """Offsets that keep rising from one document to the next."""
    return (table["document_id"].to_numpy() << 32) + table[offsets].to_numpy()


def _verb_forms(events: pa.Table) -> dict[str, str]:
    """The commonest lemma of each trigger, as in "shot" and "shoot"."""
    simple = events.filter(pc.invert(pc.match_substring(events["predicate"], "_")))
    pairs = pa.table({"form": pc.utf8_lower(simple["trigger"]), "lemma": simple["predicate"]})
    counts = pairs.group_by(["form", "lemma"]).aggregate([([], "count_all")])
    counts = counts.sort_by([(name, "ascending") for name in ("count_all", "form", "lemma")])
    return dict(zip(counts["form"].to_pylist(), counts["lemma"].to_pylist(), strict=True))

"""Index the events, causes and incidents of a folder of tables, once."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from safetensors.numpy import save_file
from tqdm import tqdm

from ...formats.tables.store import TableFolder
from .incidents import IncidentIndex
from .index import EventIndex
from .query import OBJECT, OTHER, SUBJECT
from .searcher import CAUSE_TABLES, FILE, SIDES

if TYPE_CHECKING:
    from .build import LexiconBuilder

_UNREAL = 0.97  # among equals, what happened comes before what might
_INNER = 0.8  # an event that is inside a cause or an effect, but does not head it
_DOUBT = 0.3  # what a cause loses as it is less surely one


def write_index(tables: TableFolder, folder: Path) -> None:
    """Index the events, and after them each cause and effect that is a bare phrase."""
    from ...data import FAST
    from ...models.checkpoint import read_network
    from .build import LexiconBuilder

    builder = LexiconBuilder(read_network(FAST))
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
    for name in CAUSE_TABLES:
        kinds, scores = tables.table(name, ["kind", "score"]).columns
        doubt = pc.if_else(
            pc.equal(kinds, "explicit"), 0.0, pc.subtract(1.0, scores.fill_null(0.5))
        )
        arrays[f"{name}.certainty"] = (1 - _DOUBT * doubt.to_numpy()).astype(np.float32)
    save_file(arrays | index.to_arrays(), folder / FILE)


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
    for name in CAUSE_TABLES:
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

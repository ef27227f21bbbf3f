"""Find events by meaning, and the reasons and results that the texts give for them."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from safetensors.numpy import load_file

from ...formats.tables.store import TableFolder
from .incidents import IncidentIndex
from .index import EventIndex

SIDES = {"reason": "effect", "result": "cause"}
"""The side of a cause that the query has to match, by what is asked for."""

FILE = "index.safetensors"
_NOUN = 0.98  # among equals, a clause comes before a noun
CAUSE_TABLES = ("causes", "hints")


class SearchIndex:
    """What `write_index` wrote, in memory."""

    def __init__(self, folder: Path) -> None:
        self._arrays = load_file(folder / FILE)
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
        for table in CAUSE_TABLES:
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

"""A corpus as flat tables: to search, to count and to take elsewhere."""

import json
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...aliases import Aliases, read_aliases
from ...errors import ScriptsError
from ...formats.graphs import EDGE_COLUMNS, event_labels, triples
from ...formats.tables.schema import TABLES
from ...formats.tables.store import TableFolder
from ..cache import Cache
from ..search.indexing import write_index
from ..search.searcher import SIDES, SearchIndex, best_rows
from .aliases import query_names, write_renamed
from .counting import count_events
from .export import export_tables, relation_batches, vector_batches
from .sources import open_tables
from .sql import Query, Where, as_list
from .why import list_causes

if TYPE_CHECKING:
    import networkx

Names = str | Iterable[str]

_LEAST_SCORE = 0.001
_MATCH = 0.5


class EventTables:
    """The events, entities, relations, causes and incidents of a corpus, as Arrow tables.

    `source` is an annotated Doc, a `(Doc, columns)` pair, a record or a path that `annotate`
    wrote, or an iterable of those; or a folder that `export` wrote as Parquet. The tables are
    kept on disk, and with `cache` also for later runs.
    """

    def __init__(self, source: Any, *, aliases: Aliases | None = None, cache: bool = False) -> None:
        self._names = {} if aliases is None else read_aliases(aliases)
        self._cache = Cache(lasting=cache)
        self._folder = open_tables(source, self._cache)
        if self._names or self._folder.size("characters"):
            rename = partial(write_renamed, self._folder, self._names)
            files = sorted(self._folder.path.glob("*.parquet"))
            self._folder = TableFolder(self._cache.folder(rename, files, json.dumps(self._names)))
            self._names = query_names(self._folder.path)

    def __getitem__(self, name: str) -> pa.Table:
        """A whole table, with the carried columns. Its `to_pandas()` gives a data frame."""
        if name not in TABLES:
            raise ScriptsError(f"There is no table {name!r}. Use one of: {', '.join(TABLES)}.")
        empty = self._folder.schema(name, carried=True).empty_table()
        return pa.concat_tables([empty, *self._folder.batches(name, carried=True)])

    def __repr__(self) -> str:
        return f"EventTables({', '.join(f'{name}={self._folder.size(name)}' for name in TABLES)})"

    def search(
        self,
        query: str,
        relation: str | None = None,
        *,
        k: int | None = 10,
        min_score: float = _MATCH,
        hints: bool = False,
        where: Where | None = None,
    ) -> pa.Table:
        """The `k` events most like `query`, or the stated "reason"s or "result"s of such events.

        An event may be a noun that tells of an incident, as "the crash" does.
        `match` is each row's score. The schema's metadata has the number of `matches`, the
        number of `hints` that were left out, and the `best` score, however low.
        """
        if relation not in (None, *SIDES):
            raise ScriptsError(f"Unknown relation {relation!r}. Use {' or '.join(SIDES)}.")
        if hints and relation is None:
            raise ScriptsError(f"Hints go with a relation. Ask for {' or '.join(SIDES)} too.")
        if k is not None:
            _check_count("k", k)
        scores = self._index.scores(query, relation)
        if where:
            for name, values in scores.items():
                values *= self._allowed(name, relation, where)
        unasked = scores.pop("hints") if relation and not hints else np.zeros(0)
        least = max(min_score, _LEAST_SCORE)
        if relation is None:
            self._index.drop_repeats(scores, least)
        summary = {
            "matches": sum(np.count_nonzero(values >= least) for values in scores.values()),
            "hints": np.count_nonzero(unasked >= least),
            "best": max(values.max(initial=0) for values in scores.values()),
        }
        found = best_rows(self._folder, scores, least, k)
        return found.replace_schema_metadata({key: str(n) for key, n in summary.items()})

    def why(
        self,
        query: str,
        *,
        min_score: float = _MATCH,
        hints: bool = False,
        where: Where | None = None,
    ) -> pa.Table:
        """A row for each cause that is given for an incident like `query`.

        Like causes have one `group`, which has a count of `incidents`. The largest comes first,
        and causes that are ruled out come last.
        """
        scores = self._incident_scores(query)
        if where:
            scores *= self._allowed("incidents", None, where)
        return list_causes(self._folder, scores, max(min_score, _LEAST_SCORE), hints)

    def count(
        self,
        by: Names = (),
        *,
        predicate: Names = (),
        entity: Names = (),
        where: Where | None = None,
        examples: int = 1,
        incidents: bool = False,
        query: str | None = None,
    ) -> pa.Table:
        """The events with this `predicate` and `entity` in each group, with denominators.

        With `incidents` it counts those that happened, each once however many documents
        report it, and `query` chooses them as it does in `why`.
        """
        _check_count("examples", examples)
        columns, predicates, entities = map(as_list, (by, predicate, entity))
        if query is not None and not incidents:
            raise ScriptsError("A query chooses incidents. Ask for incidents too.")
        if incidents:
            self._check_incidents()
            if "happened" not in {name.lower() for name in (*columns, *(where or ()))}:
                where = {"happened": True, **(where or {})}
        matches = (
            None
            if query is None
            else np.flatnonzero(self._incident_scores(query) >= _MATCH).tolist()
        )
        counts = count_events(
            self._query(incidents), columns, predicates, entities, where or {}, examples, matches
        )
        ids = counts["examples"].combine_chunks().fill_null([])
        unit = "incident" if incidents else "event"
        found = self._folder.take(
            f"{unit}s", ids.flatten().to_numpy(), ["sentence", "document", f"{unit}_id"]
        )
        passages = pa.ListArray.from_arrays(ids.offsets, found.to_struct_array().combine_chunks())
        return counts.set_column(counts.num_columns - 1, "examples", passages)

    def graph(self, relations: Names = ()) -> "networkx.MultiDiGraph":
        """A node for each event, under its id, and an edge for each of these relations or all."""
        import networkx

        graph = networkx.MultiDiGraph()
        for batch in self._folder.batches("events", carried=True):
            rows = batch.append_column("label", event_labels(batch)).to_pylist()
            filled = ({key: cell for key, cell in row.items() if cell is not None} for row in rows)
            graph.add_nodes_from((row["event_id"], row) for row in filled)
        for batch in relation_batches(self._folder, as_list(relations)):
            heads, tails = batch["head_id"].to_pylist(), batch["tail_id"].to_pylist()
            graph.add_edges_from(
                zip(heads, tails, batch.select(EDGE_COLUMNS).to_pylist(), strict=True)
            )
        return graph

    def triples(self, relations: Names = ()) -> NDArray[np.object_]:
        """An (n, 3) array of labels, as PyKEEN's `TriplesFactory.from_labeled_triples` takes."""
        batches = map(triples, relation_batches(self._folder, as_list(relations)))
        parts = (np.column_stack([c.to_numpy() for c in batch.columns]) for batch in batches)
        return np.concatenate([np.empty((0, 3), dtype=object), *parts])

    def vectors(self, weights: str | Path | None = None) -> NDArray[np.float32]:
        """A row for each row of the events: their own vectors, or those of a script model."""
        return np.concatenate(list(vector_batches(self._folder, weights)))

    def export(
        self,
        folder: str | Path,
        formats: Names = "csv",
        *,
        relations: Names = (),
        weights: str | Path | None = None,
    ) -> list[Path]:
        """Write "csv", "parquet", "graphml", "network", "triples", "npy" or "all"."""
        return export_tables(
            self._folder, Path(folder), as_list(formats), as_list(relations), weights
        )

    @cached_property
    def _index(self) -> SearchIndex:
        files = list(map(self._folder.file, TABLES))
        return SearchIndex(self._cache.folder(partial(write_index, self._folder), files, "index"))

    def _query(self, incidents: bool) -> Query:
        return Query(self._folder, self._cache.scratch, self._names, incidents)

    def _incident_scores(self, query: str) -> NDArray[np.float32]:
        self._check_incidents()
        return self._index.incidents.scores(query)

    def _check_incidents(self) -> None:
        if self._folder.size("events") and not self._folder.size("incidents"):
            raise ScriptsError(
                "These annotations have no incidents. Run `spacy-scripts annotate` on the texts "
                "again, or add the `incident_linker` component to the pipeline."
            )

    def _allowed(self, name: str, relation: str | None, where: Where) -> NDArray[np.bool_]:
        """Which rows meet `where`. A cause does if the event on the query's side does."""
        query = self._query(name == "incidents")
        of_document, of_event = query.conditions(where)
        event = f"{SIDES[relation]}_event_id" if relation else "event_id"
        event = "incident_id" if query.incidents else event
        rows = self._folder.table(name, ["document_id", event])
        documents = query.run(f"SELECT document_id FROM documents d WHERE {of_document}")
        allowed = np.isin(rows["document_id"], documents["document_id"])
        if of_event != "true":
            events = query.run(f"SELECT event_id FROM events e WHERE {of_event}")
            allowed &= np.isin(rows[event].fill_null(-1), events["event_id"])
        return allowed


def _check_count(name: str, value: object) -> None:
    if not isinstance(value, int | np.integer) or value < 0:
        raise ScriptsError(f"`{name}` must be a whole number, 0 or more, but it is {value!r}.")

"""The causes that a corpus gives for some incidents, with like causes grouped."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...formats.tables.store import TableFolder

Row = dict[str, Any]

_SCHEMA = pa.schema(
    {
        "group": pa.string(),
        "incidents": pa.int64(),
        "cause": pa.string(),
        "status": pa.string(),
        "source": pa.string(),
        "passage": pa.string(),
        "cue": pa.string(),
        "effect": pa.string(),
        "incident": pa.string(),
        "joined_id": pa.int64(),
        "joined_date": pa.string(),
        "joined_place": pa.string(),
        "match": pa.float64(),
        "score": pa.float64(),
        "document_id": pa.int64(),
        "document": pa.string(),
    }
)
_STATUSES = ("stated", "suspected", "hint", "denied")
_PRONOUNS = ("it", "this", "that", "which", "they", "what")
_ALIKE = 0.55  # the cosine of a cause and the mean of its group


def list_causes(
    tables: TableFolder, scores: NDArray[np.float32], least: float, hints: bool
) -> pa.Table:
    """A row for each cause given for an incident that scores `least`, the largest group first.

    The schema's metadata counts the `incidents` that match, those `explained` by a cause
    that is not denied, and the `hints` that were left out.
    """
    joined = tables.table("incidents", ["joined_id"])["joined_id"].to_numpy()
    # What one report calls "the accident" matches if another calls it a plane crash.
    best = np.zeros(len(joined), dtype=np.float32)
    np.maximum.at(best, joined, scores)
    scores = best[joined]
    rows = [
        row for name in ("causes", "denied_causes") for row in _read(tables, name, scores, least)
    ]
    hinted = _read(tables, "hints", scores, least)
    rows = _without_repeats(rows + hinted if hints else rows)
    groups = [
        group
        for is_denied in (False, True)
        for group in _group([row for row in rows if (row["status"] == "denied") == is_denied])
    ]
    found = pa.Table.from_pylist([row for group in groups for row in group], _SCHEMA)
    summary = {
        "incidents": len(np.unique(joined[scores >= least])),
        "explained": len({row["joined_id"] for row in rows if row["status"] != "denied"}),
        "hints": 0 if hints else len(hinted),
        "best": scores.max(initial=0),
    }
    metadata = {key: str(value) for key, value in summary.items()}
    return tables.with_carried(found).replace_schema_metadata(metadata)


def _read(tables: TableFolder, name: str, scores: NDArray[np.float32], least: float) -> list[Row]:
    """The rows of a table of causes whose effect is a matching incident, and not its cause."""
    sides = tables.table(name, ["cause_incident_id", "effect_incident_id"]).columns
    causes, effects = (pc.fill_null(side, -1).to_numpy() for side in sides)
    matches = np.append(scores, 0) >= least
    chosen = np.flatnonzero(matches[effects] & ~matches[causes])
    found = tables.take(name, chosen, tables.schema(name).names)
    columns = ["incident", "joined_id", "joined_date", "joined_place"]
    incidents = tables.take("incidents", effects[chosen], columns).to_pylist()
    return [
        row
        | incident
        | {
            "status": row["cause_status"] or "hint",
            "source": row["reported_by"],
            "passage": row["sentence"],
            "match": round(float(scores[row["effect_incident_id"]]), 3),
        }
        for row, incident in zip(found.to_pylist(), incidents, strict=True)
    ]


def _without_repeats(rows: list[Row]) -> list[Row]:
    """One row for each cause in a document, and none for a bare pronoun."""
    kept: dict[tuple[Any, ...], Row] = {}
    for row in rows:
        if row["cause"].lower() not in _PRONOUNS:
            kept.setdefault((row["joined_id"], row["document_id"], row["cause_start"]), row)
    return list(kept.values())


def _group(rows: Sequence[Row]) -> list[list[Row]]:
    """Groups of like causes, with `group` and `incidents` set, by their number of incidents."""
    by_text: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_text[row["cause"].lower()].append(row)
    texts = sorted(by_text, key=lambda text: (-len(by_text[text]), len(text), text))
    groups = []
    for members in _cluster(texts):
        group = [row for i in members for row in by_text[texts[i]]]
        shared = {"group": group[0]["cause"], "incidents": len({r["joined_id"] for r in group})}
        group.sort(key=lambda row: (_STATUSES.index(row["status"]), -row["match"]))
        groups.append([row | shared for row in group])
    return sorted(
        groups, key=lambda g: (-g[0]["incidents"], _STATUSES.index(g[0]["status"]), -g[0]["match"])
    )


def _cluster(texts: Sequence[str]) -> list[list[int]]:
    """Leader clustering: each text joins the nearest group so far, or else starts one."""
    if len(texts) < 2:
        return [[0]] * len(texts)
    from ...models.encoder.checkpoint import load_encoder

    vectors = np.asarray(load_encoder().embed(list(texts)), dtype=np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    clusters: list[list[int]] = []
    sums, means = np.zeros_like(vectors), np.zeros_like(vectors)
    for i, vector in enumerate(vectors):
        cosines = np.append(means[: len(clusters)] @ vector, _ALIKE)
        nearest = int(cosines.argmax())
        if nearest == len(clusters):
            clusters.append([])
        clusters[nearest].append(i)
        sums[nearest] += vector
        means[nearest] = sums[nearest] / len(clusters[nearest])
    return clusters

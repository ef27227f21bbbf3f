"""Score classifiers of implicit relations: on labelled pairs, and from raw text."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from ..corpus.gold.discourse import explicit_relations
from ..formats.relations import LabelledText
from ..linguistics.implicit.labelled import LabelledDoc, LabelledPair, all_labelled
from ..models.implicit.network import PairNetwork, choose_senses, find_relations
from ..scoring.discourse import GoldRelation
from ..scoring.implicit import count_matches, match_figures, sense_figures

Row = dict[str, Any]

_BANDS = (0.1, 0.2, 0.3, 0.5, 0.7, 1.0)


def evaluate_implicit(
    network: PairNetwork,
    threshold: float,
    docs: Sequence[LabelledDoc],
    documents: Sequence[LabelledText],
) -> dict[str, list[Row]]:
    """The tables for one classifier. `docs` are the `documents`, annotated from raw text."""
    labelled = all_labelled(docs)
    found = classify(network, labelled)
    shared = 100 * np.mean([bool(example.pair.coreferent()) for example in labelled])
    systems = {"classifier": found, "majority": [network.labels.senses[0]] * len(labelled)}
    title = f"Senses of {len(labelled):,} labelled pairs ({shared:.1f}% with coreferent mentions)"
    return {
        title: [{"system": k} | sense_figures([senses], labelled) for k, senses in systems.items()],
        **_from_raw_text(network, threshold, docs, documents),
    }


@torch.no_grad()
def classify(network: PairNetwork, labelled: Sequence[LabelledPair]) -> list[str]:
    """The sense that the network gives each pair."""
    logits = network([example.pair for example in labelled])
    return [sense for sense, _ in choose_senses(network.labels.senses, logits)]


def _from_raw_text(
    network: PairNetwork,
    threshold: float,
    docs: Sequence[LabelledDoc],
    documents: Sequence[LabelledText],
) -> dict[str, list[Row]]:
    counts: dict[str, list[Counter[str]]] = {"explicit": [], "implicit": [], "both": []}
    outcomes = []
    for doc, document in zip(docs, documents, strict=True):
        reading = doc.reading
        scored = find_relations(network, doc.proposed, min(threshold, _BANDS[0]))
        outcomes += [
            (r.score, r.sense in doc.senses_between(r.arg1_head, r.arg2_head)) for r in scored
        ]
        gold = [
            GoldRelation((), e.senses, e.pair.arg1.tokens, e.pair.arg2.tokens) for e in doc.labelled
        ]
        stated = [r for r in explicit_relations(reading.doc, document) if r.arg1]
        implicit = count_matches(reading.parse, [r for r in scored if r.score >= threshold], gold)
        explicit = count_matches(reading.parse, reading.explicit, stated)
        for kind, found in zip(counts, (explicit, implicit, explicit + implicit), strict=True):
            counts[kind].append(found)
    rows = [
        {"relations": kind, "labelled": total} | match_figures(found)
        for kind, found in counts.items()
        if (total := sum(document["gold"] for document in found))
    ]
    return {f"From raw text, at threshold {threshold}": rows, "Calibration": _calibration(outcomes)}


def _calibration(outcomes: Sequence[tuple[float, bool]]) -> list[Row]:
    """For each band of scores, how often the relation is there with that very sense."""
    rows = []
    for low, high in pairwise(_BANDS):
        if band := [outcome for outcome in outcomes if low < outcome[0] <= high]:
            score, right = 100 * np.mean(band, axis=0)
            rows.append(
                {
                    "scores": f"{low}-{high}",
                    "relations": len(band),
                    "mean score": score,
                    "right": right,
                }
            )
    return rows

"""Score entity chains against labelled coreference."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..annotations.records import EntityRecord
from ..linguistics.coreference.sources import Key, span_key
from ..linguistics.coreference.words import PRONOUNS
from ..scoring.coreference import METRICS, conll_f_score, count_matches, count_resolved, f_score
from ..scoring.intervals import bootstrap
from ..training.coreference_data import Labelled

System = Callable[[Doc], list[EntityRecord]]

_PRONOUN_KINDS = ("he", "she")


def evaluate_coreference(
    data: str, documents: Iterable[Labelled], systems: Mapping[str, System]
) -> dict[str, list[dict[str, Any]]]:
    """Two tables with a row for each system. Intervals resample the documents."""
    counts: dict[str, list[NDArray[np.float64]]] = {name: [] for name in systems}
    for document in documents:
        for name, system in systems.items():
            counts[name].append(count_document(document, system(document.doc)))
    chains, pronouns = [], []
    for name, rows in counts.items():
        matches, resolved = np.hsplit(np.array(rows), [4 * len(METRICS)])
        total = matches.sum(axis=0)
        row: dict[str, Any] = {"data": data, "system": name}
        chains.append(
            row
            | {"documents": len(rows), "mentions": int(total[5])}
            | {metric: 100 * f_score(total, metric) for metric in METRICS}
            | {"CoNLL F1": bootstrap(matches, conll_f_score)}
        )
        for kind, part in zip(_PRONOUN_KINDS, np.hsplit(resolved, 2), strict=True):
            row[f'"{kind}" count'] = int(part[:, 1].sum())
            row[f'"{kind}" accuracy'] = bootstrap(part, lambda sums: sums[0] / max(sums[1], 1))
        pronouns.append(row)
    return {"Coreference": chains, "Pronouns": pronouns}


def count_document(document: Labelled, entities: list[EntityRecord]) -> NDArray[np.float64]:
    """The counts of `count_matches`, then those of `count_resolved` for "he" and "she"."""
    doc, gold = document.doc, document.chains
    system = _system_chains(document, entities)
    kinds = {
        key: PRONOUNS.get(doc[key[0]].text.lower()) if key[0] >= 0 and not key[1] else None
        for chain in (*gold, *system)
        for key in chain
    }
    anchors = {key for key, kind in kinds.items() if kind is None}
    resolved = partial(count_resolved, gold, system, anchors=anchors)
    return np.concatenate(
        [
            count_matches(*([c for c in side if len(c) > 1] for side in (gold, system))),
            *(resolved({key for key in kinds if kinds[key] == kind}) for kind in _PRONOUN_KINDS),
        ]
    )


def _system_chains(document: Labelled, entities: list[EntityRecord]) -> list[list[Key]]:
    """Chains of two or more as keys, without the mentions that partial labels pass over."""
    marked = {key for chain in document.chains for key in chain}
    seen: set[Key] = set()
    chains = []
    for mentions, _ in entities:
        if len(mentions) > 1:
            keys = dict.fromkeys(span_key(document.doc[start:end]) for start, end, _ in mentions)
            chain = [k for k in keys if k not in seen and (k in marked or not document.partial)]
            seen.update(chain)
            chains.append(chain)
    return chains

"""Score entity chains against labelled coreference."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.records import EntityRecord
from ..corpus.gold.coreference import Labelled
from ..errors import PipelineError
from ..linguistics.coreference.sources import Key, span_key
from ..linguistics.coreference.words import PRONOUNS
from ..linguistics.parse import Parse
from ..pipeline.entity_chains import EntityChains
from ..pipeline.host import load_host
from ..pipeline.layers import read_parse
from ..scoring.coreference import (
    METRICS,
    conll_f_score,
    count_gold_mentions,
    count_matches,
    count_resolved,
    f_score,
)
from ..scoring.intervals import bootstrap
from .coreference_baseline import match_and_recency

System = Callable[[Doc, Parse], list[EntityRecord]]
Row = dict[str, Any]

_PRONOUN_KINDS = ("he", "she")


def load_systems(
    model: str, weights: str, *, coreferee: bool
) -> tuple[Language, dict[str, System]]:
    """A pipeline, and the systems to score on the Docs that it makes."""
    builtin = as_system(EntityChains(source="builtin", weights=weights))
    systems: dict[str, System] = {
        "spacy-scripts": builtin,
        "word match and recency": lambda _, parse: match_and_recency(parse),
    }
    nlp = load_host(model, exclude=[] if coreferee else ["ner"])
    if coreferee:
        _add_coreferee(nlp)
        systems["coreferee"] = as_system(EntityChains(source="coreferee"))
    return nlp, systems


def as_system(pipe: EntityChains) -> System:
    """The component's entities, without its characters and quotes."""
    return lambda doc, parse: pipe.predict(doc, parse)[0]


def _add_coreferee(nlp: Language) -> None:
    advice = "pip install coreferee && python -m coreferee install en"
    try:
        from coreferee.errors import CorefereeError
    except ImportError as error:
        raise PipelineError(f"coreferee is not installed. Run: {advice}") from error
    try:
        if not nlp.has_pipe("coreferee"):
            nlp.add_pipe("coreferee")
    except CorefereeError as error:
        raise PipelineError(f"coreferee has no model for this pipeline. Run: {advice}") from error


def evaluate_coreference(
    data: Mapping[str, Iterable[Labelled]], systems: Mapping[str, System]
) -> dict[str, list[Row]]:
    """Two tables with a row for each data set and system. Intervals resample the documents."""
    counts: dict[tuple[str, str], list[NDArray[np.float64]]] = defaultdict(list)
    for title, documents in data.items():
        for document in documents:
            parse = read_parse(document.doc, "entity_chains")
            for name, system in systems.items():
                counts[title, name].append(count_document(document, system(document.doc, parse)))
    chains, pronouns = [], []
    for (title, name), rows in counts.items():
        matches, resolved = np.hsplit(np.array(rows), [4 * len(METRICS)])
        chains.append({"data": title, "system": name} | _chain_figures(matches))
        pronouns.append({"data": title, "system": name} | _pronoun_figures(resolved))
    return {"Coreference": chains, "Pronouns": pronouns}


def _chain_figures(matches: NDArray[np.float64]) -> Row:
    total = matches.sum(axis=0)
    return {
        "documents": len(matches),
        "mentions": count_gold_mentions(total),
        **{metric: 100 * f_score(total, metric) for metric in METRICS},
        "CoNLL F1": bootstrap(matches, conll_f_score),
    }


def _pronoun_figures(resolved: NDArray[np.float64]) -> Row:
    row: Row = {}
    for kind, part in zip(_PRONOUN_KINDS, np.hsplit(resolved, 2), strict=True):
        row[f'"{kind}" count'] = int(part[:, 1].sum())
        row[f'"{kind}" accuracy'] = bootstrap(part, lambda sums: sums[0] / max(sums[1], 1))
    return row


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

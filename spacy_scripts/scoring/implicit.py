"""Score the senses of labelled pairs, and relations that were found in raw text."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..annotations.records import DiscourseRecord
from ..linguistics.discourse.senses import level_two
from ..linguistics.implicit.labelled import LabelledPair
from ..linguistics.parse import Parse
from .discourse import GoldRelation, arguments_overlap
from .intervals import Estimate, bootstrap


def sense_accuracy(found: Sequence[str], labelled: Sequence[LabelledPair]) -> float:
    """The share that is right at level 2. A pair with several senses may be given any."""
    return float(np.mean(_right(found, labelled, level_two)))


def sense_figures(
    runs: Sequence[Sequence[str]], labelled: Sequence[LabelledPair]
) -> dict[str, Estimate]:
    """Accuracies, and F1 averaged over the labelled level-2 senses; each the mean of the runs.

    Intervals are over pairs.
    """
    figures = {}
    for name, level in (("level 2", level_two), ("level 3", str.lower)):
        right = np.mean([_right(found, labelled, level) for found in runs], axis=0)
        figures[name] = bootstrap([(r, 1) for r in right], lambda sums: sums[0] / sums[1])
    senses = sorted({level_two(example.senses[0]) for example in labelled})
    counts = np.stack([_confusions(found, labelled, senses) for found in runs], axis=1)

    def macro_f1(sums: NDArray[Any]) -> float:
        right, found, gold = sums.reshape(len(runs), 3, -1).transpose(1, 0, 2)
        return float((2 * right / np.maximum(found + gold, 1))[gold > 0].mean())

    return figures | {"macro F1": bootstrap(counts.reshape(len(labelled), -1), macro_f1)}


def count_matches(
    parse: Parse, found: Sequence[DiscourseRecord], gold: Sequence[GoldRelation]
) -> Counter[str]:
    """One document's counts. Each labelled relation is matched at most once.

    A match has the level-2 sense, and either both heads inside the labelled arguments or
    arguments that overlap them by 70%.
    """
    counts = Counter(found=len(found), gold=len(gold))
    for measure in ("heads", "overlap"):
        unmatched = list(gold)
        for relation in found:
            for label in unmatched:
                if level_two(relation.sense) in map(level_two, label.senses) and (
                    relation.arg1_head in label.arg1 and relation.arg2_head in label.arg2
                    if measure == "heads"
                    else arguments_overlap(parse, relation, label)
                ):
                    unmatched.remove(label)
                    counts[measure] += 1
                    break
    return counts


def match_figures(documents: Sequence[Counter[str]]) -> dict[str, Estimate]:
    """Precision, recall and F1, with intervals over documents."""

    def ratio(measure: str, *totals: str) -> Estimate:
        rows = [(len(totals) * c[measure], sum(c[key] for key in totals)) for c in documents]
        return bootstrap(rows, lambda sums: sums[0] / max(sums[1], 1))

    return {
        "precision": ratio("heads", "found"),
        "recall": ratio("heads", "gold"),
        "F1": ratio("heads", "found", "gold"),
        "F1, 70% overlap": ratio("overlap", "found", "gold"),
    }


def _right(
    found: Iterable[str], labelled: Sequence[LabelledPair], level: Callable[[str], str]
) -> list[bool]:
    return [level(f) in map(level, e.senses) for f, e in zip(found, labelled, strict=True)]


def _confusions(
    found: Sequence[str], labelled: Sequence[LabelledPair], senses: Sequence[str]
) -> NDArray[Any]:
    """For each pair and sense: whether it is right, found and labelled."""
    counts = []
    for sense, example in zip(map(level_two, found), labelled, strict=True):
        labels = [level_two(label) for label in example.senses]
        label = sense if sense in labels else labels[0]
        counts.append([[s == sense == label, s == sense, s == label] for s in senses])
    return np.array(counts).transpose(0, 2, 1)

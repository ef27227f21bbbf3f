"""The CoNLL-2012 coreference metrics: MUC, B-cubed, CEAF-e and their mean."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

Chains = Sequence[Collection[Hashable]]
"""Entities as collections of mentions. No mention is in two."""

METRICS = ("MUC", "B-cubed", "CEAF-e")


def count_matches(gold: Chains, system: Chains) -> NDArray[np.float64]:
    """One document's counts, which add up over documents.

    For each of `METRICS` in turn: recall's numerator and denominator, then precision's.
    """
    from scipy.optimize import linear_sum_assignment

    entity_of = {mention: n for n, chain in enumerate(system) for mention in chain}
    overlap = np.zeros((len(gold), len(system)))
    for row, chain in zip(overlap, gold, strict=True):
        for n, shared in Counter(entity_of[m] for m in chain if m in entity_of).items():
            row[n] = shared
    ours, theirs = (np.array([len(chain) for chain in side]) for side in (gold, system))

    links = overlap.sum() - np.count_nonzero(overlap)
    squares = overlap**2
    similarity = 2 * overlap / np.add.outer(ours, theirs)
    aligned = similarity[linear_sum_assignment(similarity, maximize=True)].sum()
    return np.array(
        [
            *(links, (ours - 1).sum(), links, (theirs - 1).sum()),
            *((squares.sum(1) / ours).sum(), ours.sum()),
            *((squares.sum(0) / theirs).sum(), theirs.sum()),
            *(aligned, len(gold), aligned, len(system)),
        ]
    )


def count_gold_mentions(counts: NDArray[np.float64]) -> int:
    """How many gold mentions the counts cover, which is what B-cubed's recall divides by."""
    return int(counts.reshape(-1, 4)[METRICS.index("B-cubed"), 1])


def f_score(counts: NDArray[np.float64], metric: str) -> float:
    """The F1 of one of `METRICS`, from summed counts."""
    recalled, gold, precise, system = counts.reshape(-1, 4)[METRICS.index(metric)]
    if not recalled or not precise:
        return 0.0
    return float(2 / (gold / recalled + system / precise))


def conll_f_score(counts: NDArray[np.float64]) -> float:
    """The mean of the three F1 scores."""
    return sum(f_score(counts, metric) for metric in METRICS) / len(METRICS)


def count_resolved(
    gold: Chains, system: Chains, pronouns: Collection[Hashable], anchors: Collection[Hashable]
) -> tuple[int, int]:
    """How many `pronouns` are resolved rightly, and how many could be.

    A pronoun counts if its gold chain has one of the `anchors`, the mentions that are not
    pronouns. It is right if most of the anchors in its system chain are in its gold chain.
    """
    entity_of = {mention: n for n, chain in enumerate(gold) for mention in chain}
    anchored = {entity_of[mention] for mention in anchors if mention in entity_of}
    right = 0
    for chain in system:
        votes = Counter(entity_of.get(mention) for mention in chain if mention in anchors)
        right += sum(
            2 * votes[entity_of[mention]] > votes.total()
            for mention in chain
            if mention in pronouns and mention in entity_of
        )
    return right, sum(entity_of.get(mention) in anchored for mention in pronouns)

"""The network that scores candidates, in NumPy."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, repeat

import numpy as np

from .candidates import Choice
from .features import Floats, Ints, MentionTable, describe_pairs, list_pairs

Link = tuple[int, float]
"""A candidate's index, and the probability that it is the antecedent."""

_BATCH = 256
_NEGLIGIBLE = 0.005


class Labels:
    """Rows of an embedding table for the labels in each slot. Row 0 is for any other."""

    def __init__(self, slots: Sequence[Sequence[str]]) -> None:
        self.slots = slots
        rows = count(1)
        self._rows = [{label: next(rows) for label in slot} for slot in slots]
        self.size = next(rows)

    def encode(self, labels: Sequence[Sequence[str]]) -> Ints:
        """`(slots, mentions)`"""
        columns = zip(self._rows, zip(*labels, strict=True), strict=True)
        found = chain.from_iterable(map(rows.get, column, repeat(0)) for rows, column in columns)
        return np.fromiter(found, dtype=np.int64).reshape(len(self._rows), len(labels))


class Ranker:
    """Mention ranking: a softmax over a mention's candidates and "none", whose score is 0.

    m = relu(sum(embedding[labels]) + values @ value + value_bias)
    h = relu(m[mention] @ mention + m[candidate] @ candidate + pair_features @ pair + pair_bias)
    score = relu(h @ hidden + hidden_bias) @ output + output_bias
    """

    def __init__(self, labels: Labels, parameters: Mapping[str, Floats]) -> None:
        self.labels, self.parameters = labels, parameters

    def rank(
        self, table: MentionTable, choices: list[Choice]
    ) -> Iterator[tuple[int, float, list[Link]]]:
        """Yield each mention, the probability that it is new, and its likelier candidates."""
        p = self.parameters
        encoded = table.values @ p["value"] + p["value_bias"]
        rows = self.labels.encode(table.labels)
        for at in range(0, len(encoded), _BATCH):
            encoded[at : at + _BATCH] += p["embedding"][rows[:, at : at + _BATCH]].sum(axis=0)
        np.maximum(encoded, 0, out=encoded)
        as_mention = encoded @ p["mention"] + p["pair_bias"]
        as_candidate = encoded @ p["candidate"]

        for at in range(0, len(choices), _BATCH):
            batch = choices[at : at + _BATCH]
            pairs = list_pairs(batch)
            hidden = describe_pairs(table, pairs) @ p["pair"]
            hidden += as_mention[pairs.mentions]
            hidden += as_candidate[pairs.candidates]
            hidden = np.maximum(hidden, 0, out=hidden) @ p["hidden"]
            hidden += p["hidden_bias"]
            scores = np.maximum(hidden, 0, out=hidden) @ p["output"] + p["output_bias"]

            odds = np.exp(np.minimum(scores, 60))
            new = 1 / (1 + np.add.reduceat(odds, pairs.starts))
            shares = odds * new.repeat(pairs.sizes)
            kept = np.flatnonzero(shares > _NEGLIGIBLE)
            links = list(zip(pairs.candidates[kept].tolist(), shares[kept].tolist(), strict=True))
            edges = [*kept.searchsorted(pairs.starts).tolist(), len(kept)]
            for n, share in enumerate(new.tolist()):
                if edges[n] < edges[n + 1]:
                    yield batch[n][0], share, links[edges[n] : edges[n + 1]]

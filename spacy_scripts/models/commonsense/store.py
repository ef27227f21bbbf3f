"""The known events, from which predictions are chosen, and what they were seen to follow."""

import json
import re
import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...annotations.labels import Relation
from ...annotations.records import EventTuple
from ...weights import to_bytes, to_tensor
from ..encoder.quantised import QuantisedEmbedding

STORED_RELATIONS = (Relation.REASON, Relation.RESULT, Relation.COREF_NEXT)
SOURCES = (
    "intent",
    "attribute",
    "need",
    "effect",
    "reaction",
    "wish",
    "ecare",
    "corpus",
    "written",
)

_PERSON = re.compile(r"\b(John|Tom|[Hh]is)\b")


class Tail(NamedTuple):
    """A sentence whose slots are "John", "Tom" and "it", and its event.

    source: where it came from most often, one of `SOURCES`.
    kinds: the values of the kinds of participant that can fill its first slot.
    """

    sentence: str
    event: EventTuple
    relation: Relation
    source: str
    kinds: Sequence[str]


class Contents(NamedTuple):
    """For each head, its sentence, its predicate and the indices of its tails."""

    heads: Sequence[str]
    predicates: Sequence[str]
    follows: Sequence[Sequence[int]]
    tails: Sequence[Tail]


class Pool(NamedTuple):
    """One relation's tails: indices, vectors, numbers of heads, and which need a person."""

    ids: np.ndarray
    vectors: Tensor
    counts: np.ndarray
    personal: np.ndarray


class Store(nn.Module):
    """Sentences with 4-bit vectors. They are unpacked at first use, which embedding never is."""

    text: Tensor

    def __init__(self, n_heads: int, n_tails: int, n_bytes: int, width: int) -> None:
        super().__init__()
        self.sizes = {"n_heads": n_heads, "n_tails": n_tails, "n_bytes": n_bytes}
        self.heads, self.tails = (QuantisedEmbedding(n, width) for n in (n_heads, n_tails))
        self.register_buffer("text", torch.zeros(n_bytes, dtype=torch.uint8))

    @classmethod
    def of(cls, contents: Contents, heads: Tensor, tails: Tensor) -> "Store":
        """A store of these sentences and their vectors."""
        columns = [*contents[:3], *zip(*contents.tails, strict=True)]
        text = zlib.compress(json.dumps(columns, separators=(",", ":")).encode(), 9)
        store = cls(len(heads), len(tails), len(text), heads.shape[1])
        store.text = to_tensor(text)
        store.heads.assign(heads)
        store.tails.assign(tails)
        return store

    @cached_property
    def contents(self) -> Contents:
        """The sentences."""
        heads, predicates, follows, *columns = json.loads(zlib.decompress(to_bytes(self.text)))
        relations = {relation.value: relation for relation in STORED_RELATIONS}
        tails = [
            Tail(sentence, tuple(event), relations[relation], source, kinds)
            for sentence, event, relation, source, kinds in zip(*columns, strict=True)
        ]
        return Contents(heads, predicates, follows, tails)

    @cached_property
    def head_vectors(self) -> Tensor:
        """(heads, width), of unit length"""
        return F.normalize(self.heads(torch.arange(self.sizes["n_heads"])))

    @cached_property
    def pools(self) -> dict[Relation, Pool]:
        """The tails of each relation."""
        *_, follows, tails = self.contents
        counts = np.bincount([i for some in follows for i in some], minlength=len(tails))
        pools = {}
        for relation in STORED_RELATIONS:
            ids = np.flatnonzero([tail.relation is relation for tail in tails])
            vectors = F.normalize(self.tails(torch.from_numpy(ids)))
            personal = np.array([bool(_PERSON.search(tails[i].sentence)) for i in ids.tolist()])
            pools[relation] = Pool(ids, vectors, counts[ids], personal)
        return pools

"""A log-linear model that chooses between options, each described by features."""

import json
import math
import zlib
from collections.abc import Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from ...errors import InputError

FORMAT_VERSION = 2
"""Raise it when the features change: weights fit only those they were trained with."""

Answer = TypeVar("Answer")
Feature = tuple[str | int, ...]
"""The name of a template, then its values."""

_ZEROS = repeat(0.0)


class Option(NamedTuple):
    """One answer to a question, and its log-odds before any feature counts.

    Each of `tables` weighs all the features: one may be a connective's own, and another
    shared by connectives of its kind.
    """

    tables: Sequence[str]
    features: Sequence[Feature]
    prior: float = 0.0


class Chooser:
    """P(option) is proportional to exp(prior + the sum of its features' weights)."""

    def __init__(self, tables: Mapping[str, Mapping[Feature, float]]) -> None:
        self.tables = tables

    def score(self, option: Option) -> float:
        """The option's log-odds against one with no features."""
        names, features, total = option
        for name in names:
            if table := self.tables.get(name):
                total = sum(map(table.get, features, _ZEROS), total)
        return total

    def choose(self, options: Mapping[Answer, Option]) -> tuple[Answer, float]:
        """The best answer, and its probability."""
        scores = list(map(self.score, options.values()))
        best = max(scores)
        odds = sum([math.exp(score - best) for score in scores])
        return list(options)[scores.index(best)], 1 / odds

    def to_bytes(self) -> bytes:
        """The model as a safetensors file. The features are compressed JSON."""
        features = json.dumps({name: list(table) for name, table in self.tables.items()})
        weights = [weight for table in self.tables.values() for weight in table.values()]
        return save(
            {
                "version": np.array([FORMAT_VERSION], dtype=np.int32),
                "features": np.frombuffer(zlib.compress(features.encode()), dtype=np.uint8),
                "weights": np.array(weights, dtype=np.float16),
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes, origin: Path | str) -> "Chooser":
        """Read what `to_bytes` wrote. An error names `origin`."""
        advice = "Make one with `spacy-scripts train-connectives`."
        try:
            tensors = load(data)
            version = tensors["version"].item()
            if version == FORMAT_VERSION:
                features = json.loads(zlib.decompress(tensors["features"].tobytes()))
                keys = [(name, tuple(row)) for name, rows in features.items() for row in rows]
                return cls.from_weights(dict(zip(keys, tensors["weights"].tolist(), strict=True)))
        except (SafetensorError, KeyError, ValueError, zlib.error) as error:
            raise InputError(f"{origin}: not a file of connective weights. {advice}") from error
        raise InputError(
            f"{origin}: these connective weights have format {version}, but this release "
            f"reads format {FORMAT_VERSION}. {advice}"
        )

    @classmethod
    def from_weights(cls, weights: Mapping[tuple[str, Feature], float]) -> "Chooser":
        """Make the model from the weight of each `(table, feature)`."""
        tables: dict[str, dict[Feature, float]] = {}
        for (name, feature), weight in weights.items():
            tables.setdefault(name, {})[feature] = weight
        return cls(tables)

    @classmethod
    def from_disk(cls, path: Path) -> "Chooser":
        """Read a weights file."""
        try:
            return cls.from_bytes(path.read_bytes(), path)
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror}).") from error

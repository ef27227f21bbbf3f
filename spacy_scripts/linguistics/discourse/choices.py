"""A log-linear model that chooses between options, each described by features."""

import math
from collections.abc import Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from ...errors import InputError

FORMAT_VERSION = 1
"""Raise it when the features change: weights fit only those they were trained with."""


class Option(NamedTuple):
    """One answer to a question: its features, and its log-odds before they count."""

    features: list[str]
    prior: float = 0.0


class Chooser:
    """P(option) is proportional to exp(prior + the sum of its features' weights)."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = dict(weights)

    def score(self, option: Option) -> float:
        """The option's log-odds against one with no features."""
        return sum(map(self.weights.get, option.features, repeat(0.0)), option.prior)

    def choose(self, options: Sequence[Option]) -> tuple[int, float]:
        """The index of the best option, and its probability."""
        scores = [self.score(option) for option in options]
        best = max(scores)
        return scores.index(best), 1 / sum([math.exp(score - best) for score in scores])

    def to_bytes(self) -> bytes:
        """The model as a safetensors file."""
        return save(
            {
                "version": np.array([FORMAT_VERSION], dtype=np.int32),
                "features": np.frombuffer("\0".join(self.weights).encode(), dtype=np.uint8),
                "weights": np.array(list(self.weights.values()), dtype=np.float16),
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes, origin: Path | str) -> "Chooser":
        """Read what `to_bytes` wrote. An error names `origin`."""
        advice = "Make one with `spacy-scripts train-connectives`."
        try:
            tensors = load(data)
            version = tensors["version"].item()
            features = tensors["features"].tobytes().decode().split("\0")
            weights = dict(zip(features, tensors["weights"].tolist(), strict=True))
        except (SafetensorError, KeyError, ValueError) as error:
            raise InputError(f"{origin}: not a file of connective weights. {advice}") from error
        if version != FORMAT_VERSION:
            raise InputError(
                f"{origin}: these connective weights have format {version}, but this release "
                f"reads format {FORMAT_VERSION}. {advice}"
            )
        return cls(weights)

    @classmethod
    def from_disk(cls, path: Path) -> "Chooser":
        """Read a weights file."""
        try:
            return cls.from_bytes(path.read_bytes(), path)
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror}).") from error

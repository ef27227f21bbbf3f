"""The options that the connective classifier chooses between, each described by features."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

Answer = TypeVar("Answer")
Feature = tuple[str | int, ...]
"""The name of a template, then its values."""


class Option(NamedTuple):
    """One answer to a question, and its log-odds before any feature counts.

    Each of `tables` weighs all the features: one may be a connective's own, and another
    shared by connectives of its kind.
    """

    tables: Sequence[str]
    features: Sequence[Feature]
    prior: float = 0.0


NO_CONNECTIVE = Option((), ())


class Classifier(Protocol):
    """A trained scorer of options."""

    def choose(self, options: Mapping[Answer, Option]) -> tuple[Answer, float]:
        """The best answer, or the first of several, and its probability."""

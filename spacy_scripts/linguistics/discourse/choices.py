"""The options that a classifier chooses between, each described by features."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple, Protocol, TypeVar

Answer = TypeVar("Answer")
Feature = tuple[str | int, ...]
"""The name of a template, then its values."""


class Option(NamedTuple):
    """One answer to a question, and its log-odds before any feature counts.

    Each of `tables` weighs all the features: one may be a connective's own, and another
    shared by connectives of its kind. A scorer that has the encoder also reads the vectors
    of `tokens`, and has an output for each `label`.
    """

    tables: Sequence[str]
    features: Sequence[Feature]
    prior: float = 0.0
    tokens: Sequence[int] = ()
    label: str = ""


NO_CONNECTIVE = Option((), ())


class Decision(NamedTuple):
    """A choice to learn from, and which of its options are right."""

    kind: str
    options: Sequence[Option]
    right: Sequence[bool]


class Scorer(Protocol):
    """What gives options their log-odds."""

    def scores(self, kind: str, options: Sequence[Option]) -> list[float]:
        """One for each option. `kind` names the decision that they are for."""


def weigh(
    scorer: Scorer, kind: str, questions: Sequence[Mapping[Answer, Option]]
) -> list[dict[Answer, float]]:
    """The probability of each answer to each question, from one call of the scorer."""
    scores = iter(scorer.scores(kind, [o for options in questions for o in options.values()]))
    weighed = []
    for options in questions:
        own = list(islice(scores, len(options)))
        best = max(own, default=0.0)
        odds = [math.exp(score - best) for score in own]
        total = sum(odds)
        weighed.append({answer: odd / total for answer, odd in zip(options, odds, strict=True)})
    return weighed

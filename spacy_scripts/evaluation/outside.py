"""An outside model, given as a Python function."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..annotations.labels import Relation
from ..errors import InputError
from ..reasoning.scorer import Scorer
from ..reasoning.sentences import Sentence, Statement

SIMILARITY = "similarity"


class FunctionScorer(Scorer[Statement]):
    """Calls `function(story, candidates, relation)`, which gives a score for each candidate.

    An event is a tuple or a `str`, as the question has it. To compare two events, the story
    has one, the candidates have the other, and the relation is "similarity".
    """

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self._function, self._name = function, name

    def pair_scores(
        self, heads: Sequence[Statement], tails: Sequence[Statement], relation: Relation
    ) -> np.ndarray:
        return np.stack([self.story_scores([head], tails, relation) for head in heads])

    def story_scores(
        self, story: Sequence[Statement], tails: Sequence[Statement], relation: str
    ) -> np.ndarray:
        given = (
            [s.text if isinstance(s, Sentence) else s for s in side] for side in (story, tails)
        )
        found = self._function(*given, str(relation))
        try:
            scores = np.asarray(found, dtype=np.float64)
        except (TypeError, ValueError):
            scores = np.zeros(0)
        if scores.shape != (len(tails),) or np.isnan(scores).any():
            raise InputError(
                f"{self._name}: expected {len(tails)} numbers, one for each candidate, but the "
                f"function returned {found!r}."
            )
        return scores

    def similarity(self, first: Statement, second: Statement) -> float:
        return float(self.story_scores([first], [second], SIMILARITY)[0])

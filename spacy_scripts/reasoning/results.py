"""What `ScriptModel.predict` returns."""

from typing import Any, Self

from ..annotations.records import EventTuple

PLAUSIBLE = 0.4
"""The confidence below which the commands do not show a prediction."""


class Prediction(tuple[EventTuple, float]):
    """The pair `(event, score)`, which also has the event as a `sentence`.

    `confidence` is the chance that a reader finds it plausible, and is then the score too.
    It is `None` where a model has not been calibrated.
    """

    sentence: str
    confidence: float | None

    def __new__(
        cls, event: EventTuple, score: float, sentence: str, confidence: float | None = None
    ) -> Self:
        prediction = super().__new__(cls, (event, score))
        prediction.sentence, prediction.confidence = sentence, confidence
        return prediction

    def __getnewargs__(self) -> tuple[Any, ...]:
        return *self, self.sentence, self.confidence

    @property
    def event(self) -> EventTuple:
        """`(predicate, subject, object)`"""
        return self[0]

    @property
    def score(self) -> float:
        """Higher is more plausible."""
        return self[1]

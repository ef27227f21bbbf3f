"""The kinds of question that script models are tested on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ..annotations.labels import Relation
from ..reasoning.sentences import Statement


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    """Questions of one `task` are scored together. Those of one `work` are not independent."""

    task: str
    id: str
    source: str = ""
    work: str = ""

    @abstractmethod
    def events(self) -> list[Statement]:
        """Every event or sentence that the question names."""


@dataclass(frozen=True, kw_only=True)
class ChoiceQuestion(Question):
    """Which candidate does `relation` link the context to? `answer` is its index.

    Where the right choice is several events, as in COPA, `groups` gives the choice that
    each candidate is part of, and `answer` names a choice.
    """

    context: Sequence[Statement]
    candidates: Sequence[Statement]
    answer: int
    relation: Relation = Relation.COREF_NEXT
    groups: Sequence[int] = ()

    def events(self) -> list[Statement]:
        return [*self.context, *self.candidates]


@dataclass(frozen=True, kw_only=True)
class SequenceQuestion(Question):
    """Which choice at each step continues the chain from `start`?

    The last step is not scored: MCNS has to guess it, and MCNE is told it.
    """

    start: Statement
    choices: Sequence[Sequence[Statement]]
    answers: Sequence[int]

    def events(self) -> list[Statement]:
        return [self.start, *(event for step in self.choices for event in step)]


@dataclass(frozen=True, kw_only=True)
class TripletQuestion(Question):
    """Does `relation` link `head` to `tail`? Or, given that one does, which is it?"""

    head: Statement
    tail: Statement
    relation: Relation
    true: bool = True

    def events(self) -> list[Statement]:
        return [self.head, self.tail]


@dataclass(frozen=True, kw_only=True)
class SimilarityQuestion(Question):
    """Are the `similar` events closer to each other than the `dissimilar` ones are?"""

    similar: tuple[Statement, Statement]
    dissimilar: tuple[Statement, Statement]

    def events(self) -> list[Statement]:
        return [*self.similar, *self.dissimilar]


@dataclass(frozen=True, kw_only=True)
class OrderQuestion(Question):
    """Does `relation` link `before` to `after` rather than `after` to `before`?"""

    before: Statement
    after: Statement
    relation: Relation = Relation.COREF_NEXT

    def events(self) -> list[Statement]:
        return [self.before, self.after]


@dataclass(frozen=True, kw_only=True)
class RatingQuestion(Question):
    """How alike are two events? Answers are scored by their rank correlation with `rating`."""

    pair: tuple[Statement, Statement]
    rating: float

    def events(self) -> list[Statement]:
        return list(self.pair)

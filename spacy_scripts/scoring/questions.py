"""The kinds of question that script models are tested on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ..annotations.labels import Relation
from ..annotations.records import EventTuple


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    """Questions of one `task` are scored together. Those of one `work` are not independent."""

    task: str
    id: str
    source: str = ""
    work: str = ""

    @abstractmethod
    def events(self) -> list[EventTuple]:
        """Every event that the question names."""


@dataclass(frozen=True, kw_only=True)
class ChoiceQuestion(Question):
    """Which candidate does `relation` link the context to? `answer` is its index.

    Where the right choice is several events, as in COPA, `groups` gives the choice that
    each candidate is part of, and `answer` names a choice.
    """

    context: Sequence[EventTuple]
    candidates: Sequence[EventTuple]
    answer: int
    relation: Relation = Relation.COREF_NEXT
    groups: Sequence[int] = ()

    def events(self) -> list[EventTuple]:
        return [*self.context, *self.candidates]


@dataclass(frozen=True, kw_only=True)
class SequenceQuestion(Question):
    """Which choice at each step continues the chain from `start`?

    The last step is not scored: MCNS has to guess it, and MCNE is told it.
    """

    start: EventTuple
    choices: Sequence[Sequence[EventTuple]]
    answers: Sequence[int]

    def events(self) -> list[EventTuple]:
        return [self.start, *(event for step in self.choices for event in step)]


@dataclass(frozen=True, kw_only=True)
class TripletQuestion(Question):
    """Does `relation` link `head` to `tail`? Or, given that one does, which is it?"""

    head: EventTuple
    tail: EventTuple
    relation: Relation
    true: bool = True

    def events(self) -> list[EventTuple]:
        return [self.head, self.tail]


@dataclass(frozen=True, kw_only=True)
class SimilarityQuestion(Question):
    """Are the `similar` events closer to each other than the `dissimilar` ones are?"""

    similar: tuple[EventTuple, EventTuple]
    dissimilar: tuple[EventTuple, EventTuple]

    def events(self) -> list[EventTuple]:
        return [*self.similar, *self.dissimilar]

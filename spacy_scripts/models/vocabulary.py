"""The words, predicates and common events that a model knows."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from typing import Any

from ..annotations.events import PERSONAL_PRONOUNS
from ..annotations.records import EventTuple
from ..annotations.story import Story

UNKNOWN = 0
"""The id of every word or predicate that is not in the vocabulary."""

NO_ARGUMENT = "<none>"
PARTICIPANT = "<participant>"
MAX_WORDS = 15

POSTMODIFIERS = frozenset(", and at by for from in of on or to with".split())
"""The head of an English noun phrase is nearly always the word before the first of these."""

_WORD = re.compile(r"'s\b|\w+|,")
_MAX_COUNTED = 500_000
_MAX_TEMPLATES = 30_000


def argument_words(argument: str | None) -> list[str]:
    """The words that the models read of an argument."""
    if argument is None:
        return [NO_ARGUMENT]
    return _WORD.findall(argument.replace("’", "'"))[:MAX_WORDS] or [argument]


def headword(argument: str) -> str:
    """An argument's head, as far as its words alone can tell."""
    first, *rest = argument_words(argument)
    return [first, *takewhile(lambda word: word not in POSTMODIFIERS, rest)][-1]


def predicate_words(predicate: str) -> list[str]:
    """The lemmas that a predicate is made of."""
    return predicate.split("_")[:MAX_WORDS]


def event_words(event: EventTuple) -> list[str]:
    """An event's words in the order of a sentence."""
    subject, object_ = (argument_words(argument) if argument else [] for argument in event[1:])
    return [*subject, *predicate_words(event[0]), *object_]


@dataclass(frozen=True)
class Vocabulary:
    """Words and predicates, commonest first, with ids from 1.

    `templates` are common events, with `PARTICIPANT` in place of personal pronouns, and
    the number of works that each is in.
    """

    words: Sequence[str]
    predicates: Sequence[str]
    templates: Sequence[tuple[EventTuple, int]]

    @cached_property
    def word_ids(self) -> dict[str, int]:
        """Each known word's id."""
        return {word: i for i, word in enumerate(self.words, start=1)}

    @cached_property
    def predicate_ids(self) -> dict[str, int]:
        """Each known predicate's id."""
        return {predicate: i for i, predicate in enumerate(self.predicates, start=1)}

    def limit(self, n_words: int, n_predicates: int) -> "Vocabulary":
        """The vocabulary of only the commonest words and predicates."""
        return Vocabulary(self.words[:n_words], self.predicates[:n_predicates], self.templates)

    def to_json(self) -> dict[str, Any]:
        """The vocabulary as plain data."""
        return {"words": self.words, "predicates": self.predicates, "templates": self.templates}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Vocabulary":
        """The reverse of `to_json`."""
        templates = [((p, s, o), count) for (p, s, o), count in data["templates"]]
        return cls(data["words"], data["predicates"], templates)


class Census:
    """Counts words, predicates and events in bounded memory, to choose a vocabulary.

    An item counts once for each work, so that the names in one long novel do not crowd
    out the words of the language.
    """

    def __init__(self, stories: Iterable[Story] = ()) -> None:
        self._counts: tuple[Counter[Any], ...] = (Counter(), Counter(), Counter())
        for _, parts in groupby(stories, key=lambda story: story.work or id(story)):
            events = {event for story in parts for event in story.events}
            predicates = {event[0] for event in events}
            arguments = {argument for event in events for argument in event[1:]}
            words = {word for predicate in predicates for word in predicate_words(predicate)}
            words |= {word for argument in arguments for word in argument_words(argument)}
            templates = {(p, _slot(s), _slot(o)) for p, s, o in events if s or o}
            self._update((words, predicates, templates))

    def add(self, other: "Census") -> None:
        """Take in the counts of another part of the corpus."""
        self._update(other._counts)

    def vocabulary(self) -> Vocabulary:
        """Everything counted, commonest first."""
        words, predicates = (
            sorted(sorted(counts), key=counts.__getitem__, reverse=True)
            for counts in self._counts[:2]
        )
        templates = heapq.nsmallest(
            _MAX_TEMPLATES, self._counts[2].items(), key=lambda item: (-item[1], str(item[0]))
        )
        return Vocabulary(words, predicates, templates)

    def _update(self, found: Sequence[Iterable[Any]]) -> None:
        for counts, items in zip(self._counts, found, strict=True):
            counts.update(items)
            if len(counts) > _MAX_COUNTED:
                # Ties go together, so the result does not depend on the order of a set.
                least = sorted(counts.values())[-_MAX_COUNTED // 2]
                commonest = {item: count for item, count in counts.items() if count > least}
                counts.clear()
                counts.update(commonest)


def _slot(argument: str | None) -> str | None:
    return PARTICIPANT if argument in PERSONAL_PRONOUNS else argument

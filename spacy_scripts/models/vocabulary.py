"""The words, predicates and common events that a model knows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from ..annotations.events import PERSONAL_PRONOUNS
from ..annotations.records import EventTuple
from ..annotations.story import Story

UNKNOWN = 0
"""The id of every word or predicate that is not in the vocabulary."""

NO_ARGUMENT = "<none>"
PARTICIPANT = "<participant>"
MAX_WORDS = 15

_WORD = re.compile(r"'s\b|\w+|,")
_MAX_COUNTED = 400_000
_MAX_TEMPLATES = 20_000


def argument_words(argument: str | None) -> list[str]:
    """The words that the models read of an argument."""
    if argument is None:
        return [NO_ARGUMENT]
    return _WORD.findall(argument.replace("’", "'"))[:MAX_WORDS] or [argument]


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

    @classmethod
    def count(cls, stories: Iterable[Story]) -> "Vocabulary":
        """Build a vocabulary in bounded memory.

        An item counts once for each work, so that the names in one long novel do not
        crowd out the words of the language.
        """
        words, predicates, templates = _Tally(), _Tally(), _Tally()
        for _, parts in groupby(stories, key=lambda story: story.work or id(story)):
            events = {event for story in parts for event in story.events}
            seen = {event[0] for event in events}
            arguments = {argument for event in events for argument in event[1:]}
            predicates.add(seen)
            words.add(
                {word for predicate in seen for word in predicate_words(predicate)}
                | {word for argument in arguments for word in argument_words(argument)}
            )
            templates.add({(p, _slot(s), _slot(o)) for p, s, o in events if s or o})
        return cls(
            words=[word for word, _ in words.ranked()],
            predicates=[predicate for predicate, _ in predicates.ranked()],
            templates=templates.ranked()[:_MAX_TEMPLATES],
        )


@dataclass
class _Tally:
    """A counter that forgets its rarest items when it grows too large."""

    counts: Counter[Any] = field(default_factory=Counter)

    def add(self, items: set[Any]) -> None:
        self.counts.update(items)
        floor = 0
        if len(self.counts) > _MAX_COUNTED:
            while len(self.counts) > _MAX_COUNTED // 2:
                floor += 1
                self.counts = Counter({k: n for k, n in self.counts.items() if n > floor})

    def ranked(self) -> list[tuple[Any, int]]:
        return sorted(self.counts.items(), key=lambda item: (-item[1], str(item[0])))


def _slot(argument: str | None) -> str | None:
    return PARTICIPANT if argument in PERSONAL_PRONOUNS else argument

"""A pair of arguments in its text: what the implicit relation classifiers read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from spacy.tokens import Doc

from ...annotations.discourse import discourse_records
from ...annotations.entities import entity_records
from ...annotations.events import event_records, get_events
from ...annotations.records import DiscourseRecord, EventTuple, Ranges
from ..parse import Parse, depths

Boundary = Literal["clause", "sentence", "paragraph"]

_HEADLESS = ("PUNCT", "CCONJ", "INTJ")


class Reading:
    """An annotated Doc as plain data. Each layer is read when it is first needed.

    `encode` gives the encoder's vectors for a Doc's tokens.
    """

    def __init__(self, doc: Doc, parse: Parse, encode: Callable[[Doc], Any]) -> None:
        self.doc = doc
        self.parse = parse
        self._encode = encode

    @cached_property
    def vectors(self) -> Any:
        """A tensor with a row for each token."""
        return self._encode(self.doc)

    @cached_property
    def explicit(self) -> list[DiscourseRecord]:
        """The explicit relations."""
        return discourse_records(self.doc)

    @cached_property
    def connective_at(self) -> dict[int, str]:
        """The sense of the explicit relation that each connective's token signals."""
        return {i: relation.sense for relation in self.explicit for i in relation.connective}

    @cached_property
    def entity_at(self) -> dict[int, int]:
        """The entity that each mention's head token refers to."""
        entities = enumerate(entity_records(self.doc))
        return {mention.head: i for i, entity in entities for mention in entity.mentions}

    @cached_property
    def event_at(self) -> dict[int, EventTuple]:
        """The event that each trigger token has."""
        found = zip(event_records(self.doc), get_events(self.doc), strict=True)
        return {record.trigger: event.as_tuple() for record, event in found}


class Argument(NamedTuple):
    """An argument's tokens in text order, without white space, and the one that heads them."""

    tokens: Sequence[int]
    head: int

    @classmethod
    def of(cls, parse: Parse, tokens: Iterable[int]) -> "Argument | None":
        """The argument of these tokens, unless they are all white space."""
        kept = [i for i in tokens if not parse.words[i].isspace()]
        words = [i for i in kept if parse.pos[i] not in _HEADLESS] or kept
        return cls(kept, min(words, key=parse.cached(depths).__getitem__)) if kept else None

    def ranges(self, parse: Parse) -> Ranges:
        """The unbroken runs of tokens. White space breaks none."""
        runs: list[tuple[int, int]] = []
        for i in self.tokens:
            joined = runs and all(parse.words[j].isspace() for j in range(runs[-1][1], i))
            runs.append((runs.pop()[0] if joined else i, i + 1))
        return runs


@dataclass(frozen=True, eq=False)
class Pair:
    """Two arguments, and the largest kind of boundary between them."""

    reading: Reading
    arg1: Argument
    arg2: Argument
    boundary: Boundary
    _features: dict[object, list[str]] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, reading: Reading, arg1: Argument, arg2: Argument) -> "Pair":
        """The pair, with the boundary that the text has."""
        parse = reading.parse
        first, second = sorted((arg1, arg2))
        before, after = first.tokens[-1], second.tokens[0]
        if parse.blocks[before] < parse.blocks[after]:
            return cls(reading, arg1, arg2, "paragraph")
        apart = parse.sentences[before] < parse.sentences[after]
        return cls(reading, arg1, arg2, "sentence" if apart else "clause")

    @property
    def parse(self) -> Parse:
        """The parse of the whole text."""
        return self.reading.parse

    @property
    def arguments(self) -> tuple[Argument, Argument]:
        """Arg1 and Arg2."""
        return self.arg1, self.arg2

    def cached(self, describe: Callable[["Pair"], list[str]]) -> list[str]:
        """`describe(self)`, computed once however many scorers ask for it."""
        if describe not in self._features:
            self._features[describe] = describe(self)
        return self._features[describe]

    def forget(self) -> None:
        """Free what `cached` holds."""
        self._features.clear()

    def coreferent(self) -> list[tuple[int, int]]:
        """The heads of each mention in Arg1 and each mention of the same entity in Arg2."""
        entity_at = self.reading.entity_at
        mentions: dict[int, list[int]] = {}
        for i in self.arg2.tokens:
            if i in entity_at:
                mentions.setdefault(entity_at[i], []).append(i)
        return [(i, j) for i in self.arg1.tokens for j in mentions.get(entity_at.get(i, -1), ())]

    def record(self, sense: str, score: float) -> DiscourseRecord:
        """The pair as a relation of this sense."""
        ranges = self.arg1.ranges(self.parse), self.arg2.ranges(self.parse)
        return DiscourseRecord(*ranges, self.arg1.head, self.arg2.head, (), sense, score)


def spell(parse: Parse, tokens: Sequence[int]) -> str:
    """The tokens as running text, with one space for a gap or a line break."""
    pieces = []
    for i, following in zip(tokens, [*tokens[1:], None], strict=False):
        pieces += [parse.words[i], " " * (parse.spaces[i] or following != i + 1)]
    return "".join(pieces[:-1])

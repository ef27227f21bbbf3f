"""Pairs whose relation is known, and how a Doc carries them into training."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc

from ...annotations.discourse import implicit_records
from ..offsets import token_finder
from .pairs import Argument, Pair, Reading
from .proposals import propose_pairs

Label = tuple[Sequence[tuple[int, int]], Sequence[tuple[int, int]], Sequence[str], str]
"""Arg1's character spans, Arg2's, the senses, and the inserted connective."""

_KEY = "spacy_scripts.labelled_pairs"


class LabelledPair(NamedTuple):
    """A pair, each sense that is right for it, and a connective that fits it, if known."""

    pair: Pair
    senses: Sequence[str]
    connective: str = ""


class LabelledDoc:
    """An annotated Doc with its labelled pairs."""

    def __init__(self, reading: Reading, labels: Iterable[Label]) -> None:
        self.reading = reading
        self.labelled: list[LabelledPair] = []
        tokens = token_finder(reading.doc)
        for first, second, senses, connective in labels:
            arg1, arg2 = (Argument.of(reading.parse, tokens(s)) for s in (first, second))
            if arg1 and arg2:
                self.labelled.append(LabelledPair(Pair.of(reading, arg1, arg2), senses, connective))

    @cached_property
    def proposed(self) -> list[Pair]:
        """The pairs that would be proposed from raw text."""
        return propose_pairs(self.reading)

    @cached_property
    def related(self) -> list[bool]:
        """For each proposed pair, whether its heads lie in a labelled pair's two arguments."""
        return [bool(self.senses_between(p.arg1.head, p.arg2.head)) for p in self.proposed]

    def senses_between(self, first: int, second: int) -> list[str]:
        """The senses of the labelled pairs that have one of these tokens in each argument."""
        found = self._facing.get(first, ())
        return [sense for other, senses in found if second in other.tokens for sense in senses]

    @cached_property
    def _facing(self) -> dict[int, list[tuple[Argument, Sequence[str]]]]:
        facing: dict[int, list[tuple[Argument, Sequence[str]]]] = {}
        for pair, senses, _ in self.labelled:
            for own, other in (pair.arguments, pair.arguments[::-1]):
                for i in own.tokens:
                    facing.setdefault(i, []).append((other, senses))
        return facing


def all_labelled(docs: Iterable[LabelledDoc]) -> list[LabelledPair]:
    """The labelled pairs of all the Docs."""
    return [example for doc in docs for example in doc.labelled]


def attach_labels(doc: Doc, labels: Iterable[Label]) -> Doc:
    """Let a Doc carry labelled relations through spaCy's training loop."""
    doc.user_data[_KEY] = list(labels)
    return doc


def labels_of(doc: Doc) -> list[Label]:
    """What `attach_labels` gave the Doc or else the implicit relations that it has."""
    if _KEY in doc.user_data:
        return list(doc.user_data[_KEY])

    def spans(ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        return [(doc[start:end].start_char, doc[start:end].end_char) for start, end in ranges]

    return [(spans(r.arg1), spans(r.arg2), [r.sense], "") for r in implicit_records(doc)]

"""The connectives that we know, and where their words occur in a text."""

import csv
import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from ...data import DATA
from ...errors import PipelineError
from ..parse import Parse
from .senses import SENSES, find_sense

SYNTAXES = ("coordinator", "subordinator", "preposition", "adverbial")
USES = ("always", "often", "sometimes")

_PAIR_REACH = 40
"""How many tokens may stand between the halves of a paired connective."""


class Connective(NamedTuple):
    """An entry of the lexicon.

    `halves` are its words: one list, or two for "either ... or". `use` says how often
    the words are a connective where the syntax allows. `senses` has each sense's share.
    """

    text: str
    halves: tuple[list[str], ...]
    syntax: str
    use: str
    senses: dict[str, float]

    def commonest_sense(self) -> tuple[str, float]:
        """The sense with the largest share, and that share."""
        return max(self.senses.items(), key=lambda item: item[1])


class Match(NamedTuple):
    """The words of a connective in a text. `start:end` is the half that stands in Arg2."""

    connective: Connective
    tokens: tuple[int, ...]
    start: int
    end: int


class Lexicon:
    """The bundled connectives and a user's, which replace those with the same text."""

    def __init__(self, extra: Iterable[Connective] = ()) -> None:
        self.connectives = {entry.text: entry for entry in (*_bundled(), *extra)}
        # First word -> second word, or "" for any other -> the entries that may start so.
        self._index: dict[str, dict[str, list[Connective]]] = {}
        for entry in self.connectives.values():
            first, second = [*entry.halves[0], ""][:2]
            self._index.setdefault(first, {"": []}).setdefault(second, []).append(entry)
        for by_second in self._index.values():
            for second, entries in by_second.items():
                entries += by_second[""] if second else []
                entries.sort(key=lambda entry: -sum(map(len, entry.halves)))

    def matches(self, parse: Parse) -> Iterator[Match]:
        """Every occurrence in text order; of those that start together, the longest first."""
        lower, index = [*parse.lower, "", ""], self._index
        for i in [i for i, word in enumerate(lower) if word in index]:
            by_second = index[lower[i]]
            second_word = lower[i + 2] if lower[i + 1].isspace() else lower[i + 1]
            for entry in by_second.get(second_word) or by_second[""]:
                words = entry.halves[0]
                first = read_words(lower, i, words) if len(words) > 1 else (i,)
                if first and len(entry.halves) == 1:
                    yield Match(entry, first, i, first[-1] + 1)
                elif first and (second := _second_half(parse, entry, first[-1] + 1)):
                    own = first if entry.syntax == "subordinator" else second
                    yield Match(entry, first + second, own[0], own[-1] + 1)


def make_connective(
    text: str, senses: str | Mapping[str, Any], syntax: str = "adverbial", use: str = "always"
) -> Connective:
    """Check an entry. `senses` is one sense, or maps several to their frequencies."""
    halves = tuple(half.split() for half in text.lower().replace("’", "'").split("..."))
    if len(halves) > 2 or not all(halves):
        raise PipelineError(f"Connective {text!r}: give its words, or two halves around '...'.")
    for key, value, allowed in (("syntax", syntax, SYNTAXES), ("use", use, USES)):
        if value not in allowed:
            raise PipelineError(
                f"Connective {text!r}: unknown {key} {value!r}. Use one of: {', '.join(allowed)}."
            )
    counts = {senses: 1} if isinstance(senses, str) else dict(senses)
    if not counts or not all(
        isinstance(count, int | float) and 0 < count < math.inf for count in counts.values()
    ):
        raise PipelineError(f"Connective {text!r}: give a sense, or senses with counts above 0.")
    shares = {}
    for name, count in counts.items():
        if (sense := find_sense(name)) is None:
            raise PipelineError(
                f"Connective {text!r}: unknown sense {name!r}. Use one of: {', '.join(SENSES)}."
            )
        shares[sense] = count / sum(counts.values())
    return Connective(" ... ".join(map(" ".join, halves)), halves, syntax, use, shares)


@cache
def _bundled() -> tuple[Connective, ...]:
    lines = (DATA / "discourse" / "connectives.tsv").read_text("utf-8").splitlines()
    entries = []
    for row in csv.DictReader(lines, delimiter="\t"):
        items = (item.partition(":") for item in row["senses"].split())
        senses = {name: int(share or 100) for name, _, share in items}
        entries.append(make_connective(row["text"], senses, row["syntax"], row["use"]))
    return tuple(entries)


def read_words(lower: list[str], start: int, words: list[str]) -> tuple[int, ...]:
    """The tokens that spell `words` from `start` on, across line breaks, or none."""
    tokens = []
    for word in words:
        if start < len(lower) and lower[start].isspace():
            start += 1
        if start >= len(lower) or lower[start] != word:
            return ()
        tokens.append(start)
        start += 1
    return tuple(tokens)


def _second_half(parse: Parse, entry: Connective, start: int) -> tuple[int, ...]:
    """Only adverbials pair across sentences, and a first half takes the nearest second."""
    lower, (opening, words) = parse.lower, entry.halves
    for i in range(start, min(start + _PAIR_REACH, len(lower))):
        if entry.syntax != "adverbial" and parse.sentences[i] != parse.sentences[start - 1]:
            break
        if lower[i] == words[0] and (tokens := read_words(lower, i, words)):
            return tokens
        if lower[i] == opening[0] and read_words(lower, i, opening):
            break
    return ()

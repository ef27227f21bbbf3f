"""The labels of EventStoryLine and of LitBank's events, on the tokens of a parsed text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ...formats.litbank_events import read_litbank_events
from .aligned import align, join_words
from .answers import Row

_DATE = re.compile(r"(\d{4}(-\d\d?){0,2})(T|$)")


class Happening(NamedTuple):
    """An event mention of EventStoryLine.

    words: its tokens, of which `head` is the highest. chain: its own id, or that of its chain.
    is_checked: whether ECB+ checked its coreference. date: the day, month or year that contains it.
    happened: what its type and its place before or after the text's date imply, if anything.
    """

    words: range
    head: int
    chain: str
    is_checked: bool
    is_chained: bool
    date: str | None
    happened: bool | None


class Story(NamedTuple):
    """An article of EventStoryLine. Only `labelled` tokens are in sentences that have events."""

    happenings: list[Happening]
    labelled: set[int]
    checked: set[int]


class Novel(NamedTuple):
    """An excerpt from LitBank, and the offset and the form of each word that it marks."""

    text: str
    offsets: list[int]
    words: list[str]

    def marked(self, doc: Doc) -> set[int]:
        """The tokens whose event really happens."""
        return set(align(doc, self.offsets, self.words).first)


def read_novel(file: Path) -> Novel:
    """One of LitBank's event files as running text."""
    words = [word for sentence in read_litbank_events(file) for word in sentence]
    text, offsets = join_words([[word.form for word in words]])
    marked = [i for i, word in enumerate(words) if word.is_event]
    return Novel(text, [offsets[i] for i in marked], [words[i].form for i in marked])


def read_story(row: Row, doc: Doc) -> Story:
    """A row's labels on the tokens of its text."""
    starts = [token.idx for token in doc]

    def tokens(start: int, end: int) -> range:
        return range(bisect_right(starts, start) - 1, bisect_left(starts, end))

    def in_sentences(numbers: Sequence[int]) -> set[int]:
        return {i for number in numbers for i in tokens(*row["sentences"][number])}

    marked = sorted({event["sentence"] for event in row["events"]})
    checked = [number for number in row["coreference_checked_sentences"] if number in marked]
    chain_of = {id: chain[0] for chain in row["coreference"] for id in chain}
    times = {time["id"]: time for time in (*row["times"], *row["implicit_times"])}
    dates, order = {}, {}
    for anchor in row["time_anchors"]:
        time = times.get(anchor["time"], {})
        if time.get("is_document_date"):
            order[anchor["event"]] = {"AFTER": True, "BEFORE": False}.get(anchor["relation"])
        elif anchor["relation"] == "CONTAINS" and (found := _DATE.match(str(time.get("value")))):
            dates[anchor["event"]] = "-".join(part.zfill(2) for part in found[1].split("-"))
    happenings = []
    for event in row["events"]:
        words, id = tokens(event["start"], event["end"]), event["id"]
        happened = None if event["type"] == "ACTION_STATE" else order.get(id)
        happenings.append(
            Happening(
                words,
                doc[words.start : words.stop].root.i,
                chain_of.get(id, id),
                event["in_ecb"] and event["sentence"] in checked,
                id in chain_of,
                dates.get(id),
                False if event["type"].startswith("NEG") else happened,
            )
        )
    return Story(
        sorted(happenings, key=lambda h: h.head), in_sentences(marked), in_sentences(checked)
    )

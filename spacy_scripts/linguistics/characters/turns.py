"""Stretches of speech: quotations, and the labelled lines of plays and transcripts."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..coreference.lexicon import Lexicon
from ..coreference.words import PRONOUNS
from ..parse import Parse
from ..quotes import MARKS, Quote, find_quotes, is_utterance, same_turn
from .words import NAME_TITLES

NARRATION = -1

_LABEL = re.compile(
    r"(?P<name>(?:(?:MRS?|MS|DR|ST)\. )?(?:[^\W\d_][\w'’.-]* ){0,3}?[^\W\d_][\w'’-]*(?: \d)?)"
    r"(?P<note> ?[(\[][^()\[\]]{1,40}[)\]])?(?P<stop> ?:(?!\d|/)|\.(?!\w))"
)
_LABEL_TOKENS = 18
_HEADINGS = frozenset(
    """act scene chapter book part volume section note notes update source sources warning
    edit re subject from to date ps p.s nb enter exit exeunt curtain""".split()
)
_DIALOGUE = 0.25
"""The share of a text's paragraphs that have labels if it is a play or a transcript."""


@dataclass(slots=True)
class Turn:
    """What one speaker says without being answered. `pieces` include their quotation marks.

    outer: the turn in which it is quoted, or `NARRATION`.
    tag: the head of the phrase that names the speaker, in a speech tag or a label.
    cue: the verb of the speech tag.
    """

    pieces: list[tuple[int, int]]
    outer: int
    tag: int | None
    cue: int | None = None

    @property
    def start(self) -> int:
        """Its first token."""
        return self.pieces[0][0]

    @property
    def end(self) -> int:
        """The token after its last."""
        return self.pieces[-1][1]


class Label(NamedTuple):
    """The tokens `start:end` name a speaker, whose words begin at `speech`."""

    start: int
    end: int
    speech: int


def block_starts(parse: Parse) -> list[int]:
    """The first token of each paragraph, and then the number of tokens. Use `parse.cached`."""
    blocks = parse.blocks
    return [*(bisect_left(blocks, b) for b in range(blocks[-1] + 1 if blocks else 0)), len(blocks)]


def spell(parse: Parse, start: int, end: int) -> str:
    """The text of some tokens, with single spaces."""
    tokens = zip(parse.words[start:end], parse.spaces[start:end], strict=True)
    text = "".join(word + " " * space for word, space in tokens).replace("\xad", "")
    return unicodedata.normalize("NFC", " ".join(text.split()))


def find_labels(parse: Parse, lexicon: Lexicon) -> list[Label]:
    """Labels such as "MARTHA:", "Colin Webb (00:12):" and "COLIN." at the start of a line."""
    words = parse.words
    lines = [0, *(i + 1 for i, word in enumerate(words[:-1]) if "\n" in word)] if words else []
    found = [read for start in lines if (read := _read_label(parse, start))]
    counts = Counter(match["name"].lower() for _, match in found)
    has_dialogue = sum(count > 1 for count in counts.values()) > 1 and len(found) > len(lines) / 20
    labels = []
    for label, match in found:
        name = parse.lower[label.start : label.end]
        is_person = name[0].rstrip(".") in NAME_TITLES or lexicon.rate(name[0].title())[0] > 0.5
        is_person = is_person or lexicon.rate(name[-1])[0] > 0.5
        is_repeated = has_dialogue and (
            counts[match["name"].lower()] > 1 or match["name"].isupper()
        )
        is_person = is_person or name[-1].isdigit() or name in (["q"], ["a"])
        said = map(PRONOUNS.get, parse.lower[label.speech : label.speech + 30])
        is_personal = not {"i", "you", "we"}.isdisjoint(said)
        signs = is_person + is_repeated + is_personal + bool(match["note"])
        is_heading = parse.blocks[label.speech] != parse.blocks[label.start]
        is_heading = is_heading and (counts[match["name"].lower()] < 2 or "'s" in name)
        is_plain = match["stop"] == "." and (is_heading or not (is_person or is_repeated))
        if signs + (is_person and (match["name"].isupper() or len(found) > 1)) > 1 and not is_plain:
            labels.append(label)
    return labels


def _read_label(parse: Parse, start: int) -> tuple[Label, re.Match[str]] | None:
    words, stop = parse.words, min(start + _LABEL_TOKENS, len(parse))
    if not words[start][0].isupper() or parse.lower[start].rstrip(".") in _HEADINGS:
        return None
    if not words[start].isupper() and not any(":" in word for word in words[start:stop]):
        return None
    text, ends = "", []
    for i in range(start, stop):
        ends.append(len(text) + len(words[i]))
        text += words[i] + " " * parse.spaces[i]
    match = _LABEL.match(text)
    if not match or any(word[0].islower() for word in match["name"].split()):
        return None
    if match["stop"] == "." and (len(match["name"]) < 3 or not match["name"].isupper()):
        return None
    end, speech = (start + bisect_left(ends, at) + 1 for at in (match.end("name"), match.end()))
    while speech < len(words) and words[speech].isspace():
        speech += 1
    if speech == len(words) or words[speech][0].islower():
        return None
    return Label(start, end, speech), match


def find_turns(parse: Parse, labels: list[Label]) -> tuple[list[Turn], list[int]]:
    """The turns by their start, and the innermost turn that each token is in."""
    spoken = [(quote, False) for quote in parse.cached(find_quotes) if is_utterance(parse, quote)]
    spoken += [(quote, True) for quote in _labelled(parse, labels)]
    turns: list[Turn] = []
    voices = [NARRATION] * len(parse)
    latest: dict[int, tuple[Quote, int]] = {}
    for quote, is_labelled in sorted(spoken, key=lambda item: (item[0].start, not item[1])):
        outer = voices[quote.start]
        if outer != NARRATION:
            if quote.start == turns[outer].start:  # MARTHA: "I sold it."
                continue
            quote = quote._replace(end=min(quote.end, turns[outer].end))
        tag = quote.speaker if is_labelled or quote.cue is not None else None
        before, t = latest.get(outer, (None, 0))
        if before is None or is_labelled or not same_turn(parse, before, quote):
            t = len(turns)
            turns.append(Turn([], outer, tag, quote.cue))
        elif turns[t].tag is None:
            turns[t].tag, turns[t].cue = tag, quote.cue
        turns[t].pieces.append((quote.start, quote.end))
        voices[quote.start : quote.end] = [t] * (quote.end - quote.start)
        latest[outer] = quote, t
    return turns, voices


def _labelled(parse: Parse, labels: list[Label]) -> list[Quote]:
    """A speech ends with its paragraph; in a play, at the next label or stage direction."""
    starts = parse.cached(block_starts)
    runs_on = len(labels) > max(1, _DIALOGUE * len(starts))
    quotes = []
    for label, limit in zip(labels, [*(x.start for x in labels), len(parse)][1:], strict=True):
        block = parse.blocks[label.speech] + 1
        while runs_on and starts[block] < limit and not _is_direction(parse, starts[block]):
            block += 1
        if (end := min(starts[block], limit)) > label.speech:
            quotes.append(Quote(label.speech, end, label.end - 1, None))
    return quotes


def _is_direction(parse: Parse, start: int) -> bool:
    return parse.words[start][0] in "([" or parse.lower[start] in _HEADINGS


def is_report(parse: Parse, turns: list[Turn]) -> bool:
    """Whether hardly anyone is asked, called or answered, as in the news."""
    spoken = [turn for turn in turns if turn.outer == NARRATION]
    asking = sum(not {"?", "!", "you"}.isdisjoint(parse.lower[t.start : t.end]) for t in spoken)
    retorts = sum(
        b.start - a.end < 6 and b.end - b.start < 10 and None not in (a.tag, b.tag)
        for a, b in pairwise(spoken)
    )
    return asking + retorts < 0.2 * len(spoken) or not spoken


def spoken_words(parse: Parse, turn: Turn) -> list[tuple[int, int]]:
    """The turn's pieces without their quotation marks, cut at the end of each paragraph."""
    starts, words = parse.cached(block_starts), parse.words
    found = []
    for first, last in turn.pieces:
        for block in range(parse.blocks[first], parse.blocks[last - 1] + 1):
            start, end = max(first, starts[block]), min(last, starts[block + 1])
            while start < end and words[end - 1].isspace():
                end -= 1
            if MARKS.issuperset(words[first]):
                start += start < end and MARKS.issuperset(words[start])
                end -= start < end and end == last and MARKS.issuperset(words[end - 1])
            if start < end:
                found.append((start, end))
    return found

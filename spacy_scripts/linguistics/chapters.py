"""A book's chapters, known by their headings."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .cleaning.gutenberg import book_ranges

_ROMAN = r"(?=[CLXVI])C{0,3}(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})"
_SPELLED = (
    r"(?:the )?(?:(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)[- ]?)?"
    r"(?:one|two|three|(?:four|six|seven|nine)(?:teen)?(?:th)?|five|eighth?|ten(?:th)?"
    r"|eleven(?:th)?|twelve|(?:thir|fif|eigh)teen(?:th)?|first|second|third|fifth|ninth|twelfth"
    r"|last|(?<=ty)|(?<=tieth))"
)
_NUMBER = rf"(?:\d{{1,3}}|{_ROMAN}|{_SPELLED})\b(?!['’])"
_NAMED = re.compile(
    rf"(?:(?P<unit>chapter|chap\.|stave|canto|letter|scene|book|part|volume|act) +{_NUMBER}"
    r"|(?P<extra>prologue|epilogue|preface|introduction|conclusion|afterword)(?=$|[.:]))"
    r"(?P<rest>.*)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(rf"(?P<number>\d{{1,3}}|{_ROMAN})(?:\.?$|(?:\.| ?[-—–:]+) *(?P<rest>\D.*))")
_MARKED = re.compile(r"(#{1,6}) +(.*?)[ #]*")
_LINE = re.compile(r"^[^\S\n]*+(\S(?:.*\S)?)", re.MULTILINE)
_SENTENCE = re.compile(r"[a-z]{3}[.!?,][\"”’']?$|^[\"“‘']")
_DIVISIONS = frozenset({"book", "part", "volume", "act"})
_LONGEST_HEADING = 150
_SHORTEST_BODY = 200
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}


class Chapter(NamedTuple):
    """A chapter's heading, and its characters `start:end`, which begin with the heading."""

    title: str
    start: int
    end: int


class _Heading(NamedTuple):
    kind: str
    title: str
    start: int
    end: int


def find_chapters(text: str) -> list[Chapter]:
    """The chapters in order. A table of contents, and what stands before the first, is in none.

    Where a book has parts or volumes too, a chapter's title starts with theirs.
    """
    return [c for start, end in book_ranges(text) for c in _chapters(text, start, end)]


def _chapters(text: str, start: int, end: int) -> Iterator[Chapter]:
    headings = _one_style(list(_headings(text, start, end)))
    has_chapters = any(heading.kind not in ("division", "extra") for heading in headings)
    ends = [heading.start for heading in headings[1:]] + [end]
    bodies = [text[h.end : stop].strip() for h, stop in zip(headings, ends, strict=False)]
    listed = _listed(headings, bodies)
    division = ""
    for i, (heading, stop) in enumerate(zip(headings, ends, strict=False)):
        if i in listed:
            continue
        if heading.kind == "division" and has_chapters:
            division = f"{heading.title.rstrip('.')}, "
            if len(bodies[i]) < 10 * _SHORTEST_BODY:
                continue
            yield Chapter(heading.title, heading.start, stop)
        elif bodies[i]:
            prefix = "" if heading.kind == "extra" else division
            yield Chapter(prefix + heading.title, heading.start, stop)


def _listed(headings: list[_Heading], bodies: list[str]) -> set[int]:
    """The entries of a table of contents: headings with no prose, and the last of such a run."""
    empty = {
        i
        for i, body in enumerate(bodies)
        if len(body) < _SHORTEST_BODY and not re.search(r"[a-z][.!?][\"”’']?(?:\s|$)", body)
    }
    entries = {i for i in empty if headings[i].kind != "division"}
    keys = [heading.title.lower().replace(".", " ").split()[:2] for heading in headings]
    last_use = {tuple(key): i for i, key in enumerate(keys)}
    last = {i + 1 for i in entries if i - 1 in empty and i + 1 < len(keys)}
    return entries | {i for i in last if last_use[tuple(keys[i])] > i and keys[i] != keys[0]}


def _one_style(headings: list[_Heading]) -> list[_Heading]:
    """A book heads its chapters in one way. Numbers and marks of other kinds are not chapters."""
    counts = Counter(heading.kind for heading in headings)
    named = [kind for kind in ("chapter", "chap.", "stave", "canto", "scene") if counts[kind]]
    marked = sorted(kind for kind in counts if kind.startswith("#") and counts[kind] > 1)
    others = [kind for kind in ("letter", *marked[:1], "number") if counts[kind] > 1]
    style = named[0] if named else others[0] if others else "division"
    if counts[style] < 2 and style == "division":
        return []
    kept = {style, "division", "extra", *(("letter",) if counts["letter"] > 1 else ())}
    return [heading for heading in headings if heading.kind in kept]


def _headings(text: str, start: int, end: int) -> Iterator[_Heading]:
    lines = list(_LINE.finditer(text, start, end))
    gaps = [text.count("\n", a.end(), b.start()) for a, b in pairwise(lines)]
    gaps = [2, *gaps, 2]
    expected = 1
    for i, line in enumerate(lines):
        if len(line[1]) > _LONGEST_HEADING:
            continue
        marked = _MARKED.fullmatch(line[1])
        title = " ".join((marked[2] if marked else line[1]).strip("_*[]").split())
        is_apart = bool(marked) or gaps[i] > 1
        named, numbered = _NAMED.fullmatch(title), _NUMBERED.fullmatch(title)
        if named and title[0].isupper() and (marked or _is_title(named["rest"], is_apart)):
            unit = (named["unit"] or "extra").lower()
            kind, rest = "division" if unit in _DIVISIONS else unit, named["rest"]
        elif marked:
            kind, rest = marked[1], title
        elif numbered and is_apart and _value(numbered["number"]) in (1, expected):
            rest = numbered["rest"] or ""
            if _SENTENCE.search(rest) or (rest and gaps[i + 1] < 2):
                continue
            kind, expected = "number", _value(numbered["number"]) + 1
        else:
            continue
        # The chapter's name may have a line of its own.
        below = lines[i + 1] if i + 2 < len(lines) and gaps[i + 2] > 1 else None
        if below and not rest.strip(" .:") and _is_name(below[1]):
            name = " ".join(below[1].strip("#_* ").split())
            yield _Heading(kind, f"{title} {name}", line.start(1), below.end())
        else:
            yield _Heading(kind, title, line.start(1), line.end())


def _is_title(rest: str, is_apart: bool) -> bool:
    """What follows "Chapter 3" in a heading, and not in "Chapter 3 tells how he left."."""
    words = rest.lstrip(" .:-—–")
    if not is_apart:
        return not rest.strip(" ") or (rest[0] in ".:" and words.istitle()) or words.isupper()
    return not words[:1].islower() and not rest.startswith(",")


def _is_name(line: str) -> bool:
    words = line.strip("#_* ")
    return (
        len(words) < 80
        and words[:1].isupper()
        and not (_NAMED.fullmatch(words) or _NUMBERED.fullmatch(words))
        and (
            all(w[0].isupper() or len(w) < 4 for w in words.split()) or not _SENTENCE.search(words)
        )
    )


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    digits = [_ROMAN_VALUES[letter] for letter in number]
    return sum(-d if d < after else d for d, after in zip(digits, [*digits[1:], 0], strict=True))

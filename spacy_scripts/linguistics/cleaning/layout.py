"""Read a text's layout: which line breaks end a sentence, and which only wrap it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from spacy.lang.en.stop_words import STOP_WORDS

from .edits import Edit

_HEADING = re.compile(r"\s*(?:#{1,6}(?=\s)|={2,6}(?=[^=]+(={2,6})$))")
# "MARTHA:", "[00:12] Colin Webb:", "Colin Webb (00:12):" or a play's "COLIN."
_TIME = r"[\[(]?\d\d?(?::\d\d){1,2}[\])]?"
_SPEAKER = re.compile(
    rf"\s*(?:{_TIME} )?(?P<name>[A-Z][\w.'’-]*(?: [A-Z\d][\w.'’-]*){{0,3}})"
    rf"(?: {_TIME}| \([^()]{{1,40}}\))?:(?!\S)"
    r"|\s*(?P<role>[A-Z]{3,}(?: [A-Z]{2,}){0,2})(?<!MRS)\.(?!\S)"
)
_GAP = re.compile(r"[\s\0]{2,}|[^\S ]|\0|\A | \Z")
_BROKEN_WORD = re.compile(r"\w[-¬\xad]")
_BULLET = re.compile(r"\s*(?:[•‣◦▪]|(?:[-*+·–]|\(?\d{1,3}[.)])(?=\s))")
_PIPE_ROW = re.compile(r"\s*\|.*\||.*\S \| \S")
_CELL_EDGE = re.compile(r"[|\t]")
_RULE = re.compile(r"[-=*_|:~ \t]{3,}")
_SENTENCE_END = re.compile(r"[.!?…:][\"'”’)\]]*$")
_WORD = re.compile(r"\w+")
_OPEN_ENDS = frozenset(
    "a an the and or but nor of to for from with by at as than that which whose his their "
    "its our my your is was were are has had mr. mrs. ms. dr. st.".split()
)
# Headlines do without these words, and no name starts with one of the openers.
_PROSE = frozenset("a an the i he she it we they him her his their was were had".split())
_OPENERS = _PROSE - {"i"} | set("in on at after when this there but".split())
# A line that was wrapped had no room for the next word: it is about as wide as its neighbours.
_FULL = 0.8
_NEIGHBOURS = 3
_NARROWEST_WRAP, _WIDEST_WRAP = 50, 200


@dataclass
class Layout:
    """Character offsets into a text.

    breaks: where one sentence ends and another starts, whatever a parser would say.
    marks: the characters of bullets, table borders, rules and heading marks.
    """

    breaks: list[int] = field(default_factory=list)
    marks: set[int] = field(default_factory=set)


def read_layout(text: str) -> Layout:
    """Blank lines, headlines, list items, table cells and speakers' turns end a sentence."""
    whole = text.splitlines(keepends=True)
    lines = [line.rstrip() for line in whole]
    layout = Layout()
    is_wrapped = any(a and b.lstrip()[:1].islower() for a, b in pairwise(lines))
    speakers = [(m := _SPEAKER.match(line)) and (m["name"] or m["role"]) for line in lines]
    turns = Counter(speakers)
    opens, in_list = True, False
    for i, start in enumerate(accumulate(map(len, whole[:-1]), initial=0) if whole else ()):
        line = lines[i]
        heading, bullet = _HEADING.match(line), _BULLET.match(line)
        if bullet and not (opens or in_list or _starts_list(lines, i)):
            bullet = None  # a dash or a number that the wrapping happened to put first
        if mark := _RULE.fullmatch(line) or heading or bullet:
            layout.marks.update(range(start, start + mark.end()))
            layout.breaks.append(start)
        if heading and heading[1]:
            layout.marks.update(range(start + heading.start(1), start + len(line)))
        # Wrapped prose can start a line with a name and a colon too, but seldom a sentence.
        if speakers[i] and (opens or speakers[i - 1] or turns[speakers[i]] > 2):
            layout.breaks.append(start)
        if is_row := _is_row(whole, i):
            edges = [start + edge.start() for edge in _CELL_EDGE.finditer(line)]
            layout.marks.update(edges)
            layout.breaks += [start, *edges]
        ends = (
            not line
            or is_row
            or bool(mark and mark is not bullet)
            or whole[i].endswith("\u2029")
            or ((opens or bool(bullet)) and _stands_alone(lines, i, is_wrapped))
        )
        if ends:
            layout.breaks.append(start + len(whole[i]))
        opens = ends or bool(_SENTENCE_END.search(line[-6:]))
        in_list = not ends and (in_list or bool(bullet))
    return layout


def unwrap(text: str) -> Iterator[Edit]:
    """Leave one space between words, a blank line wherever a sentence must end, and no marks.

    So the result is the same however the text was wrapped or indented.
    """
    layout = read_layout(text)
    breaks, characters = sorted(layout.breaks), list(text)
    for i in layout.marks:
        characters[i] = "\0"
    for gap in _GAP.finditer("".join(characters)):
        start, end = gap.span()
        is_broken = _BROKEN_WORD.match(text, max(start - 2, 0), start) and "\n" in gap[0]
        if start == 0 or end == len(text):
            yield start, end, ""
        elif is_broken and gap[0].isspace() and text[end].islower():
            yield start, end, "\n"  # even across a blank line, which is then a page's end
        elif bisect_left(breaks, start) < bisect_left(breaks, end + 1):
            # After a bare word, the parser would take a blank line for another word.
            if text[start - 1].isalnum():
                yield start, start, "."
            yield start, end, "\n\n"
        else:
            yield start, end, "\n" if is_broken and text[end].isalnum() else " "


def _starts_list(lines: list[str], i: int) -> bool:
    after = lines[i + 1 : i + 1 + _NEIGHBOURS]
    item = _BULLET.sub("", lines[i], count=1).lstrip()
    return (
        lines[i].lstrip()[0] in "•‣◦▪"
        or any(map(_BULLET.match, after))
        or (item[:1].isupper() and not lines[i].lstrip()[0].isdigit())
        or _is_short(lines, i - 1)
    )


def _is_row(lines: list[str], i: int) -> bool:
    """Cells between bars, or between tabs if the line ends with one or a neighbour has as many."""
    if _PIPE_ROW.match(lines[i]):
        return True
    tabs = lines[i].strip().count("\t")
    neighbours = (*lines[max(i - 2, 0) : i], *lines[i + 1 : i + 3])  # a rule may stand between
    return tabs > 0 and (
        lines[i].rstrip("\r\n").endswith("\t")
        or any(line.strip().count("\t") == tabs for line in neighbours)
    )


def _stands_alone(lines: list[str], i: int, is_wrapped: bool) -> bool:
    """Whether a line that starts a sentence is a headline or a whole item, though unpunctuated."""
    line = lines[i]
    following = _WORD.search("".join(lines[i + 1 : i + 2]))
    if not following or following[0][0].islower() or not (words := _WORD.findall(line)):
        return False
    if line[-1] in ",;-–—(" or line.split()[-1].lower() in _OPEN_ENDS:
        return False
    if _SENTENCE_END.search(line[-6:]):
        return False  # the parser knows a full stop from an abbreviation
    in_capitals = all(not word.islower() or word in STOP_WORDS for word in words)
    is_terse = in_capitals or _PROSE.isdisjoint(word.lower() for word in words)
    before_opener = following[0].lower() in _OPENERS
    if len(line) > _WIDEST_WRAP:
        return True
    if _is_short(lines, i):
        return is_terse or before_opener or is_wrapped or words[0].lower() not in _PROSE
    if _BULLET.match(line):
        return not lines[i + 1][0].isspace() and (before_opener or len(line) < _NARROWEST_WRAP)
    return is_terse and (before_opener or (not is_wrapped and len(words) > 2))


def _is_short(lines: list[str], i: int) -> bool:
    """Whether the next line's first word would have fitted on this one."""
    near = lines[max(i - _NEIGHBOURS, 0) : i + 1 + _NEIGHBOURS]
    before = next((k for k in range(min(i, _NEIGHBOURS), -1, -1) if not near[k]), -1)
    paragraph = "\n".join(near[before + 1 :]).partition("\n\n")[0].split("\n")
    word = "".join(lines[i + 1].split()[:1])
    return len(lines[i]) + 1 + len(word) < _FULL * max(map(len, paragraph))

"""Markdown: markup becomes white space, so each word keeps its offset in the file.

The marks of headings and list items stay, since `cleaning.layout` ends sentences by them.
Parsers of Markdown give no offsets within a line, hence these patterns. Each repeat in them
is bounded, so stray marks cannot make them slow.
"""

import html
import re

_FRONT_MATTER = re.compile(
    r"\A---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n){0,200}?(?:---|\.\.\.)[ \t]*$", re.M
)
_FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")
_RULE = re.compile(r"[-=*_|: \t]*")
_DEFINITION = re.compile(r" {0,3}\[[^\]^]{1,200}\]:[ \t]+\S")
_QUOTE_MARKS = re.compile(r"^[ \t]{0,8}(?:>[ \t]?)+")
_HEADING_END = re.compile(r"(?<=\s)#+[ \t]*$")

_TARGET = r"(?:\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)|\[[^\]\n]{0,100}\])"
_UNREAD = re.compile(
    rf"!\[[^\[\]]{{0,500}}\]{_TARGET}"  # an image
    r"|\[\^[^\[\]\s]{1,50}\]:?"  # a footnote's mark
    r"|<[a-z]{2,10}:[^\s<>]{1,2000}>"  # an address
    r"|</?[A-Za-z][A-Za-z0-9]{0,15}(?:\s[^<>=]{1,100}=[^<>]{1,1000})?\s?/?>"  # an HTML tag
    r"|(?<=[-*+] )\[[ xX]\](?= )"  # a check box
    r"|\\(?=[^\w\s]|[_\n])"  # an escape
)
_MARKED = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<open>\[)(?P<words>[^\[\]]{{1,500}})(?P<close>\]{_TARGET})",
        r"(?P<open>`{1,2})(?P<words>[^`\n]{1,500})(?P<close>(?P=open))",
        # One mark from each side at a time, so that emphasis may nest.
        *(
            rf"(?<![^\W_])(?P<open>{mark})(?!\s)(?P<words>(?:(?!{mark}).|\n(?=.)){{1,1000}})"
            rf"(?<!\s)(?P<close>{mark})(?![^\W_])"
            for mark in (r"\*", "_", "~~")
        ),
    )
]
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")
_DEPTH = 3
_GAP = "\0"
_GAPS_IN_WORD = re.compile(rf"(?<![^\s{_GAP}])[^\s{_GAP}]*+{_GAP}\S*+")


def blank_markup(text: str) -> str:
    """The text at its own length, without emphasis, link targets, code blocks, rules or HTML."""
    text = _FRONT_MATTER.sub(lambda found: _blank(found[0]), text.replace(_GAP, " "))
    text = _blank_blocks(_blank_comments(text))
    text = _UNREAD.sub(lambda found: _blank(found[0], _GAP), text)
    for pattern in _MARKED * _DEPTH:
        text = pattern.sub(_keep_words, text)
    text = _ENTITY.sub(lambda found: html.unescape(found[0]).ljust(len(found[0]), _GAP), text)
    return _GAPS_IN_WORD.sub(_close_gaps, text)


def _blank(markup: str, filler: str = " ") -> str:
    return "\n".join(filler * len(line) for line in markup.split("\n"))


def _blank_comments(text: str) -> str:
    first, *others = text.split("<!--")
    parts = [first]
    for other in others:
        comment, end, rest = other.partition("-->")
        parts.append(_blank(f"<!--{comment}{end}") + rest if end else f"<!--{other}")
    return "".join(parts)


def _blank_blocks(text: str) -> str:
    lines = text.split("\n")
    fence, in_table = "", False
    for i, line in enumerate(lines):
        line = _QUOTE_MARKS.sub(lambda found: _blank(found[0]), line)
        mark = _FENCE.match(line)
        in_table = "|" in line and (in_table or bool(_RULE.fullmatch(line)))
        if fence or mark:
            if mark and mark[1].startswith(fence):
                fence = "" if fence else mark[1]
            line = _blank(line)
        elif _RULE.fullmatch(line) or _DEFINITION.match(line):
            if in_table and i:
                lines[i - 1] = lines[i - 1].replace("|", "\t")
            line = _blank(line)
        elif in_table:
            line = line.replace("|", "\t")
        elif line.lstrip().startswith("#"):
            line = _HEADING_END.sub(lambda found: _blank(found[0]), line)
        lines[i] = line
    return "\n".join(lines)


def _keep_words(found: re.Match[str]) -> str:
    return _blank(found["open"], _GAP) + found["words"] + _blank(found["close"], _GAP)


def _close_gaps(found: re.Match[str]) -> str:
    """In `"**Ann**'s`, the word stays where it is, and what touched its markup moves up to it."""
    run = found[0]
    pieces = [piece for piece in run.split(_GAP) if piece]
    word = next((piece for piece in pieces if any(map(str.isalnum, piece))), None)
    if word is None:
        return "".join(pieces).ljust(len(run))
    if sum(piece[0].isalnum() for piece in pieces) > 1:
        return run.replace(_GAP, " ")
    before = "".join(pieces[: pieces.index(word)])
    return (" " * (run.index(word) - len(before)) + "".join(pieces)).ljust(len(run))

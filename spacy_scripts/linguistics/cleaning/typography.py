"""Marks that are no words, and words that a tokenizer would not find."""

import html
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from html.entities import html5

from .edits import Edit

_CHARACTERS = re.compile(
    r"(?P<invisible>\x1b\[[\d;]{0,20}m"
    r"|\xad(?![ \t]*[\r\n])|[\u200b\u200e\u200f\u2060\ufeff\0-\x08\x0e-\x1b\x7f])"
    r"|(?P<hyphen>[\u2010\u2011])"
    r"|(?P<composed>.[\u0300-\u036f]{1,8}|[\ufb00-\ufb06])"
    r"|(?P<rule>(?P<symbol>[^\w\s]|_)(?:[^\w\s]|_){19,})"
)

_HTML = re.compile(
    r"</?(?:(?P<block>p|div|li|[ou]l|h[1-6]|blockquote|table|t[dhr])|(?P<line>br)"
    r"|[abiu]|em|strong|span|font|img|su[bp]|small|cite)(?:\s[\w-]+=[^<>]{1,1000})?\s?/?>"
    r"|(?P<entity>&(?:[a-z]{2,8}\d{0,2}|#\d{2,6}|#x[\da-f]{2,5});)",
    re.IGNORECASE,
)

_NUMBERS = r"\d{1,3}(?: ?[,–-] ?\d{1,3}){0,10}"
_CITATION = re.compile(
    rf"[ \t]?\[(?:{_NUMBERS}|(?:[Nn]ote|nb|n|fn|lower-alpha) \d{{1,3}}|\^\w{{1,20}}|[*†‡]|sic|edit"
    r"|[a-z]+(?:[ -][a-z]+){0,4}(?: needed|\?)|failed verification|dead link|update|vague"
    r"|dubious[^\[\]]{0,20}|(?:Illustration|Pg|Page|Sidenote)\b[^\[\]]{0,500})\]"
    rf"(?::\u200a{_NUMBERS}\u200a?)?"
    # "[T]he" and "walk[s]" are a quoted word's own letters.
    r"|(?<=\S)(?!(?<=\w)\[[sd]\])\[[a-z]\](?![a-z])"
    r"|(?<=[.,;:!?”’\")])[⁰¹²³⁴-⁹]+"
)

_EMPHASIS = [
    re.compile(
        rf"(?<![^\W_])(?<!{mark})({mark}{{1,3}})(?![\s{mark}])[^{mark}]{{1,2000}}+(?<!\s)(\1)"
        rf"(?!{mark}){after}"
    )
    # Old transcriptions stress half a word: "_any_thing".
    for mark, after in ((r"\*", r"(?![^\W_])"), ("_", ""))
]
_BLANK_LINE = re.compile(r"\n\s*\n")

_DASH = re.compile(r"(?<![-—―–])(?:-{2,3}|[—―]|(?<=[a-z][.,;:!?])–)(?![-—―–>])")
_OPENS = re.compile(r"(?:^|[\s(\[])[\"']$|[“‘(\[]$|\s$|^$")
_CLOSES = re.compile(r"[\"'](?!\w)|[”’)\].,;:!?\s]|$")
_STOP = re.compile(
    r"(?<=[\w)\]”’\"'%])[.!?]+(?P<close>[)\]”’]*)(?P<quote>\"?)"
    r"(?=[“‘(]?(?P<next>[A-ZÀ-Þ][a-zß-ÿ]+|[AI](?=[ '’])))"
)
_COMMA = re.compile(r"(?:(?<=[\d)”]),|(?<=[a-z]{2});)(?=[a-z]{2})")
_ADDRESS = re.compile(r"(?<!\S)(?=\S*?(?:://|@|www\.|\w/\w|\\|\w\(|&\w+;))\S+")
# As in "Amazon.Com" and "B.Sc".
_NO_WORDS = frozenset("Com Net Org Ed Eng Litt Mus Phil Sc Tech".split())


def drop_html(text: str) -> Iterator[Edit]:
    """Drop the common tags that scraping leaves in a text, and spell out its entities."""
    for found in _HTML.finditer(text):
        if found["entity"] and found[0][1] != "#" and found[0][1:] not in html5:
            continue
        gap = "\n\n" if found["block"] else "\n" if found["line"] else ""
        yield *found.span(), html.unescape(found[0]) if found["entity"] else gap


def plain_characters(text: str) -> Iterator[Edit]:
    """Compose accents, spell out ligatures, and drop invisible marks and long rows of symbols."""
    for found in _CHARACTERS.finditer(text):
        if found["composed"]:
            new = unicodedata.normalize("NFKC" if len(found[0]) == 1 else "NFC", found[0])
        elif found["rule"]:
            new = f"{found['symbol']} " if found["symbol"] in ".!?" else " "
        else:
            new = "-" if found["hyphen"] else ""
        yield *found.span(), new


def drop_citations(text: str) -> Iterator[Edit]:
    """Drop "[12]", "[b]", "[citation needed]" and a transcriber's "[Illustration]"."""
    for found in _CITATION.finditer(text):
        start, end = found.span()
        parts_words = text[end : end + 1].isalnum() and text[start - 1 : start].strip()
        yield start, end, " " if parts_words else ""


def drop_emphasis(text: str) -> Iterator[Edit]:
    """Drop the marks of `_italics_`, `*stress*` and `**bold**`."""
    for pattern in _EMPHASIS:
        for found in pattern.finditer(text):
            if not _BLANK_LINE.search(found[0]):
                yield *found.span(1), ""
                yield *found.span(2), ""


def part_glued_words(text: str) -> Iterator[Edit]:
    """Put in the space that a dash or a stop lacks, where a tokenizer would miss it."""
    in_address = bytearray(len(text))
    for found in _ADDRESS.finditer(text):
        in_address[found.start() : found.end()] = b"\1" * len(found[0])
    commas = ((found.end(), found.end(), " ") for found in _COMMA.finditer(text))
    edits = (*_part_dashes(text), *_part_stops(text), *commas)
    return (edit for edit in edits if not in_address[edit[0]])


def _part_dashes(text: str) -> Iterator[Edit]:
    for found in _DASH.finditer(text):
        start, end = found.span()
        before, after = text[max(start - 2, 0) : start], text[end : end + 2]
        if before[-1:].isalnum() and after[:1].isalnum():
            if before[-1].isalpha() != after[0].isalpha():
                yield from ((start, start, " "), (end, end, " "))
        elif before[-1:] in (".", "!", "?") and after[:1].isupper():
            yield start, end, " "
        elif not (before[-1:].isupper() and not before[:-1].isalpha() and before[-1] != "I"):
            # That was a name left blank, as in "Mr. B--".
            if not _OPENS.search(before):
                yield start, start, " "
            if not _CLOSES.match(after) and (before[-1:].strip() or not after[0].islower()):
                yield end, end, " "


def _part_stops(text: str) -> Iterator[Edit]:
    quotes = [found.start() for found in re.finditer('"', text)]
    paragraphs = [0, *(found.end() for found in _BLANK_LINE.finditer(text))]
    for found in _STOP.finditer(text):
        if found["next"] not in _NO_WORDS:
            at = found.start("quote")
            opening = paragraphs[bisect_left(paragraphs, at) - 1]
            if (bisect_left(quotes, at) - bisect_left(quotes, opening)) % 2:
                at = found.end()  # a straight quotation mark closes if one is open
            yield at, at, " "

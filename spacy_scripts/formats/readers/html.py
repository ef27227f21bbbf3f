"""HTML: the text that a reader sees, with a blank line between blocks."""

import codecs
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ...decoding import open_bytes, read_blocks
from .records import Record, Records, Request

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

_BLOCKS = frozenset(
    "address article blockquote caption center dd div dl dt figcaption figure h1 h2 h3 h4 h5 h6 "
    "header hr li main ol p pre section table td th tr ul".split()
)
_UNREAD = frozenset(
    "aside button dialog footer head iframe math nav noscript rt script select style svg "
    "template textarea title".split()
)
# Roles and classes of page numbers, footnote marks and menus.
_UNREAD_KINDS = frozenset(
    "banner contentinfo doc-backlink doc-noteref doc-pagebreak fnanchor mw-editsection navbox "
    "navigation noteref pagebreak pagenum".split()
)
_NOTE_LINK = re.compile(r"#(?:foot|end)note-")
_HIDDEN = re.compile(r"display\s*:\s*none")
_SPACE = re.compile(r"[ \t\r\n\f]+")
_HEADING = re.compile(r"h[1-6]")
_DEFAULTS = re.compile(r"utf.*|ascii|iso8859-1|cp1252")


def read_html(blocks: Iterator[str], request: Request) -> Records:
    """Yield the page's record, with its title and its date of publication as columns."""
    page = parse_html("".join(request.within_bytes(blocks)))
    columns = {}
    if page.title and (title := " ".join(page.title.get_text().split())):
        columns["title"] = title
    if published := page.find("meta", property="article:published_time", content=True):
        columns["date"] = str(published["content"])
    yield Record(0, request.whole_text([html_text(page)]), columns)


def read_html_file(request: Request) -> Records:
    """As `read_html`, in the 8-bit encoding that the page declares if it declares one."""
    from bs4.dammit import EncodingDetector

    with open_bytes(request.path) as raw:
        declared = EncodingDetector.find_declared_encoding(raw.read(4096), is_html=True)
    encoding = request.encoding
    with suppress(LookupError):
        # Pages say these whatever they are saved in.
        if not _DEFAULTS.fullmatch(codecs.lookup(declared or "utf-8").name):
            encoding = encoding or declared
    return read_html(read_blocks(request.path, encoding), request)


def parse_html(markup: str | bytes) -> "BeautifulSoup":
    """The tree of an HTML or XHTML page."""
    from bs4 import BeautifulSoup

    with warnings.catch_warnings(action="ignore"):  # such as "this looks like XML"
        return BeautifulSoup(markup, "html.parser")


def html_text(page: "BeautifulSoup") -> str:
    """The paragraphs of the page's main part. Headings and list items are marked as in Markdown."""
    from bs4 import NavigableString, Tag

    # A lone article may be a teaser beside the real text.
    parts = (found[0] for name in ("article", "main") if len(found := page.find_all(name)) == 1)
    main = next((p for p in parts if 3 * _prose(p) >= _prose(page)), page)
    paragraphs: list[list[str]] = [[]]
    mark = ""
    # Each node comes with whether it is preformatted. `None` stands for the end of a block.
    pending: list[tuple[Any, bool]] = [(main, False)]
    while pending:
        node, is_kept = pending.pop()
        if node is None:
            paragraphs.append([])
            mark = ""
        elif type(node) is NavigableString:
            if mark and node.strip():
                paragraphs[-1], mark = [mark], ""
            paragraphs[-1].append(str(node) if is_kept else _SPACE.sub(" ", node))
        elif isinstance(node, Tag) and not _is_unread(node):
            if node.name == "br":
                paragraphs[-1].append("\n")
            elif node.name in _BLOCKS:
                paragraphs.append([])
                pending.append((None, False))
                if _HEADING.fullmatch(node.name):
                    mark = "#" * int(node.name[1]) + " "
                elif node.name == "li":
                    mark = "- "
            pending += [(child, is_kept or node.name == "pre") for child in node.contents[::-1]]
    return "\n\n".join(filter(None, map(_paragraph, paragraphs)))


def _prose(part: "Tag") -> int:
    """The characters that are not a link's."""
    return sum(len(s.strip()) for s in part.strings if getattr(s.parent, "name", "") != "a")


def _is_unread(tag: "Tag") -> bool:
    kinds = (
        str(v) for name in ("class", "role", "epub:type") for v in tag.get_attribute_list(name)
    )
    return (
        tag.name in _UNREAD
        or tag.has_attr("hidden")
        or not _UNREAD_KINDS.isdisjoint(" ".join(kinds).split())
        or bool(_HIDDEN.search(str(tag.get("style", ""))))
        or bool(_NOTE_LINK.match(str(tag.get("href", ""))))
    )


def _paragraph(pieces: list[str]) -> str:
    text = "".join(pieces)
    lines = [text] if text.startswith("#") else text.split("\n")
    return "\n".join(_SPACE.sub(" ", line).strip() for line in lines).strip()

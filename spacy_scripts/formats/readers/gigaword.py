"""English Gigaword's SGML, of which only the documents of type "story" are read."""

import re
from collections.abc import Iterable
from xml.sax.saxutils import unescape

from ...errors import InputError
from .records import Record, Records, Request

_OPENING = re.compile(r'\s*<DOC\s+id="([^"]*)"\s+type="([^"]*)"\s*>', re.IGNORECASE)
_PARAGRAPH_TAG = re.compile(r"</?P>")
_ID = re.compile(r"([A-Z]+(?:_[A-Z]+)?)_?(\d{4})(\d\d)(\d\d)\.\d+")
_ENTITIES = {"&AMP;": "&", "&LT;": "<", "&GT;": ">", "&quot;": '"', "&apos;": "'"}


def is_gigaword(first_line: str) -> bool:
    """Whether a file that starts so is Gigaword's. Its files' names do not tell."""
    return bool(_OPENING.match(first_line))


def read_gigaword(lines: Iterable[str], request: Request) -> Records:
    """Yield each story: its paragraphs, unwrapped, with its headline and date as columns."""
    body: list[str] = []
    opening, start, size = None, 0, 0

    def fault(cause: str) -> InputError:
        return InputError(f"{request.path}, line {start}: {cause}")

    for number, line in enumerate(lines, start=1):
        if found := _OPENING.match(line):
            if opening:
                yield fault("this <DOC> is not closed.")
            opening = found if found[2].lower() == "story" else None
            body, start, size = [], number, 0
        if not opening:
            continue
        body.append(line)
        if (size := size + len(line)) > request.limit:
            opening = None
            yield InputError(request.too_long(f"{request.path}, line {start}"))
        elif "</DOC>" in line:
            yield _story(start, opening[1], "".join(body))
            opening = None
    if opening:
        yield fault("this <DOC> is not closed.")


def _story(number: int, id_: str, sgml: str) -> Record:
    columns = {"id": id_}
    if named := _ID.fullmatch(id_):
        columns |= {"source": named[1], "date": "-".join(named.groups()[1:])}
    for tag in ("HEADLINE", "DATELINE"):
        if content := _plain(_element(sgml, tag)):
            columns[tag.lower()] = content
    paragraphs = map(_plain, _PARAGRAPH_TAG.split(_element(sgml, "TEXT")))
    return Record(number, "\n\n".join(filter(None, paragraphs)), columns)


def _element(sgml: str, tag: str) -> str:
    return sgml.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def _plain(content: str) -> str:
    return unescape(" ".join(content.split()), _ENTITIES)

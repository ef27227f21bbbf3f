"""Books and word processors' files: DOCX, EPUB and RTF."""

import io
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from ...errors import InputError
from .html import html_text, parse_html
from .records import Record, Records, Request, blame_format

_MEDIA = re.compile(r"\.(?:png|jpe?g|gif|tiff?|emf|wmf|mp[34]|otf|ttf|woff2?)$", re.IGNORECASE)
# What an EPUB calls the parts around its text.
_NOT_THE_TEXT = frozenset(
    "colophon copyright-page cover endnotes halftitlepage imprint loi titlepage toc".split()
)


def read_docx(request: Request) -> Records:
    """Yield the document's record: its text with tracked changes accepted, then its notes."""
    import mammoth

    content = io.BytesIO(request.read_bytes())
    with blame_format(request, "a DOCX file"):
        _open_archive(content, request)
        converted = mammoth.convert_to_html(content, convert_image=lambda image: [])
    yield Record(0, request.whole_text([html_text(parse_html(converted.value))]), {})


def read_epub(request: Request) -> Records:
    """Yield the book's record: its parts in reading order, with its title and author."""
    content = io.BytesIO(request.read_bytes())
    with blame_format(request, "an EPUB book"):
        book = _open_archive(content, request)
        container = ElementTree.fromstring(book.read("META-INF/container.xml"))
        package_name = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = ElementTree.fromstring(book.read(package_name))
        parts = _epub_parts(book, package, posixpath.dirname(package_name), request)
        text = request.whole_text(f"{part}\n\n" for part in parts if part).rstrip()
    fields = {"title": ".//{*}title", "author": ".//{*}creator"}
    columns = {name: value for name, path in fields.items() if (value := package.findtext(path))}
    yield Record(0, text, columns)


def read_rtf(blocks: Iterator[str], request: Request) -> Records:
    """Yield the document's record."""
    from striprtf.striprtf import rtf_to_text

    markup = "".join(request.within_bytes(blocks))
    if not markup.lstrip().startswith("{\\rtf"):
        raise InputError(f"{request.path}: damaged, or not an RTF file.")
    with blame_format(request, "an RTF file"):
        text = rtf_to_text(markup, errors="replace")
        # A character past U+FFFF is written as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    paragraphs = filter(None, map(str.strip, text.split("\n")))
    yield Record(0, request.whole_text(["\n\n".join(paragraphs)]), {})


def _open_archive(content: io.BytesIO, request: Request) -> ZipFile:
    archive = ZipFile(content)
    request.check_bytes(m.file_size for m in archive.infolist() if not _MEDIA.search(m.filename))
    return archive


def _epub_parts(
    book: ZipFile, package: ElementTree.Element, folder: str, request: Request
) -> Iterator[str]:
    items = {item.get("id"): item for item in package.findall(".//{*}manifest/{*}item")}
    locked = "META-INF/encryption.xml"
    encrypted = unquote(book.read(locked)) if locked in book.namelist() else ""
    for entry in package.findall(".//{*}spine/{*}itemref"):
        item = items[entry.get("idref")]
        if entry.get("linear") == "no" or "html" not in item.get("media-type", "html"):
            continue
        name = posixpath.normpath(posixpath.join(folder, unquote(item.attrib["href"])))
        if name in encrypted:
            raise InputError(f"{request.path}: the book is locked with DRM, and cannot be read.")
        page = parse_html(book.read(name))
        outer = page.find_all(["body", "section"], limit=2)
        if _NOT_THE_TEXT.isdisjoint(k for t in outer for k in str(t.get("epub:type")).split()):
            yield html_text(page)

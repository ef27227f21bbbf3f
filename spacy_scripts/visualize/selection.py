"""Choose the documents of a page, and name them."""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

from ..errors import InputError
from ..formats.annotated import annotated_files, blame_record, read_annotated
from ..formats.documents import Document
from .content import Record, Sections


@dataclass(frozen=True)
class AnnotatedDocument(Document):
    """A document with the record that `annotate` wrote of it. Its `source` is the record's file."""

    record: Record = field(default_factory=dict, compare=False, repr=False)


def annotated_documents(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    """The documents in the output of `annotate`, in the order of its input."""
    for file in annotated_files(paths):
        for record in read_annotated([file]):
            if record.get("text") is None:
                raise InputError(f"{file}: there is no text to show. Annotate without --no-text.")
            id, text, meta = record["id"], record["text"], record.get("meta") or {}
            with blame_record(file, id):
                date = datetime.date.fromisoformat(record["date"]) if record.get("date") else None
            yield AnnotatedDocument(id, text, str(file), id, meta, date=date, record=record)


def matching(documents: Iterable[Document], conditions: Sequence[str]) -> Iterator[Document]:
    """The documents that meet each "COLUMN=TEXT": the column has the text, in any case."""
    wanted = []
    for condition in conditions:
        column, equals, text = condition.partition("=")
        if not (column.strip() and equals):
            raise InputError(f'--where takes COLUMN=TEXT, as in title=Emma, not "{condition}".')
        wanted.append((column.strip().casefold(), text.casefold()))
    return (
        document
        for document in documents
        if all(text in _column(document, column).casefold() for column, text in wanted)
    )


def common_title(documents: Sequence[Document]) -> str:
    """The title that the documents share, else their file's name, else their number."""
    titles = {_column(document, "title") for document in documents}
    files = {Path(_column(document, "file")).name for document in documents}
    shared = [found.pop() for found in (titles, files) if len(found) == 1]
    return next((name for name in shared if name), f"{len(documents):,} documents")


def named(documents: Sequence[Document], join: bool) -> list[tuple[Document, str, Sections]]:
    """Each text with its name. `join` makes the documents the sections of one text."""
    titles = [_column(document, "title") for document in documents]
    uses = Counter(titles)
    names = [t if t and uses[t] == 1 else d.id for t, d in zip(titles, documents, strict=True)]
    if not join:
        return [(d, name, []) for d, name in zip(documents, names, strict=True)]
    texts = [f"{document.text.strip()}\n\n" for document in documents]
    starts = accumulate(map(len, texts), initial=0)
    whole = replace(documents[0], text="".join(texts), parsed=None)
    return [(whole, common_title(documents), list(zip(starts, names, strict=False)))]


def _column(document: Document, name: str) -> str:
    columns = {key.strip().casefold(): value for key, value in document.meta.items()}
    value = ({"id": document.id, "text": document.text} | columns).get(name)
    return "" if value is None else str(value)

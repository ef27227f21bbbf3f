"""Read the pipe-delimited files of the PDTB 3, and of corpora such as GDTB that follow it."""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from ..decoding import read_lines, read_text
from ..errors import InputError
from .conllu import Treebank, read_conllu
from .relations import (
    Characters,
    LabelledRelation,
    LabelledText,
    check_offsets,
    find_beside,
    join_tokens,
)

_TYPE, _CONNECTIVE, _INSERTED, _ARG1, _ARG2 = 0, 1, 7, 14, 20
_SENSES = (8, 9, 11, 12)


def read_pdtb(path: Path) -> Iterator[LabelledText]:
    """Yield the document of a pipe file in a `gold` folder.

    Its text has the same place under `raw`. GUM's is tokenised, so where GUM's `dep`
    folder is there too, the relations are moved to the text as it was written.
    """
    lines = list(read_lines(path))
    raw = raw_text_path(path)
    if raw is None:
        raise InputError(f"{path}: a pipe file goes under `gold`, and its text under `raw`.")
    text = read_text(find_beside(path, [raw, raw.with_suffix(".txt")], "text"))
    document = LabelledText(path.stem, text)
    for number, line in enumerate(lines, start=1):
        if line.strip():
            where = f"{path}, line {number}"
            document.relations.append(check_offsets(_read_relation(line, where), text, where))
    treebank = raw.parent.parent.parent.parent / "dep" / f"{path.stem}.conllu"
    if treebank.is_file():
        for words in read_conllu(treebank):
            document = _detokenise(document, words)
    yield document


def raw_text_path(path: Path) -> Path | None:
    """Where a pipe file's text belongs, if it is in a `gold` folder with a `raw` beside it."""
    path = path.absolute()
    for folder in path.parents:
        if folder.name == "gold" and folder.with_name("raw").is_dir():
            return folder.with_name("raw") / path.relative_to(folder)
    return None


def _read_relation(line: str, where: str) -> LabelledRelation:
    fields = [field.strip() for field in line.split("|")]
    try:
        arg1, arg2 = _read_spans(fields[_ARG1]), _read_spans(fields[_ARG2])
    except (IndexError, ValueError):
        raise InputError(
            f"{where}: expected the |-separated fields of the PDTB 3, with spans such as 9..35."
        ) from None
    try:
        connective = _read_spans(fields[_CONNECTIVE])
    except ValueError:
        connective = []
    senses = tuple(fields[i] for i in _SENSES if fields[i])
    inserted = fields[_INSERTED].strip("_") if fields[_TYPE] == "Implicit" else ""
    return LabelledRelation(fields[_TYPE], senses, arg1, arg2, connective, inserted)


def _read_spans(field: str) -> Characters:
    pairs = (span.split("..") for span in field.split(";") if span)
    return sorted((int(start), int(end)) for start, end in pairs)


def _detokenise(document: LabelledText, treebank: Treebank) -> LabelledText:
    """The document over the treebank's text, if that has the same words."""
    starts, end = [], 0
    for word in treebank.words:
        start = document.text.find(word.form, end)
        if start < 0:
            return document
        starts.append(start)
        end = start + len(word.form)
    text, offsets = treebank.text()
    words = [(at, at + len(word.form)) for at, word in zip(offsets, treebank.words, strict=True)]

    def move(spans: Characters) -> Characters:
        runs = (range(bisect_left(starts, a), bisect_left(starts, b)) for a, b in spans)
        return join_tokens({i for run in runs for i in run}, words)

    relations = [
        old._replace(arg1=move(old.arg1), arg2=move(old.arg2), connective=move(old.connective))
        for old in document.relations
    ]
    return LabelledText(document.id, text, relations)

"""Read the `.rels` files of the DISRPT shared tasks."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from ..decoding import read_lines
from ..errors import InputError
from .conllu import Treebank, read_conllu
from .relations import Characters, LabelledRelation, LabelledText, join_tokens

_COLUMNS = ("doc", "unit1_toks", "unit2_toks", "s1_toks", "s2_toks", "unit1_sent", "unit2_sent")
_TYPES = {name.lower(): name for name in ("Explicit", "Implicit", "AltLex", "AltLexC", "Hypophora")}
_GAP = "<*>"

_Row = Mapping[str, str]


def read_disrpt(path: Path) -> Iterator[LabelledText]:
    """Yield a file's documents. `arg1` and `arg2` are its units, which are in text order.

    The text and the connectives come from the CoNLL-U file of the same name, beside it or
    in GUM's `dep` folder. Without one, the text is the sentences that the rows quote.
    """
    folder, name = path.absolute().parent, path.with_suffix(".conllu").name
    places = (folder / name, folder.parent.parent / "dep" / name)
    source = next((place for place in places if place.is_file()), None)
    treebanks = {tree.id: tree for tree in read_conllu(source)} if source else {}
    for id_, rows in _read_rows(path).items():
        if source is None:
            document, offsets = _from_rows(id_, rows)
        elif id_ in treebanks:
            document, offsets = _from_treebank(treebanks[id_])
        else:
            raise InputError(f"{path}: the document {id_} is not in {source}.")
        for where, row in rows.items():
            first, second = (_read_tokens(row[unit], where) for unit in _COLUMNS[1:3])
            if max(*first, *second) >= len(offsets):
                raise InputError(f"{where}: the document has only {len(offsets)} tokens.")
            type_ = row["rel_type"]
            units = join_tokens(first, offsets), join_tokens(second, offsets)
            document.relations.append(
                LabelledRelation(_TYPES.get(type_, type_), (row["orig_label"],), *units, ())
            )
        yield document


def _read_rows(path: Path) -> dict[str, dict[str, _Row]]:
    """Each document's rows, by where they stand in the file."""
    lines = read_lines(path)
    header = next(lines, "").rstrip("\n").split("\t")
    if missing := [name for name in (*_COLUMNS, "rel_type", "orig_label") if name not in header]:
        raise InputError(
            f"{path}: expected the header of a DISRPT file of 2025 or later, but it lacks "
            f"{', '.join(missing)}."
        )
    documents: dict[str, dict[str, _Row]] = {}
    for number, line in enumerate(lines, start=2):
        if line.strip():
            where, fields = f"{path}, line {number}", line.rstrip("\n").split("\t")
            if len(fields) != len(header):
                raise InputError(f"{where}: expected {len(header)} tab-separated columns.")
            row = dict(zip(header, fields, strict=True))
            documents.setdefault(row["doc"], {})[where] = row
    return documents


def _read_tokens(field: str, where: str) -> list[int]:
    """The 0-based indices of ranges such as `3-5,9`."""
    tokens: list[int] = []
    for item in field.split(","):
        first, last = item.partition("-")[0], item.rpartition("-")[2]
        if not (first.isdecimal() and last.isdecimal() and 0 < int(first) <= int(last)):
            raise InputError(f"{where}: expected token ranges such as 3-5,9, not {field!r}.")
        tokens += range(int(first) - 1, int(last))
    return tokens


def _from_treebank(treebank: Treebank) -> tuple[LabelledText, Characters]:
    text, starts = treebank.text()
    offsets = [(at, at + len(word.form)) for at, word in zip(starts, treebank.words, strict=True)]
    spans: list[tuple[int, int]] = []
    for word, (start, end) in zip(treebank.words, offsets, strict=True):
        if "Conn=I-conn" in word.misc and spans:
            spans[-1] = spans[-1][0], end
        elif "Conn=B-conn" in word.misc:
            spans.append((start, end))
    return LabelledText(treebank.id, text, connectives=[[span] for span in spans]), offsets


def _from_rows(id_: str, rows: Mapping[str, _Row]) -> tuple[LabelledText, Characters]:
    words: dict[int, str] = {}
    for where, row in rows.items():
        for ranges, sentence in (("s1_toks", "unit1_sent"), ("s2_toks", "unit2_sent")):
            tokens = _read_tokens(row[ranges], where)
            forms = [form for form in row[sentence].split() if form != _GAP]
            if len(forms) != len(tokens):
                raise InputError(f"{where}: {sentence} does not have the tokens of {ranges}.")
            words.update(zip(tokens, forms, strict=True))
    offsets, length = [], 0
    for i in range(max(words) + 1):
        offsets.append((length, length + len(words.get(i, ""))))
        length = offsets[-1][1] + (i in words)
    return LabelledText(id_, " ".join(words[i] for i in sorted(words))), offsets

"""Read the JSON of the CoNLL-2015 and 2016 tasks on shallow discourse parsing."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError
from .relations import Characters, LabelledRelation, LabelledText, check_offsets, find_beside
from .text import read_jsonl, read_text


def read_conll2016(path: Path) -> Iterator[LabelledText]:
    """Yield the documents of a gold `relations.json`. Their texts are `raw/<DocID>`."""
    documents: dict[str, LabelledText] = {}
    for number, row in read_jsonl(path):
        where = f"{path}, line {number}"
        id_, relation = _read_relation(row, where)
        if id_ not in documents:
            raw = find_beside(path, [path.parent / "raw" / Path(id_).name], "text")
            documents[id_] = LabelledText(id_, read_text(raw))
        documents[id_].relations.append(check_offsets(relation, documents[id_].text, where))
    yield from documents.values()


def _read_relation(row: Mapping[str, Any], where: str) -> tuple[str, LabelledRelation]:
    match row:
        case {"DocID": str(id_), "Type": str(type_), "Sense": [*senses]}:
            parts = (_read_spans(row, part, where) for part in ("Arg1", "Arg2", "Connective"))
            return id_, LabelledRelation(type_, tuple(map(str, senses)), *parts)
    raise InputError(f"{where}: expected a CoNLL-2016 relation: DocID, Type and a list of Sense.")


def _read_spans(row: Mapping[str, Any], part: str, where: str) -> Characters:
    try:
        return sorted((int(start), int(end)) for start, end in row[part]["CharacterSpanList"])
    except (KeyError, TypeError, ValueError):
        raise InputError(
            f"{where}: expected {part} with a CharacterSpanList of [start, end] pairs."
        ) from None

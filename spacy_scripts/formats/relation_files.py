"""Find files of labelled discourse relations, and read each in its format."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ..errors import InputError
from .conll2016 import read_conll2016
from .disrpt import read_disrpt
from .files import files_in
from .pdtb import raw_text_path, read_pdtb
from .relations import LabelledText
from .sentence_pairs import read_sentence_pairs

_READERS = {
    ".rels": read_disrpt,
    ".json": read_conll2016,
    ".jsonl": read_conll2016,
    ".tsv": read_sentence_pairs,
}


def read_relations(
    paths: Iterable[Path], types: Collection[str] = ("Explicit",)
) -> list[LabelledText]:
    """The documents of DISRPT `.rels`, CoNLL-2016 `.json`, `.tsv` pairs and PDTB 3 pipe files.

    A folder stands for its `.rels` files or its `relations.json`, or else for all the
    pipe files below it. Each path must have a relation of one of the `types`.
    """
    documents = []
    for path in paths:
        found = [
            document
            for file in _files(path)
            for document in _READERS.get(file.suffix.lower(), read_pdtb)(file)
        ]
        if not any(r.type in types for document in found for r in document.relations):
            raise InputError(
                f"{path}: found no {' or '.join(types).lower()} relations. Give PDTB 3 pipe files "
                "(under `gold`, with their texts under `raw`), DISRPT .rels files or a "
                "CoNLL-2016 relations.json."
            )
        documents += found
    return documents


def _files(path: Path) -> list[Path]:
    named = {*files_in(path, "*.rels"), *files_in(path, "relations.json")}
    return sorted(named) or list(filter(raw_text_path, files_in(path, "**/[!.]*")))

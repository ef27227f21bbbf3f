"""What `annotate` writes: a JSON object for each document, in a file or a folder of shards."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..decoding import content_suffix, read_text
from ..errors import InputError
from .files import JSONL_SUFFIXES, MANIFEST, expand_globs, is_shard, walk
from .text import read_jsonl

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# The newest record and manifest that are read. Reading needs no spaCy, which is slow to import.
_VERSION = 1
_REQUIRED = {"id": str, "events": list, "entities": list, "chains": list, "relations": list}
_OPTIONAL = {
    "discourse_relations": list,
    "causes": list,
    "text": str,
    "sentences": list,
    "chapters": list,
    "date": str,
    "meta": dict,
}
_RESUME = "Run the same `spacy-scripts annotate` command again to finish it."


def to_record(
    doc: "Doc", id: str, meta: Mapping[str, Any], vectors: bool = False
) -> dict[str, Any]:
    """A document's annotations with its text and columns. Offsets index the text as given."""
    from ..annotations.export import to_dict
    from ..annotations.source import point_to_source, source_offsets, source_text
    from ..linguistics.chapters import find_chapters

    sentences = []
    for sentence in doc.sents if len(doc) else ():
        if words := [token for token in sentence if not _is_layout(token)]:
            sentences.append(list(source_offsets(doc[words[0].i : words[-1].i + 1])))
    annotations, text = to_dict(doc, vectors=vectors), source_text(doc)
    point_to_source(doc, annotations)
    return {
        "id": id,
        **annotations,
        "text": text,
        "sentences": sentences,
        "chapters": [chapter._asdict() for chapter in find_chapters(text)],
        "date": annotations.get("date"),
        "meta": dict(meta),
    }


def annotated_files(paths: Iterable[Path]) -> list[Path]:
    """The named files, and the JSON lines under the named folders, each once.

    A folder that `annotate --output` wrote gives the shards in its manifest, in input order.
    """
    files: dict[Path, Path] = {}
    for path in expand_globs(paths):
        for file in _folder_files(path) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def read_annotated(paths: Iterable[Path]) -> Iterator[dict[str, Any]]:
    """Yield each record. `text`, `sentences`, `chapters`, `date` and `meta` may be absent."""
    for file in annotated_files(paths):
        for number, record in read_jsonl(file):
            _check(record, f"{file}, line {number}")
            yield record


@contextmanager
def blame_record(file: Path | str, id: str) -> Iterator[None]:
    """Turn the errors of reading a record's inner parts into one that names it and its file."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{file}: the annotations of {id} are damaged ({error!r}). "
            "Run `spacy-scripts annotate` again."
        ) from error


def _is_layout(token: "Token") -> bool:
    """White space, a bullet, a table's border or the like."""
    return token.is_space or (token.tag_, token.dep_) == ("NFP", "punct")


def _folder_files(folder: Path) -> list[Path]:
    files: list[Path] = []
    outputs: set[Path] = set()
    for file in walk(folder):
        if file.name == MANIFEST or (is_shard(file) and file.suffix == ".jsonl"):
            if file.parent not in outputs:
                outputs.add(file.parent)
                files += _shards(file.parent)
        elif content_suffix(file) in JSONL_SUFFIXES and not is_shard(file):
            files.append(file)
    if not files:
        raise InputError(
            f"{folder}: this folder has no annotated documents. Run `spacy-scripts annotate` first."
        )
    return files


def _shards(folder: Path) -> list[Path]:
    """The shards that a manifest of `annotate` lists: none for another program's manifest."""
    path = folder / MANIFEST
    if not path.exists():
        raise InputError(f"{folder}: the run that wrote this folder was stopped. {_RESUME}")
    damaged = InputError(f"{path}: the file is damaged. {_RESUME}")
    try:
        manifest = json.loads(read_text(path))
    except json.JSONDecodeError:
        raise damaged from None
    match manifest:
        case {"stage": "annotate", "version": int(version)} if version > _VERSION:
            raise InputError(f"{path}: unknown format {version}. Upgrade spacy-scripts.")
        case {"stage": "annotate", "version": int(), "shards": list(names)}:
            shards = [folder / str(name) for name in names]
        case {"stage": "annotate"}:
            raise damaged
        case _:
            return []
    for shard in shards:
        if not shard.is_file():
            raise InputError(f"{shard}: the shard is missing. {_RESUME}")
    return shards


def _check(record: dict[str, Any], place: str) -> None:
    version = record.get("schema_version")
    if not isinstance(version, int):
        raise InputError(
            f"{place}: this is not an annotated document. Run `spacy-scripts annotate` on the "
            "file, and give its output."
        )
    if version > _VERSION:
        raise InputError(f"{place}: unknown format {version}. Upgrade spacy-scripts.")
    for key, kind in (_REQUIRED | _OPTIONAL).items():
        value = record.get(key)
        if not isinstance(value, kind) and (value is not None or key in _REQUIRED):
            raise InputError(f'{place}: the record is damaged ("{key}" is not a {kind.__name__}).')

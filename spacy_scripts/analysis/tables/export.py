"""Write the tables in the formats of other programs."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from tqdm import tqdm

from ...errors import InputError, ScriptsError
from ...fingerprint import digest
from ...formats.graphs import write_graphml, write_triples
from ...formats.spreadsheet import write_csv
from ...formats.tables.schema import TABLES, VERSION
from ...formats.tables.store import TableFolder, parquet_writer
from ...outputs import claim_folder
from .network import export_network

_NETWORK = "characters.graphml"

FORMATS = {
    "csv": [f"{name}.csv" for name in TABLES],
    "parquet": [f"{name}.parquet" for name in TABLES],
    "graphml": ["events.graphml"],
    "network": [_NETWORK],
    "triples": ["triples.tsv"],
    "npy": ["vectors.npy"],
}

_MANIFEST = "tables.json"
_KINDS = "order coreference explicit implicit".split()


def file_names(formats: Sequence[str]) -> list[str]:
    """The files that these formats are written to."""
    if unknown := [name for name in formats if name not in (*FORMATS, "all")]:
        raise ScriptsError(f"Unknown format {unknown[0]!r}. Use {', '.join(FORMATS)} or all.")
    return [file for name in FORMATS if {name, "all"} & {*formats} for file in FORMATS[name]]


def export_tables(
    tables: TableFolder,
    folder: Path,
    formats: Sequence[str],
    relations: Sequence[str],
    weights: str | Path | None,
) -> list[Path]:
    """Write the files of each format. Earlier ones are replaced only once all are ready."""
    names = file_names(formats)
    data = digest(*map(tables.file, TABLES))
    try:
        with (
            claim_folder(folder, (_MANIFEST, *names), _was_exported),
            TemporaryDirectory(dir=folder, prefix=".partial-") as partial,
        ):
            kept = _kept_files(folder, names, data)
            for name in tqdm(
                names, desc="writing", unit="file", disable=None, leave=False, delay=1
            ):
                _write(tables, Path(partial, name), relations, weights)
            files = kept | {name: digest(Path(partial, name)) for name in names}
            manifest = {"version": VERSION, "data": data, "files": files}
            Path(partial, _MANIFEST).write_text(json.dumps(manifest) + "\n")
            for name in (*names, _MANIFEST):
                Path(partial, name).replace(folder / name)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror or error}).") from error
    return [folder / name for name in names]


def relation_batches(
    tables: TableFolder, relations: Sequence[str], carried: bool = False
) -> Iterator[pa.Table]:
    """The rows of the relations that have one of these names or kinds, or all rows."""
    wanted = pa.array([r if r in _KINDS else _relation(r) for r in relations], pa.string())
    for batch in tables.batches("relations", carried):
        is_wanted = pc.or_(*(pc.is_in(batch[column], wanted) for column in ("relation", "kind")))
        yield batch.filter(is_wanted) if relations else batch


def vector_batches(
    tables: TableFolder, weights: str | Path | None
) -> Iterator[NDArray[np.float32]]:
    """The events' vectors in order: their own if all have one, else those of a model.

    There is always a first batch, which tells the width.
    """
    if weights is None and (width := _stored_width(tables)):
        for batch in tables.read("vectors", ["vector"]):
            yield pc.list_flatten(batch["vector"]).to_numpy().reshape(-1, width)
        return
    from ...reasoning.script_model import load

    model = load(weights)
    yield model.embed([])
    with tqdm(
        total=tables.size("events"), desc="embedding", disable=None, leave=False, delay=1
    ) as progress:
        for batch in tables.read("events", ["predicate", "subject_text", "object_text"]):
            yield model.embed(zip(*batch.to_pydict().values(), strict=True))
            progress.update(len(batch))


def _write(
    tables: TableFolder, path: Path, relations: Sequence[str], weights: str | Path | None
) -> None:
    def batches(name: str) -> Iterator[pa.Table]:
        if name == "relations":
            return relation_batches(tables, relations, carried=True)
        return tables.batches(name, carried=True)

    match path.suffix:
        case ".csv":
            with path.open("wb") as file:
                write_csv(file, tables.schema(path.stem, carried=True), batches(path.stem))
        case ".parquet":
            with parquet_writer(path, tables.schema(path.stem, carried=True)) as writer:
                for batch in batches(path.stem):
                    writer.write_table(batch)
        case ".graphml" if path.name == _NETWORK:
            with path.open("w", encoding="utf-8", newline="") as text:
                export_network(text, tables)
        case ".graphml":
            with path.open("w", encoding="utf-8", newline="") as text:
                schema, edges = tables.schema("events", True), relation_batches(tables, relations)
                write_graphml(text, schema, batches("events"), edges)
        case ".tsv":
            with path.open("w", encoding="utf-8", newline="") as text:
                write_triples(text, relation_batches(tables, relations))
        case ".npy":
            with path.open("wb") as file:
                for i, vectors in enumerate(vector_batches(tables, weights)):
                    if i == 0:
                        shape = tables.size("events"), vectors.shape[1]
                        header = {"descr": "<f4", "fortran_order": False, "shape": shape}
                        np.lib.format.write_array_header_1_0(file, header)
                    file.write(vectors.astype("<f4").tobytes())


def _relation(name: str) -> str:
    from ...annotations.labels import Relation

    return Relation(name).value


def _stored_width(tables: TableFolder) -> int | None:
    if not tables.file("vectors").exists():
        return None
    lengths = (pc.list_value_length(b["vector"]) for b in tables.read("vectors", ["vector"]))
    widths = {width for batch in lengths for width in pc.unique(batch).to_pylist()}
    return widths.pop() if len(widths) == 1 else None


def _read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest of an earlier export: nothing if there is none, or it is another program's."""
    with suppress(OSError, ValueError):
        match manifest := json.loads((folder / _MANIFEST).read_bytes()):
            case {"version": int(), "data": str()}:
                return dict(manifest)
    return {}


def _was_exported(path: Path) -> bool:
    """Whether the file is as an earlier export left it."""
    manifest = _read_manifest(path.parent)
    if not manifest or path.name == _MANIFEST:
        return bool(manifest)
    if isinstance(files := manifest.get("files"), dict):
        return files.get(path.name) == digest(path)
    # A manifest may list no files. Each format was written whole, and before the manifest.
    is_whole = path.suffix not in (".csv", ".parquet") or all(
        path.with_stem(name).exists() for name in ("events", "entities", "relations")
    )
    return is_whole and path.stat().st_mtime <= (path.parent / _MANIFEST).stat().st_mtime + 2


def _kept_files(folder: Path, names: Sequence[str], data: str) -> dict[str, str]:
    """The digests of the exported files that stay. Their ids must mean the same events."""
    kept = {}
    for format_, files in FORMATS.items():
        for path in (folder / file for file in files if file not in names):
            if path.exists() and _was_exported(path):
                if _read_manifest(folder)["data"] != data:
                    raise InputError(
                        f"{path}: this was exported from other data, and would not match the new "
                        f"files. Add the format {format_}, remove the file, or give another folder."
                    )
                kept[path.name] = digest(path)
    return kept

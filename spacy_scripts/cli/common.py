"""Options and printing that several commands share."""

import json
import traceback
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

import typer

from ..atomic import write_atomic
from ..errors import InputError
from ..visualize.table import markdown

DEFAULT_HOST = "en_core_web_sm"


class Presets(StrEnum):
    default = "default"
    fast = "fast"


def check_file(path: Path | None) -> Path | None:
    """Refuse an output file that could not be written, before any work is done."""
    if path is not None:
        if path.is_dir():
            raise InputError(f"{path}: cannot be written (it is a folder). Give a file's name.")
        check_folder(path.parent)
    return path


def check_folder(path: Path | None) -> Path | None:
    """Refuse an output folder that could not be made, before any work is done."""
    for part in () if path is None else (path, *path.parents):
        if part.is_file():
            raise InputError(f"{part}: cannot be written to as a folder (it is a file).")
    return path


Host = Annotated[str, typer.Option("--model", help="The spaCy pipeline: a name or a folder.")]
Implicit = Annotated[
    str | None,
    typer.Option(metavar="WEIGHTS", help='Another implicit classifier: "accurate", or a folder.'),
]
Processes = Annotated[int, typer.Option(help="Processes to use; -1 is all cores.")]
Report = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", callback=check_file, help="Also write the figures here, as JSON."
    ),
]
Gpu = Annotated[int, typer.Option(help="The GPU to use; -1 is the CPU.")]
Code = Annotated[Path | None, typer.Option(help="A Python file that registers your own parts.")]
Seed = Annotated[int, typer.Option(help="The random seed.")]
Split = Annotated[str, typer.Option(help="The part of the labelled set: test, dev, train or all.")]
OutputFolder = Annotated[
    Path, typer.Option("--output", "-o", callback=check_folder, help="The folder to write.")
]
Preset = Annotated[
    Presets, typer.Option(help="The models: default reads best, and fast needs no encoder.")
]

Row = Mapping[str, Any]


def import_code(path: Path | None) -> ModuleType | None:
    """Run the file that --code names."""
    if path is None:
        return None
    from spacy.util import import_file

    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.suffix != ".py":
        raise InputError(f"{path}: --code takes a .py file.")
    try:
        return import_file("python_code", path)
    except SyntaxError as error:
        place = f"{error.filename or path}, line {error.lineno or 1}"
        raise InputError(f"{place}: {error.msg}.") from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f.lineno for f in frames if Path(f.filename).resolve() == path.resolve()]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error


def torch_device(gpu_id: int) -> str:
    """Switch to the GPU that --gpu-id names, and give PyTorch's name for it."""
    from ..pipeline.host import use_gpu

    use_gpu(gpu_id)
    return "cpu" if gpu_id < 0 else f"cuda:{gpu_id}"


def report(tables: Mapping[str, Sequence[Row]], output: Path | None) -> None:
    """Print each table as Markdown under its title, and save them all if asked."""
    if output is not None:
        write_atomic(output, json.dumps(tables, indent=1))
    for title, rows in tables.items():
        columns = list(dict.fromkeys(column for row in rows for column in row))
        lines = markdown(columns, ([row.get(column) for column in columns] for row in rows))
        print(f"\n## {title}\n", *lines, sep="\n")

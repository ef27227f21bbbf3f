"""`spacy-scripts annotate`"""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError
from ..formats.locations import locate
from .common import (
    DEFAULT_HOST,
    Code,
    Gpu,
    Host,
    Implicit,
    Preset,
    Presets,
    check_folder,
    import_code,
)
from .inputs import BadRecords, DateOrder, Encoding, Inputs, NoClean, TextColumn
from .stages import RayAddress
from .table_options import AliasFile

# Up to this size the input is read twice, so that the progress bar knows its end.
_COUNTED_BYTES = 100_000_000


def annotate(
    files: Inputs,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            parser=locate,
            callback=check_folder,
            help="Write shards to this folder or URL. The same command resumes a stopped run.",
        ),
    ] = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    date_order: DateOrder = None,
    no_clean: NoClean = False,
    model: Host = DEFAULT_HOST,
    preset: Preset = Presets.default,
    implicit: Implicit = None,
    aliases: AliasFile = None,
    vectors: Annotated[bool, typer.Option("--vectors", help="Add each event's vector.")] = False,
    no_text: Annotated[bool, typer.Option("--no-text", help="Leave the full text out.")] = False,
    readable: Annotated[bool, typer.Option("--readable", help="Print text, not JSON.")] = False,
    n_process: Annotated[
        int | None, typer.Option(help="Processes to use; -1 is all cores. 1 by default, -1 on Ray.")
    ] = None,
    ray_address: RayAddress = None,
    gpu_id: Gpu = -1,
    shard_words: Annotated[int, typer.Option(min=1, help="Mean words in a shard.")] = 10_000,
    max_characters: Annotated[
        int, typer.Option(min=1, max=10**9, help="Refuse a record that is longer than this.")
    ] = 5_000_000,
    code: Code = None,
) -> None:
    """Give each document's events, chains and relations as a line of JSON.

    A bad record is reported while the rest go on, and the exit status is then 1.
    """
    from tqdm import tqdm

    from ..corpus.annotate import Annotator, annotate_corpus, annotate_stream, count_words
    from ..corpus.cluster import as_workers_see
    from ..corpus.shards import claim_output
    from ..decoding import is_stream
    from ..formats.documents import find_files, read_inputs
    from ..visualize.listing import list_annotations

    if output and readable:
        raise InputError("--readable prints to standard output, so it cannot go with --output.")
    paths = find_files(files, text_column, encoding)
    how: dict[str, Any] = {
        "text_column": text_column,
        "encoding": encoding,
        "max_characters": max_characters,
    }
    import_code(code)
    render = list_annotations if readable else None
    model, gpu_id = as_workers_see(model, gpu_id, ray_address)
    annotator = Annotator(
        model,
        vectors=vectors,
        with_text=not no_text,
        gpu_id=gpu_id,
        code=code and code.absolute(),
        render=render,
        implicit=implicit,
        preset=preset.value,
        clean=not no_clean,
        aliases=aliases and aliases.absolute(),
    )
    if n_process is None:
        n_process = -1 if ray_address else 1

    words, shown = None, bool(output) or _has_room_for_bar()
    is_repeatable = shown and not any(map(is_stream, paths))
    if is_repeatable and sum(path.stat().st_size for path in paths) <= _COUNTED_BYTES:
        words = count_words(read_inputs(paths, on_error=lambda error: None, **how))
    bad = BadRecords()
    documents = read_inputs(paths, date_order=date_order, on_error=bad, **how)
    with tqdm(desc="annotate", total=words, unit="word", unit_scale=True, disable=not shown) as bar:
        if output is None:
            out = sys.stdout  # which is redirected while Ray runs
            for lines in annotate_stream(documents, annotator, bar.update, n_process, ray_address):
                print(lines, end="", file=out, flush=True)
        else:
            with claim_output(output, "annotate"):
                done = annotate_corpus(
                    documents, output, annotator, bar.update, n_process, shard_words, ray_address
                )
    if output is not None and done.documents:
        print(f"Documents in {output}: {done.documents:,}. From an earlier run: {done.resumed:,}.")
        if done.superseded:
            print(f"Shards of other inputs or settings, set aside: {done.superseded:,}.")
    bad.finish()
    if output is not None and not done.documents:
        raise InputError(f"{', '.join(map(str, files))}: there are no documents.")


def _has_room_for_bar() -> bool:
    """Whether the records go to a file, and so neither to a terminal nor to `head`."""
    with suppress(OSError, ValueError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False

"""`spacy-scripts view`"""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ..atomic import write_atomic
from ..errors import InputError
from .common import DEFAULT_HOST, Code, Host, Implicit, Preset, Presets, check_file, import_code
from .inputs import BadRecords, DateOrder, Encoding, Inputs, NoClean, TextColumn
from .table_options import AliasFile


def view(
    files: Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", callback=check_file, help="The HTML file to write.")
    ],
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=TEXT",
            help="Only documents whose column contains this text. May be repeated.",
        ),
    ] = None,
    join: Annotated[
        bool, typer.Option("--join", help="Read the documents as the chapters of one text.")
    ] = False,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most documents on the page.")] = 200,
    max_expected: Annotated[
        int | None,
        typer.Option(min=0, help="The most events that get predictions; by default the key ones."),
    ] = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    date_order: DateOrder = None,
    no_clean: NoClean = False,
    model: Host = DEFAULT_HOST,
    preset: Preset = Presets.default,
    aliases: AliasFile = None,
    implicit: Implicit = None,
    code: Code = None,
) -> None:
    """Write a page that shows who did what in a text, why, and what might come next."""
    from tqdm import tqdm

    from ..formats.documents import find_files, read_inputs
    from ..pipeline.assemble import load_pipeline
    from ..pipeline.long_texts import annotate_text
    from ..pipeline.scripts import script_model
    from ..visualize.page import PageBuilder
    from ..visualize.selection import common_title, matching, named

    paths = find_files(files, text_column, encoding)
    if output.exists() and any(path.exists() and output.samefile(path) for path in paths):
        raise InputError(f"{output}: this is an input. Give --output another name.")
    bad = BadRecords()
    read = read_inputs(
        paths, text_column=text_column, encoding=encoding, date_order=date_order, on_error=bad
    )
    found = matching(read, where or [])
    documents = list(islice((d for d in found if d.text.strip()), limit + 1))
    if not documents:
        bad.finish()
        cause = (
            f"no document matches --where {' and '.join(where)}" if where else "there is no text"
        )
        raise InputError(f"{', '.join(map(str, files))}: {cause}.")
    note = ""
    if len(documents) > limit:
        documents.pop()
        note = f"Only the first {limit:,} documents are shown. Raise --limit, or use --where."
        print(note, file=sys.stderr)

    import_code(code)
    nlp = load_pipeline(model, implicit=implicit, preset=preset.value, aliases=aliases)
    builder = PageBuilder(script_model(nlp), max_expected, progress=True)
    texts = named(documents, join)
    for document, name, sections in tqdm(
        texts, "Annotating", unit="text", leave=False, disable=None
    ):
        doc = annotate_text(
            nlp, document.text, document.parsed, clean=not no_clean, date=document.date
        )
        builder.add(doc, name, sections)
    write_atomic(output, builder.build(title or common_title(documents), note))
    print(f"Wrote {output}", file=sys.stderr)
    bad.finish()

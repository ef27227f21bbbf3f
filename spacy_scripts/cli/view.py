"""`spacy-scripts view`"""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated, cast

import typer

from ..atomic import write_atomic
from ..errors import InputError
from .common import DEFAULT_HOST, Code, Host, Implicit, Preset, Presets, check_file, import_code
from .inputs import BadRecords, DateOrder, Encoding, Inputs, NoClean, TextColumn
from .table_options import AliasFile

_READING_OPTIONS = ("join", "no_clean", "model", "preset", "aliases", "implicit")


def view(
    context: typer.Context,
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
    """Write a page that shows who did what in a text, why, and what might come next.

    The output of `annotate` is shown as it is, unless an option changes how the text is read.
    """
    from tqdm import tqdm

    from ..formats.annotated import blame_record
    from ..formats.documents import find_files, is_annotated, read_inputs
    from ..pipeline.assemble import load_pipeline
    from ..pipeline.long_texts import annotate_text
    from ..pipeline.scripts import script_model
    from ..visualize.page import PageBuilder
    from ..visualize.selection import (
        AnnotatedDocument,
        annotated_documents,
        common_title,
        matching,
        named,
    )

    paths = find_files(files, text_column, encoding)
    if output.exists() and any(path.exists() and output.samefile(path) for path in paths):
        raise InputError(f"{output}: this is an input. Give --output another name.")
    bad = BadRecords()
    is_stored = all(map(is_annotated, paths))
    read = (
        annotated_documents(files)
        if is_stored
        else read_inputs(
            paths, text_column=text_column, encoding=encoding, date_order=date_order, on_error=bad
        )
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
    texts = named(documents, join)
    if is_stored and not any(_is_given(context, option) for option in _READING_OPTIONS):
        builder = PageBuilder(None, max_expected, progress=True)
        for document, name, _ in texts:
            record = cast(AnnotatedDocument, document).record
            missing = ["incident_linker"] * (record.get("incidents") is None)
            with blame_record(document.source, document.id):
                builder.add_record(record, name, missing=missing)
    else:
        nlp = load_pipeline(model, implicit=implicit, preset=preset.value, aliases=aliases)
        builder = PageBuilder(script_model(nlp), max_expected, progress=True)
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


def _is_given(context: typer.Context, option: str) -> bool:
    source = context.get_parameter_source(option)
    return source is not None and source.name != "DEFAULT"

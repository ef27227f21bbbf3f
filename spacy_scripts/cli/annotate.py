"""`spacy-scripts annotate`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from .common import DEFAULT_HOST, Code, Host, import_code


def annotate(
    files: Annotated[list[Path], typer.Argument(help=".txt and .jsonl files, or folders.")],
    model: Host = DEFAULT_HOST,
    vectors: Annotated[bool, typer.Option("--vectors", help="Add each event's vector.")] = False,
    readable: Annotated[bool, typer.Option("--readable", help="Print text, not JSON.")] = False,
    code: Code = None,
) -> None:
    """Print each document's events, chains and relations as a line of JSON."""
    from ..formats.annotated import to_record
    from ..formats.documents import find_files, read_documents
    from ..pipeline.assemble import load_pipeline
    from ..pipeline.long_texts import annotate_text
    from ..visualize.listing import list_annotations

    paths = find_files(files)
    import_code(code)
    nlp = load_pipeline(model)
    for document in (document for path in paths for document in read_documents(path)):
        doc = annotate_text(nlp, document.text)
        if readable:
            print(f"# {document.id}\n\n{list_annotations(doc)}\n", flush=True)
        else:
            print(json.dumps(to_record(doc, document.id, document.meta, vectors)), flush=True)

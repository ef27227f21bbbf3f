"""`spacy-scripts conll2016`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..atomic import write_atomic
from .common import DEFAULT_HOST, Code, Host, Implicit, check_file, import_code


def conll2016(
    folder: Annotated[
        Path, typer.Argument(help="A folder of texts, or the task's, with raw/ and parses.json.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", callback=check_file, help="The JSON file to write.")
    ],
    implicit: Implicit = None,
    task_senses: Annotated[
        bool, typer.Option("--task-senses", help="Map PDTB 3 senses to the task's 15.")
    ] = False,
    model: Host = DEFAULT_HOST,
    code: Code = None,
) -> None:
    """Write the discourse relations of texts in the format of the CoNLL-2016 shared task."""
    from tqdm import tqdm

    from ..formats.conll2016 import read_task_texts, relation_rows
    from ..pipeline.assemble import load_pipeline
    from ..pipeline.long_texts import annotate_text

    texts = read_task_texts(folder)
    import_code(code)
    nlp = load_pipeline(model, implicit=implicit)
    rows = [
        row
        for text in tqdm(texts, "annotate", unit="doc", disable=None)
        for row in relation_rows(annotate_text(nlp, text.text, clean=False), text, task_senses)
    ]
    write_atomic(output, "".join(json.dumps({"ID": i} | r) + "\n" for i, r in enumerate(rows)))

"""`spacy-scripts conll2016`"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..atomic import write_atomic
from .common import DEFAULT_HOST, Code, Host, Implicit, Preset, Presets, check_file, import_code


def conll2016(
    folder: Annotated[
        Path, typer.Argument(help="A folder of texts, or the task's, with raw/ and parses.json.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", callback=check_file, help="The JSON file to write.")
    ],
    senses_only: Annotated[
        bool,
        typer.Option("--senses-only", help="Give a sense to each of relations-no-senses.json."),
    ] = False,
    task_senses: Annotated[
        bool,
        typer.Option("--task-senses/--pdtb3-senses", help="The task's 15 senses, or the PDTB 3's."),
    ] = True,
    preset: Preset = Presets.default,
    implicit: Implicit = None,
    model: Host = DEFAULT_HOST,
    code: Code = None,
) -> None:
    """Write the discourse relations of texts in the format of the CoNLL-2016 shared task."""
    from tqdm import tqdm

    from ..formats.conll2016 import read_given_relations, read_task_texts, relation_rows, sense_row
    from ..pipeline.assemble import load_pipeline
    from ..pipeline.given_relations import choose_given_senses
    from ..pipeline.long_texts import annotate_text

    texts = read_task_texts(folder)
    given = read_given_relations(folder, texts) if senses_only else {}
    import_code(code)
    nlp = load_pipeline(model, implicit=implicit, preset=preset.value)
    rows: list[dict[str, Any]] = []
    for text in tqdm(texts, "annotate", unit="doc", disable=None):
        if not senses_only:
            rows += relation_rows(annotate_text(nlp, text.text, clean=False), text, task_senses)
        elif relations := given.get(text.id):
            doc = annotate_text(nlp, text.text, clean=False)
            senses = choose_given_senses(nlp, doc, [found.relation[2:5] for found in relations])
            rows += [sense_row(*pair, task_senses) for pair in zip(relations, senses, strict=True)]
    write_atomic(output, "".join(json.dumps({"ID": i} | r) + "\n" for i, r in enumerate(rows)))

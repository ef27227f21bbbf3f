"""`spacy-scripts train-connectives`"""

from pathlib import Path
from typing import Annotated

import typer

from ..atomic import write_atomic
from .common import DEFAULT_HOST, Host, check_file


def train_connectives(
    gold: Annotated[
        list[Path], typer.Argument(help="PDTB 3 pipe files, CoNLL-2016 relations.json, or folders.")
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", callback=check_file, help="The .safetensors file to write."),
    ],
    model: Host = DEFAULT_HOST,
) -> None:
    """Train the classifier that finds connectives, their arguments and their senses."""
    from ..corpus.gold.discourse import parse_labelled
    from ..formats.relation_files import read_relations
    from ..pipeline.discourse_annotator import annotator_of
    from ..pipeline.host import load_host
    from ..training.connectives import train_chooser

    documents = read_relations(gold)
    nlp = load_host(model, exclude=["ner"])
    chooser = train_chooser(parse_labelled(nlp, documents), annotator_of(nlp).lexicon)
    write_atomic(output, chooser.to_bytes())
    print(f"Trained on {len(documents):,} documents and wrote {output}")

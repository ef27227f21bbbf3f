"""`spacy-scripts evaluate discourse`"""

from pathlib import Path
from typing import Annotated

import typer

from .common import DEFAULT_HOST, Host, Report, report


def discourse(
    gold: Annotated[
        list[Path],
        typer.Argument(help="PDTB 3 pipe files, DISRPT .rels, CoNLL-2016 JSON, or folders."),
    ],
    model: Host = DEFAULT_HOST,
    weights: Annotated[
        Path | None, typer.Option(help="Score this output of `train-connectives`.")
    ] = None,
    output: Report = None,
) -> None:
    """Score connectives, senses and arguments against labelled explicit relations."""
    from ..evaluation.discourse import evaluate_discourse
    from ..formats.relation_files import read_relations
    from ..pipeline.discourse_annotator import annotator_of
    from ..pipeline.host import load_host

    documents = read_relations(gold)
    nlp = load_host(model, exclude=["ner"])
    annotator = annotator_of(nlp)
    if weights is not None:
        annotator.read_heads(weights)
    report(evaluate_discourse(nlp, annotator, documents), output)

"""`spacy-scripts evaluate discourse` and `spacy-scripts evaluate causes`"""

from pathlib import Path
from typing import Annotated

import typer

from .common import DEFAULT_HOST, Host, Report, Split, report


def discourse(
    gold: Annotated[
        list[Path],
        typer.Argument(help="PDTB 3 pipe files, DISRPT .rels, CoNLL-2016 JSON, or folders."),
    ],
    model: Host = DEFAULT_HOST,
    weights: Annotated[
        Path | None, typer.Option(help="Score this output of `train-connectives` or `train`.")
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


def causes(
    answers: Annotated[
        Path, typer.Argument(help="A folder with causal_news/, because/ and semeval2010/.")
    ],
    split: Split = "test",
    model: Host = DEFAULT_HOST,
    weights: Annotated[Path | None, typer.Option(help="Score this output of `train`.")] = None,
    output: Report = None,
) -> None:
    """Score causes, from raw text, against three labelled sets."""
    from ..corpus.gold.causes import SETS, read_causes
    from ..data import FAST
    from ..evaluation.causes import evaluate_causes
    from ..pipeline.discourse_annotator import DiscourseAnnotator, annotator_of
    from ..pipeline.host import load_host

    sets = {name: read_causes(answers, name, split) for name in SETS}
    nlp = load_host(model, exclude=["ner"])
    annotator = annotator_of(nlp)
    if weights is not None:
        annotator.read_heads(weights)
    systems = {"spacy-scripts": annotator, "fast preset": DiscourseAnnotator(weights=FAST)}
    tables = {
        f"{name} ({len(texts):,} texts)": evaluate_causes(
            systems, nlp.pipe((labelled.text for labelled in texts), batch_size=64), texts
        )
        for name, texts in sets.items()
        if texts
    }
    report(tables, output)

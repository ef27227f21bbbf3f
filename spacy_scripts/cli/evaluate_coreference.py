"""`spacy-scripts evaluate coreference`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .common import DEFAULT_HOST, Host, Report, Split, report

Conll = Annotated[
    list[Path] | None,
    typer.Option(help="A CoNLL-2012 or OntoGUM file, or a folder of them. May be repeated."),
]
LitBank = Annotated[
    Path | None, typer.Option(help="A LitBank coreference file, or a folder of them.")
]


def coreference(
    conll: Conll = None,
    litbank: LitBank = None,
    split: Split = "test",
    model: Host = DEFAULT_HOST,
    weights: Annotated[
        str, typer.Option(help="The resolver's weights: a folder, a file, or bundled.")
    ] = "bundled",
    coreferee: Annotated[bool, typer.Option(help="Also score coreferee.")] = False,
    output: Report = None,
) -> None:
    """Score entity chains on labelled coreference, beside a baseline."""
    from ..corpus.gold.coreference import read_labelled
    from ..corpus.gold.files import CONLL, find_gold, find_litbank
    from ..evaluation.coreference import evaluate_coreference, load_systems

    if not conll and litbank is None:
        raise InputError("There is nothing to score. Give --conll, --litbank or both.")
    files, stories = (
        find_gold(conll or (), CONLL),
        find_litbank(litbank, CONLL, split) if litbank else [],
    )
    nlp, systems = load_systems(model, weights, coreferee=coreferee)
    data = {}
    if stories:
        data["LitBank"] = read_labelled(nlp, stories, partial=True)
    if files:
        data["CoNLL files"] = read_labelled(nlp, files, partial=False)
    report(evaluate_coreference(data, systems), output)

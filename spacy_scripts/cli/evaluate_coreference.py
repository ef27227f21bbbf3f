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
    answers: Annotated[
        Path | None, typer.Option(help="A folder with the pronoun sets gap and winobias.")
    ] = None,
    split: Split = "test",
    model: Host = DEFAULT_HOST,
    weights: Annotated[
        str, typer.Option(help="The resolver's weights: a folder, a file, bundled or fast.")
    ] = "bundled",
    coreferee: Annotated[bool, typer.Option(help="Also score coreferee.")] = False,
    output: Report = None,
) -> None:
    """Score entity chains on labelled coreference, beside a baseline."""
    from ..corpus.gold.coreference import read_labelled
    from ..corpus.gold.files import CONLL, find_gold, find_litbank
    from ..corpus.gold.pronouns import read_pronouns
    from ..evaluation.coreference import evaluate_coreference, load_systems
    from ..evaluation.pronouns import evaluate_gap, evaluate_winobias

    if not conll and litbank is None and answers is None:
        raise InputError(
            "There is nothing to score. Give --conll, --litbank or both, or --answers."
        )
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
    tables = evaluate_coreference(data, systems) if data else {}
    if answers:
        tables["GAP"] = evaluate_gap(read_pronouns(nlp, answers, "gap", split), systems)
        tables["WinoBias"] = evaluate_winobias(
            read_pronouns(nlp, answers, "winobias", split), systems
        )
    report(tables, output)

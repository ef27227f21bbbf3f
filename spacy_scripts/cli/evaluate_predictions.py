"""`spacy-scripts evaluate predictions`"""

from pathlib import Path
from typing import Annotated

import typer

from ..data import BUNDLED
from ..errors import InputError
from .common import DEFAULT_HOST, Host, Report, report
from .predict import LanguageModel


def predictions(
    commonsense: Annotated[Path | None, typer.Option(help="A folder with e-CARE in it.")] = None,
    judgements: Annotated[Path | None, typer.Option(help="A TSV of judged predictions.")] = None,
    weights: Annotated[
        str, typer.Option(help='A trained pipeline, a weights folder, "bundled" or "fast".')
    ] = BUNDLED,
    language_model: LanguageModel = None,
    size: Annotated[int, typer.Option(min=10, help="The most questions of e-CARE.")] = 5000,
    model: Host = DEFAULT_HOST,
    output: Report = None,
) -> None:
    """Score what `predict` answers."""
    if not (commonsense or judgements):
        raise InputError("There is nothing to score. Give --commonsense or --judgements.")

    from ..evaluation.predictions import judged_predictions, verb_recall
    from ..pipeline.host import load_host
    from ..reasoning.script_model import load

    nlp, scripts = load_host(model, exclude=["ner"]), load(weights, language_model=language_model)
    tables = verb_recall(scripts, commonsense, nlp, size) if commonsense else {}
    if judgements:
        tables |= judged_predictions(scripts, judgements, nlp)
    report(tables, output)

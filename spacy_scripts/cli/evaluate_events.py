"""`spacy-scripts evaluate events`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .common import DEFAULT_HOST, Host, Preset, Presets, Report, Split, report


def events(
    conllu: Annotated[
        Path | None, typer.Option(help="A Universal Dependencies file, or a folder of them.")
    ] = None,
    litbank: Annotated[
        Path | None, typer.Option(help="A LitBank event file, or a folder of them.")
    ] = None,
    split: Split = "test",
    model: Host = DEFAULT_HOST,
    preset: Preset = Presets.default,
    output: Report = None,
) -> None:
    """Score subjects and objects on a treebank, and triggers and modality on LitBank."""
    from ..corpus.gold.files import find_gold, find_litbank
    from ..data import PRESETS
    from ..evaluation.events import Tables, evaluate_arguments, evaluate_triggers
    from ..pipeline.host import load_host

    if conllu is None and litbank is None:
        raise InputError("There is nothing to score. Give --conllu, --litbank or both.")
    treebanks = find_gold([conllu], "*.conllu") if conllu else []
    stories = find_litbank(litbank, "*.tsv", split) if litbank else []
    nlp = load_host(model, exclude=["ner"])
    if not nlp.has_pipe("event_extractor"):
        nlp.add_pipe("event_extractor", config={"weights": PRESETS[preset.value]})
    tables: Tables = {}
    if treebanks:
        tables |= evaluate_arguments(nlp, treebanks)
    if stories:
        tables |= evaluate_triggers(nlp, stories)
    report(tables, output)

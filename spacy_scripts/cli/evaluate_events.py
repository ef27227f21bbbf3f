"""`spacy-scripts evaluate events`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .common import DEFAULT_HOST, Host, Report, report


def events(
    conllu: Annotated[
        Path | None, typer.Option(help="A Universal Dependencies file, or a folder of them.")
    ] = None,
    litbank: Annotated[
        Path | None, typer.Option(help="A LitBank event file, or a folder of them.")
    ] = None,
    split: Annotated[
        str, typer.Option(help="The part of a LitBank folder: test, dev, train or all.")
    ] = "test",
    model: Host = DEFAULT_HOST,
    output: Report = None,
) -> None:
    """Score subjects and objects on a treebank, and triggers and modality on LitBank."""
    from ..corpus.gold.litbank_split import litbank_split
    from ..evaluation.events import Tables, evaluate_arguments, evaluate_triggers
    from ..pipeline.host import load_host

    if conllu is None and litbank is None:
        raise InputError("There is nothing to score. Give --conllu, --litbank or both.")
    treebanks, stories = _files(conllu, "*.conllu"), _files(litbank, "*.tsv")
    if litbank is not None and litbank.is_dir():
        stories = litbank_split(stories, split)
        if not stories:
            raise InputError(f"{litbank}: too few files for a {split} split. Use --split all.")
    nlp = load_host(model, exclude=["ner"])
    if not nlp.has_pipe("event_extractor"):
        nlp.add_pipe("event_extractor")
    tables: Tables = {}
    if treebanks:
        tables |= evaluate_arguments(nlp, treebanks)
    if stories:
        tables |= evaluate_triggers(nlp, stories)
    report(tables, output)


def _files(path: Path | None, pattern: str) -> list[Path]:
    if path is None:
        return []
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    files = sorted(path.glob(pattern)) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: the folder has no {pattern} files.")
    return files

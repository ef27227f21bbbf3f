"""`spacy-scripts evaluate characters`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .common import DEFAULT_HOST, Host, Preset, Presets, Report, check_folder, report


def characters(
    novels: Annotated[
        Path | None, typer.Option(help="PDNC's labelled novels: JSON lines, or their folder.")
    ] = None,
    litbank: Annotated[
        Path | None, typer.Option(help='LitBank\'s coreference, for "he" and "she" in speech.')
    ] = None,
    split: Annotated[str, typer.Option(help="test, dev or all.")] = "test",
    model: Host = DEFAULT_HOST,
    preset: Preset = Presets.default,
    cache: Annotated[
        Path | None, typer.Option(callback=check_folder, help="Keep the novels' parses here.")
    ] = None,
    output: Report = None,
) -> None:
    """Score characters, speakers and pronouns in speech on whole novels, beside a baseline."""
    import torch

    from ..corpus.gold.coreference import litbank_files, read_labelled
    from ..data import PRESETS
    from ..evaluation.characters import evaluate_characters, read_novels
    from ..pipeline.entity_chains import EntityChains
    from ..pipeline.host import load_host

    if novels is None and litbank is None:
        raise InputError("There is nothing to score. Give --novels, --litbank or both.")
    books = read_novels(novels, split) if novels else []
    files = litbank_files(litbank, split) if litbank else []
    nlp = load_host(model, exclude=["ner"])
    pipe = EntityChains(source="builtin", weights=PRESETS[preset.value])
    with torch.no_grad():
        excerpts = read_labelled(nlp, files, partial=True)
        report(evaluate_characters(nlp, pipe, books, excerpts, cache), output)

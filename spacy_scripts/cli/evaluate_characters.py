"""`spacy-scripts evaluate characters`"""

from pathlib import Path
from typing import Annotated

import typer

from .common import DEFAULT_HOST, Host, Preset, Presets, Report, check_folder, report


def characters(
    answers: Annotated[
        Path, typer.Option(help="The folder that has pdnc/ and litbank_quotations/.")
    ],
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

    from ..corpus.gold.files import CONLL, find_litbank
    from ..data import PRESETS
    from ..evaluation.characters import evaluate_characters, read_excerpts, read_novels
    from ..pipeline.entity_chains import EntityChains
    from ..pipeline.host import load_host

    novels = read_novels(answers / "pdnc" / "eval.jsonl.xz", split)
    files = find_litbank(litbank, CONLL, split) if litbank else []
    nlp = load_host(model, exclude=["ner"])
    quotations = answers / "litbank_quotations" / "all.jsonl.xz"
    excerpts = read_excerpts(nlp, files, quotations) if files else ()
    pipe = EntityChains(source="builtin", weights=PRESETS[preset.value])
    with torch.no_grad():
        report(evaluate_characters(nlp, pipe, novels, excerpts, cache), output)

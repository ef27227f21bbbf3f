"""`spacy-scripts train-encoder`"""

from pathlib import Path
from typing import Annotated

import typer

from .common import DEFAULT_HOST, Gpu, Host, OutputFolder, torch_device


def train_encoder(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A config such as configs/encoder.cfg.")],
    output: OutputFolder,
    model: Host = DEFAULT_HOST,
    gpu_id: Gpu = -1,
) -> None:
    """Tune the shared encoder. Override settings as in --paths.gold FOLDER."""
    from spacy.cli._util import parse_config_overrides
    from spacy.util import load_config

    from ..models.encoder.checkpoint import FILE_NAME
    from ..models.encoder.pretrained import from_transformers
    from ..models.pretrained import load_pretrained
    from ..outputs import claim_folder
    from ..pipeline.assemble import load_on_device
    from ..training.encoder.tune import tune_encoder
    from ..weights import is_weights_file

    settings = load_config(config, parse_config_overrides(context.args), interpolate=True)
    with claim_folder(output, [FILE_NAME], is_weights_file):
        encoder = from_transformers(*load_pretrained(settings["model"]["name"]))
        nlp = load_on_device(model, gpu_id, exclude=["ner"])
        print(f"Wrote {tune_encoder(encoder, settings, nlp, output, torch_device(gpu_id))}")

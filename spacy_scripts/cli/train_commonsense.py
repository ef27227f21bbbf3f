"""`spacy-scripts train-commonsense`"""

from pathlib import Path
from typing import Annotated

import typer

from .common import DEFAULT_HOST, Host, OutputFolder


def train_commonsense(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A config such as configs/commonsense.cfg.")],
    output: OutputFolder,
    model: Host = DEFAULT_HOST,
) -> None:
    """Add common sense to a script model. Override settings as in --paths.stories FOLDER."""
    from spacy.cli._util import parse_config_overrides
    from spacy.util import load_config

    from ..models import checkpoint
    from ..models.commonsense.network import FILE_NAME
    from ..outputs import claim_folder
    from ..pipeline.assemble import load_on_device
    from ..training.commonsense.train import Training
    from ..weights import is_weights_file

    settings = load_config(config, parse_config_overrides(context.args), interpolate=True)
    with claim_folder(output, [FILE_NAME, checkpoint.FILE_NAME], is_weights_file):
        nlp = load_on_device(model, -1, exclude=["ner"])
        print(f"Wrote {Training(settings, nlp, output).run()}")

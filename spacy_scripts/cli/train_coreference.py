"""`spacy-scripts train-coreference`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .common import DEFAULT_HOST, Host, Seed, Split, check_folder
from .evaluate_coreference import Conll, LitBank

_FILE_NAME = "resolver.safetensors"


def train_coreference(
    folder: Annotated[Path | None, typer.Argument(callback=check_folder, hidden=True)] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", callback=check_folder, help="The folder to write."),
    ] = None,
    conll: Conll = None,
    litbank: LitBank = None,
    split: Split = "train",
    model: Host = DEFAULT_HOST,
    vectors: Annotated[
        str | None,
        typer.Option(
            "--word-vectors",
            help="A pipeline with word vectors, to rebuild the bundled lexicon from.",
        ),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the documents.")] = 10,
    seed: Seed = 0,
) -> None:
    """Train the built-in coreference resolver, for the `weights` setting of `entity_chains`."""
    from ..models.heads import heads_to_bytes
    from ..training.coreference.ranker import read_coreference
    from ..training.fit import Schedule
    from ..training.heads import train_head
    from ..training.train import write_weights

    if (output := output or folder) is None:
        raise typer.BadParameter("give the folder to write.", param_hint="--output")
    if not conll and litbank is None:
        raise InputError("There is nothing to train on. Give --conll, --litbank or both.")
    if output.is_file():
        raise InputError(f"{output}: this is a file. Give a folder for the weights.")
    examples = read_coreference(conll or (), litbank, split, model, vectors, add_bundled=True)
    schedule = Schedule(max_steps=epochs * len(examples), seed=seed)
    ranker = train_head(
        "spacy_scripts.MentionRanker.v1",
        examples,
        schedule,
        batch_size=1,
        learn_rate=0.006,
        weight_decay=0.3,
    )
    write_weights(output, {_FILE_NAME: heads_to_bytes({"resolver": ranker}, half=True)})
    print(f"Trained on {len(examples):,} documents and wrote {output / _FILE_NAME}")

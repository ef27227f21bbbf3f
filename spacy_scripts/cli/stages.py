"""The commands that lead from raw text to a trained pipeline."""

from pathlib import Path
from typing import Annotated

import typer

from ..formats.locations import locate
from .common import (
    DEFAULT_HOST,
    Code,
    Gpu,
    Host,
    OutputFolder,
    Preset,
    Presets,
    Processes,
    check_folder,
    import_code,
)
from .inputs import BadRecords, Encoding, Inputs, TextColumn

Shards = Annotated[
    Path,
    typer.Option(
        "--output",
        "-o",
        parser=locate,
        callback=check_folder,
        metavar="FOLDER",
        help="The folder to write: a path, or an fsspec URL such as s3://bucket/folder.",
    ),
]
RayAddress = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help='Run on this Ray cluster: HOST:PORT, "auto" to find it, or "local" to start one.',
    ),
]


def parse(
    corpus: Inputs,
    output: Shards,
    model: Host = DEFAULT_HOST,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    n_process: Processes = -1,
    shard_words: Annotated[int, typer.Option(min=1, help="Words in a shard.")] = 100_000,
    gpu_id: Gpu = -1,
    ray_address: RayAddress = None,
) -> None:
    """Parse a corpus into shards. A rerun skips the finished ones."""
    from ..corpus.parse import parse_corpus
    from ..corpus.shards import claim_output

    bad_records = BadRecords()
    with claim_output(output, "parse"):
        words = parse_corpus(
            corpus,
            output,
            model=model,
            n_process=n_process,
            shard_words=shard_words,
            gpu_id=gpu_id,
            ray_address=ray_address,
            text_column=text_column,
            encoding=encoding,
            on_error=bad_records,
        )
    print(f"Parsed {words:,} words into {output}")
    bad_records.finish()


def extract(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            parser=locate,
            metavar="INPUTS...",
            help="The output of `parse`, or JSONL files of your chains.",
        ),
    ],
    output: Shards,
    held_out: Annotated[
        float, typer.Option(min=0, max=0.45, help="The share of works in each of dev and test.")
    ] = 0.08,
    preset: Preset = Presets.default,
    n_process: Processes = -1,
    ray_address: RayAddress = None,
) -> None:
    """Extract events, chains and relations; split them by work; count a vocabulary."""
    from ..corpus.extract import VOCABULARY, extract_corpus
    from ..corpus.shards import claim_output

    with claim_output(output, "extract", VOCABULARY):
        counts = extract_corpus(
            inputs,
            output,
            held_out=held_out,
            preset=preset.value,
            n_process=n_process,
            ray_address=ray_address,
        )
    print(f"Events in {output}: " + ", ".join(f"{n:,} {split}" for split, n in counts.items()))


def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A spaCy config, such as configs/default.cfg.")],
    output: OutputFolder,
    stories: Annotated[
        str | None, typer.Argument(help="For a script model, the output of `extract`.")
    ] = None,
    epochs: Annotated[
        float | None, typer.Option(min=0, help="The most passes over the corpus.")
    ] = None,
    checkpoint_steps: Annotated[int, typer.Option(min=1, help="Steps between checkpoints.")] = 200,
    gpu_id: Gpu = -1,
    code: Code = None,
) -> None:
    """Train any learned part from its config, alone or under torchrun. A rerun resumes.

    Options like --system.seed 1 override the config.
    """
    from spacy.cli._util import parse_config_overrides

    from ..training.train import train_pipeline

    arguments = context.args
    if stories and stories.startswith("--"):  # there are none, and this is the first override
        arguments = [stories, *arguments]
        stories = None
    for name in (argument.partition("=")[0] for argument in arguments):
        if name.startswith("--") and "." not in name:
            context.fail(f"No such option: {name}. An override has a dot, as in --system.seed 1.")
    import_code(code)
    overrides = parse_config_overrides(arguments)
    train_pipeline(
        config,
        stories,
        output,
        epochs=epochs,
        gpu_id=gpu_id,
        overrides=overrides,
        checkpoint_steps=checkpoint_steps,
    )


def export_weights(
    weights: Annotated[Path, typer.Argument(help="A trained pipeline or a folder of weights.")],
    output: OutputFolder,
    name: Annotated[str | None, typer.Option(help="Another name for the one file.")] = None,
    code: Code = None,
) -> None:
    """Save trained weights without their pipeline, in float16, as the bundled ones are."""
    from ..training import train

    import_code(code)
    for file in train.export_weights(weights, output, name):
        print(f"Wrote {file}")


def arrange_gold(
    downloads: Annotated[Path, typer.Argument(help="What `spacy project assets --extra` fetched.")],
    output: OutputFolder,
) -> None:
    """Unpack GUM, LitBank, COPA and hard similarity as `evaluate` reads them."""
    from ..corpus.gold import arrange

    arrange.arrange_gold(downloads, output)
    print(f"The labelled sets are in {output}")

"""`spacy-scripts train-connectives`"""

from pathlib import Path
from typing import Annotated

import typer

from ..atomic import write_atomic
from .common import DEFAULT_HOST, Host, check_file


def train_connectives(
    gold: Annotated[
        list[Path], typer.Argument(help="PDTB 3 pipe files, CoNLL-2016 relations.json, or folders.")
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", callback=check_file, help="The .safetensors file to write."),
    ],
    model: Host = DEFAULT_HOST,
) -> None:
    """Train the classifier that finds connectives, their arguments and their senses."""
    from ..models.heads import heads_to_bytes
    from ..training.connectives import read_connectives
    from ..training.fit import Schedule
    from ..training.heads import train_head

    examples = read_connectives(gold, model)
    schedule = Schedule(max_steps=max(400, 2 * len(examples)))
    architecture = "spacy_scripts.ConnectiveClassifier.v1"
    head = train_head(architecture, examples, schedule, batch_size=8, learn_rate=0.03)
    write_atomic(output, heads_to_bytes({"connectives": head}, half=True))
    print(f"Trained on {len(examples):,} documents and wrote {output}")

"""The peak memory of `extract` and `train`, on a small corpus and on a large one."""

import random
from pathlib import Path

import typer

from spacy_scripts.cli.common import report
from spacy_scripts.corpus.extract import SPLITS, extracted_name, shard_path
from spacy_scripts.corpus.shards import read_manifest, write_manifest

from .processes import COMMAND, CONFIG, measure

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def extract(parsed: Path, work: Path, shards: int = 52, finished: Path | None = None) -> None:
    """Extract random shards of PARSED into WORK/stories. One process is driver and worker.

    It first counts the stories of --finished, an output of `extract`, as it would those of
    an interrupted run.
    """
    fresh = random.Random(0).sample(read_manifest(parsed, "parse")["shards"], shards)
    done = read_manifest(finished, "extract")["shards"] if finished else []
    source, stories = work / "parsed", work / "stories"
    for name in fresh:
        _link(parsed / name, source / name)
    for name in done:
        for split in SPLITS:
            target = shard_path(stories, split, extracted_name(name))
            _link(shard_path(finished, split, name), target)
    write_manifest(source, "parse", shards=[*done, *fresh])
    cost = measure([*COMMAND, "extract", source, "-o", stories, "--n-process", 1])
    report({"extract": [{**_size(stories), **cost._asdict()}]}, None)


@app.command()
def train(stories: list[Path], work: Path, steps: int = 100) -> None:
    """Train the default config on each folder of STORIES."""
    rows = []
    for folder in stories:
        cost = measure(
            [*COMMAND, "train", CONFIG, folder, "-o", work, "--training.max_steps", steps]
        )
        rows.append({**_size(folder), **cost._asdict()})
    report({"train": rows}, None)


def _size(stories: Path) -> dict[str, int]:
    manifest = read_manifest(stories, "extract")
    return {"shards": len(manifest["shards"]), "events": sum(manifest["events"].values())}


def _link(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.symlink_to(source.resolve())


if __name__ == "__main__":
    app()

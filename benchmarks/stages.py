"""The corpus stages on a two-node Ray cluster, beside a local run."""

from hashlib import blake2b
from pathlib import Path

import typer

from spacy_scripts.cli.common import report
from spacy_scripts.training.shards import read_manifest

from .cluster import loopback_cluster
from .processes import COMMAND, measure

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def speed(corpus: Path, work: Path) -> None:
    """Time `parse` and `extract` on one node, on two, and on two local processes."""
    seconds = {}
    with loopback_cluster(0) as cluster:
        for run in ("one", "two"):
            cluster.add_node()
            for stage, arguments in _stages(corpus, work / run, "parse", "extract").items():
                command = [*COMMAND, *arguments, "--ray-address", cluster.address]
                seconds[run, stage] = measure(command, cluster.env).seconds
    rows = []
    for stage, arguments in _stages(corpus, work / "local", "parse", "extract").items():
        local = measure([*COMMAND, *arguments, "--n-process", 2])
        outputs = [_digests(work / run / stage) for run in ("one", "two", "local")]
        rows.append(
            {
                "stage": stage,
                "1 worker, s": seconds["one", stage],
                "2 workers, s": seconds["two", stage],
                "speed-up": f"{seconds['one', stage] / seconds['two', stage]:.2f}",
                "local, s": local.seconds,
                "local, core-s": local.core_seconds,
                "MB": _megabytes(work / "local" / stage),
                "same bytes": str(outputs[0] == outputs[1] == outputs[2]),
            }
        )
    words = read_manifest(work / "local" / "parse", "parse")["words"]
    report({f"{words:,} words": rows}, None)


@app.command()
def faults(corpus: Path, work: Path, shard_words: int = 10_000) -> None:
    """In each stage kill a worker, then the driver; run it again; compare with a local run."""
    patterns = {"parse": "*.spacy", "extract": "train/*.xz", "annotate": "*.jsonl"}
    local, killed = (_stages(corpus, work / run, *patterns) for run in ("local", "killed"))
    rows = []
    with loopback_cluster(2) as cluster:
        for stage, pattern in patterns.items():
            size = [] if stage == "extract" else ["--shard-words", shard_words]
            shards = work / "killed" / stage
            cluster.interrupt([*killed[stage], *size], shards, pattern)
            kept = len(list(shards.glob(pattern)))
            measure(
                [*COMMAND, *killed[stage], *size, "--ray-address", cluster.address], cluster.env
            )
            cost = measure([*COMMAND, *local[stage], *size, "--n-process", 1])
            rows.append(
                {
                    "stage": stage,
                    "shards at the kill": kept,
                    "shards": len(list(shards.glob(pattern))),
                    "same bytes": str(_digests(shards) == _digests(work / "local" / stage)),
                    "local, core-s": cost.core_seconds,
                    "MB": _megabytes(shards),
                }
            )
    report({"A worker and the driver killed": rows}, None)


def _stages(corpus: Path, folder: Path, *names: str) -> dict[str, list[object]]:
    folder.mkdir(parents=True)  # finished shards of an earlier run would spoil the figures
    inputs = {"parse": corpus, "extract": folder / "parse", "annotate": corpus}
    return {name: [name, inputs[name], "--output", folder / name] for name in names}


def _files(folder: Path) -> list[Path]:
    return [file for file in folder.rglob("[!.]*") if file.is_file()]


def _digests(folder: Path) -> dict[Path, bytes]:
    return {f.relative_to(folder): blake2b(f.read_bytes()).digest() for f in _files(folder)}


def _megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in _files(folder)) / 1e6


if __name__ == "__main__":
    app()

"""The corpus stages on a two-node Ray cluster, beside a local run."""

from hashlib import blake2b
from pathlib import Path

import typer

from spacy_scripts.cli.common import report
from spacy_scripts.corpus.shards import read_manifest

from .cluster import loopback_cluster
from .processes import COMMAND, measure


def main(corpus: Path, work: Path) -> None:
    """Time `parse` and `extract` on one node, on two, and on two local processes."""
    seconds = {}
    with loopback_cluster(0) as cluster:
        for run in ("one", "two"):
            cluster.add_node()
            for stage, arguments in _stages(corpus, work / run).items():
                command = [*COMMAND, *arguments, "--ray-address", cluster.address]
                seconds[run, stage] = measure(command, cluster.env).seconds
    rows = []
    for stage, arguments in _stages(corpus, work / "local").items():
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


def _stages(corpus: Path, folder: Path) -> dict[str, list[object]]:
    folder.mkdir(parents=True)  # finished shards of an earlier run would spoil the figures
    inputs = {"parse": corpus, "extract": folder / "parse"}
    return {name: [name, source, "--output", folder / name] for name, source in inputs.items()}


def _files(folder: Path) -> list[Path]:
    return [file for file in folder.rglob("[!.]*") if file.is_file()]


def _digests(folder: Path) -> dict[Path, bytes]:
    return {f.relative_to(folder): blake2b(f.read_bytes()).digest() for f in _files(folder)}


def _megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in _files(folder)) / 1e6


if __name__ == "__main__":
    typer.run(main)

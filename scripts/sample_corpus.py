"""Draw a seeded sample of a JSONL corpus, with a share of its own for each split.

    python scripts/sample_corpus.py CORPUS sample.jsonl --train 0.02 --dev 0.06 --test 0.2

Works keep their split, so a model of the whole corpus can be scored on the sample.
"""

import json
import zlib
from pathlib import Path

import typer

from spacy_scripts.corpus.extract import split_of
from spacy_scripts.formats.text import read_jsonl


def main(corpus: Path, output: Path, train: float = 0, dev: float = 0, test: float = 0) -> None:
    """Write that share of each split's documents."""
    shares = {"train": train, "dev": dev, "test": test}
    with output.open("w", encoding="utf-8") as file:
        for path in sorted(corpus.rglob("*.jsonl*")):
            for _, record in read_jsonl(path):
                if zlib.crc32(record["id"].encode()) / 2**32 < shares[split_of(record["work"])]:
                    print(json.dumps(record), file=file)


if __name__ == "__main__":
    typer.run(main)

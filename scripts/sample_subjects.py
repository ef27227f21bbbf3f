"""Draw the crime stories and biographies on which `induce` is developed and tested.

    python scripts/sample_subjects.py CORPUS FOLDER

CORPUS has the folders `wikinews` and `wikipedia_bios`. FOLDER gets `crime-dev.jsonl`,
`crime-test.jsonl`, `lives-dev.jsonl` and `lives-test.jsonl`, which share no article.
"""

import json
import re
import zlib
from pathlib import Path
from typing import Any

import typer

from spacy_scripts.formats.text import read_jsonl

CRIME = re.compile(r"\b(?:arrested|charged|convicted|sentenced|acquitted|pleaded|jailed)\b")
OPENING = 1500  # characters, to the end of the paragraph


def shuffled(folder: Path) -> list[dict[str, Any]]:
    """The first document of each article, in an order that its id decides."""
    articles: dict[str, dict[str, Any]] = {}
    for path in sorted(folder.glob("*.jsonl*")):
        for _, record in read_jsonl(path):
            articles.setdefault(record["work"], record)
    return sorted(articles.values(), key=lambda record: zlib.crc32(record["id"][::-1].encode()))


def opening(text: str) -> str:
    """The first few paragraphs."""
    return text[:OPENING] + text[OPENING:].partition("\n\n")[0]


def main(corpus: Path, folder: Path) -> None:
    """Write up to 600 crime stories and the openings of 300 biographies for each split."""
    crime = [one for one in shuffled(corpus / "wikinews") if len(CRIME.findall(one["text"])) > 1]
    lives = [one | {"text": opening(one["text"])} for one in shuffled(corpus / "wikipedia_bios")]
    folder.mkdir(parents=True, exist_ok=True)
    for subject, records in {"crime": crime[:1200], "lives": lives[:600]}.items():
        for split, part in {"dev": records[::2], "test": records[1::2]}.items():
            lines = (json.dumps(record) + "\n" for record in part)
            (folder / f"{subject}-{split}.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)

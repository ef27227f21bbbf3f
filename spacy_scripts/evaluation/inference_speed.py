"""How much of the host pipeline's speed is left once our components are added."""

import time
from collections.abc import Sequence
from itertools import cycle, zip_longest
from pathlib import Path
from statistics import median

from spacy.language import Language

from ..annotations.store import Layer
from ..data import DATA
from ..errors import InputError
from ..formats.documents import find_files, read_documents
from ..pipeline.assemble import add_pipes
from ..pipeline.long_texts import cut_text
from .experiments import Tables

_COMPONENT = "event_embedder"
_MAX_CHARACTERS = 30_000
_SAMPLE_COPIES = 5  # to reach the length of a news story


def sample_texts(paths: Sequence[Path], words: int) -> list[str]:
    """About `words` words, a document from each file in turn, repeated if there are too few."""
    readers = [(d.text for d in read_documents(file)) for file in find_files(paths)]
    sample = "\n".join([(DATA / "sample.txt").read_text("utf-8")] * _SAMPLE_COPIES)
    documents = (text for turn in zip_longest(*readers) for text in turn) if paths else [sample]
    parts = (p for text in documents for p in cut_text(text or "", _MAX_CHARACTERS) if p.strip())
    texts = []
    for text in cycle(parts):
        texts.append(text)
        if (words := words - len(text.split())) <= 0:
            return texts
    raise InputError(f"{', '.join(map(str, paths))}: there is no text to time.")


def measure_inference(
    nlp: Language, texts: Sequence[str], repeats: int, everything: bool = False
) -> Tables:
    """Words a second without and with the embedder, or all five: medians of alternating runs."""
    words = sum(len(text.split()) for text in texts)
    added = [layer.value for layer in Layer] if everything else [_COMPONENT]
    if everything:
        add_pipes(nlp)
    elif not nlp.has_pipe(_COMPONENT):
        nlp.add_pipe(_COMPONENT)
    nlp(texts[0])  # loads the weights
    runs = [(_seconds(nlp, texts, added), _seconds(nlp, texts, [])) for _ in range(repeats)]
    alone, together = (words / median(seconds) for seconds in zip(*runs, strict=True))
    host = f"{nlp.meta['lang']}_{nlp.meta['name']}"
    speeds = {host: alone, f"{host} + {'all five' if everything else _COMPONENT}": together}
    return {
        f"Inference on {words:,} words": [
            {"pipeline": name, "words a second": round(speed), "% of host": 100 * speed / alone}
            for name, speed in speeds.items()
        ]
    }


def _seconds(nlp: Language, texts: Sequence[str], disable: list[str]) -> float:
    start = time.perf_counter()
    for _ in nlp.pipe(texts, disable=disable):
        pass
    return time.perf_counter() - start

"""How much of the host's speed is left once our components are added, and what a book takes."""

import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, zip_longest
from pathlib import Path

import numpy as np
from spacy.language import Language

from ..annotations.store import Layer
from ..data import DATA, PRESETS
from ..errors import InputError
from ..formats.documents import find_files, read_documents
from ..pipeline.assemble import add_pipes
from ..pipeline.long_texts import annotate_text, cut_text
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
    nlp: Language,
    texts: Sequence[str],
    repeats: int,
    everything: bool = False,
    preset: str = "default",
) -> Tables:
    """Words a second without and with the embedder, or all six: medians of alternating runs.

    The share by CPU time holds on a busy machine, and counts every thread.
    """
    words = sum(len(text.split()) for text in texts)
    if everything:
        add_pipes(nlp, preset)
    elif not nlp.has_pipe(_COMPONENT):
        nlp.add_pipe(_COMPONENT, config={"weights": PRESETS[preset]})
    ours = {layer.value for layer in Layer}
    added = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in ours]
    nlp(texts[0])  # loads the weights
    runs = [[_run(nlp, texts, disable) for disable in (added, [])] for _ in range(repeats)]
    seconds = np.median(runs, axis=0).tolist()
    host = f"{nlp.meta['lang']}_{nlp.meta['name']}"
    names = host, f"{host} + {'all six' if everything else _COMPONENT}"
    return {
        f"Inference on {words:,} words, {preset} preset": [
            {
                "pipeline": name,
                "words a second": round(words / wall),
                "% of host": 100 * seconds[0][0] / wall,
                "words a CPU second": round(words / cpu),
                "% by CPU time": 100 * seconds[0][1] / cpu,
            }
            for name, (wall, cpu) in zip(names, seconds, strict=True)
        ]
    }


def measure_growth(nlp: Language, texts: Sequence[str]) -> Tables:
    """Time and memory to annotate one long text: a tenth of the texts, a third, and all."""
    import resource  # which Windows lacks

    unit = 1 if sys.platform == "darwin" else 1024
    annotate_text(nlp, texts[0][:1000])  # loads the weights
    rows = []
    for share in (10, 3, 1):
        text = "\n\n".join(texts)
        text = text[: len(text) // share]
        wall, cpu = _timed(partial(annotate_text, nlp, text))
        words = len(text.split())
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
        rows.append(
            {
                "words": words,
                "seconds": wall,
                "words a CPU second": round(words / cpu),
                "peak MB": round(peak / 1e6),
            }
        )
    return {"One text, with every component": rows}


def _run(nlp: Language, texts: Sequence[str], disable: list[str]) -> tuple[float, float]:
    return _timed(lambda: deque(nlp.pipe(texts, disable=disable), maxlen=0))


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock, and of CPU time."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, max(time.process_time() - cpu, 1e-6)

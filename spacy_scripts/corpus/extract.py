"""The second corpus stage: parsed shards in; stories by split, and a vocabulary, out."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from itertools import islice
from pathlib import Path

from spacy.lang.en import English
from spacy.vocab import Vocab
from tqdm import tqdm

from ..annotations.story import Story
from ..atomic import write_atomic
from ..errors import InputError
from ..fingerprint import fingerprint
from ..formats.documents import find_files
from ..formats.files import MANIFEST
from ..formats.locations import is_local
from ..formats.stories import read_shard, read_stories, write_stories
from ..models.vocabulary import Census
from ..pipeline.discourse_annotator import DiscourseAnnotator
from ..pipeline.event_extractor import EventExtractor
from ..pipeline.layers import fill_layers
from .parse import read_parsed
from .shards import check_written, read_manifest, run_jobs, shard_name, write_manifest

SPLITS = ("train", "dev", "test")
VOCABULARY = "vocabulary.json"
HELD_OUT = 0.08

_STORIES_PER_SHARD = 1000


@dataclass(frozen=True)
class _Job:
    parsed: Path | None
    output: Path
    name: str
    held_out: float
    preset: str = "default"


def split_of(work: str, held_out: float = HELD_OUT) -> str:
    """A work's split. It depends on the name alone, so it holds as a corpus grows."""
    name = work.encode(errors="replace")
    place = int.from_bytes(blake2b(name, digest_size=4).digest()) / 2**32
    return "test" if place < held_out else "dev" if place > 1 - held_out else "train"


def shard_path(folder: Path, split: str, name: str) -> Path:
    """Where one split of a shard is."""
    return folder / split / f"{name}.jsonl.xz"


def extracted_name(parsed: str, held_out: float = HELD_OUT, preset: str = "default") -> str:
    """The name of the shard that this code and its weights make of a parsed one."""
    return shard_name(fingerprint(parsed, held_out, preset), preset)


def extract_corpus(
    inputs: Sequence[Path],
    output: Path,
    *,
    held_out: float = HELD_OUT,
    preset: str = "default",
    n_process: int = -1,
    ray_address: str | None = None,
) -> dict[str, int]:
    """Write the stories of parsed folders, or of files of stories. Returns events by split.

    Dev and test each get about `held_out` of the works, unless that leaves none to train on.
    """
    jobs: dict[str, _Job] = {}
    for path in inputs:
        if not is_local(path) or (path / MANIFEST).exists() or any(path.glob("*.spacy")):
            for shard in read_manifest(path, "parse")["shards"]:
                name = extracted_name(shard, held_out, preset)
                jobs[name] = _Job(
                    (path / shard).absolute(), output.absolute(), name, held_out, preset
                )
        elif is_local(output) and output.resolve().is_relative_to(path.resolve()):
            raise InputError(f"{output}: a rerun would read it as input. Put it outside {path}.")
        else:
            for name in _import_stories(path, output, held_out):
                jobs[name] = _Job(None, output.absolute(), name, held_out)
    census, events = Census(), Counter(dict.fromkeys(SPLITS, 0))
    n_process = n_process if len(jobs) > 1 else 1
    results = run_jobs(_extract_shard, jobs.values(), n_process, ray_address)
    for name, counted, found in tqdm(results, desc="extract", unit="shard", total=len(jobs)):
        check_written(shard_path(output, "train", name))
        census.add(counted)
        events.update(found)
    if not events["train"] and held_out:
        return extract_corpus(
            inputs,
            output,
            held_out=0.0,
            preset=preset,
            n_process=n_process,
            ray_address=ray_address,
        )
    if events["train"] < 2:
        raise InputError(f"{', '.join(map(str, inputs))}: the corpus has too few events.")
    write_atomic(output / VOCABULARY, json.dumps(census.vocabulary().to_json()))
    write_manifest(output, "extract", events=events, held_out=held_out, shards=list(jobs))
    return dict(events)


def _extract_shard(job: _Job) -> tuple[str, Census, dict[str, int]]:
    """Write a shard unless it is there already, and count what it has."""
    try:
        splits = {s: list(read_shard(shard_path(job.output, s, job.name))) for s in SPLITS}
    except InputError:
        if job.parsed is None:
            raise
        splits = _write_splits(_stories(job.parsed, job.preset), job.output, job.name, job.held_out)
    events = {split: sum(len(story.events) for story in found) for split, found in splits.items()}
    return job.name, Census(splits["train"]), events


def _stories(parsed: Path, preset: str) -> Iterator[Story]:
    vocab = _english()
    with vocab.memory_zone():
        for doc in read_parsed(parsed, vocab):
            fill_layers(doc, (EventExtractor, DiscourseAnnotator), "extract", preset=preset)
            yield Story.from_doc(doc)


def _import_stories(path: Path, output: Path, held_out: float) -> Iterator[str]:
    for file in find_files([path]):
        stories = read_stories(file)
        while batch := list(islice(stories, _STORIES_PER_SHARD)):
            name = shard_name(repr(batch), str(held_out))
            _write_splits(batch, output, name, held_out)
            yield name


def _write_splits(
    stories: Iterable[Story], output: Path, name: str, held_out: float
) -> dict[str, list[Story]]:
    splits: dict[str, list[Story]] = {split: [] for split in SPLITS}
    for story in stories:
        if story.events:
            splits[split_of(story.work, held_out)].append(story)
    for split, found in splits.items():
        write_stories(shard_path(output, split, name), found)
    return splits


@cache
def _english() -> Vocab:
    return English().vocab

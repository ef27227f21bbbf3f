"""The second corpus stage: parsed shards in; stories by split, and a vocabulary, out."""

import json
import lzma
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
from ..data import DATA
from ..errors import InputError
from ..formats.documents import find_files
from ..formats.stories import read_stories, write_stories
from ..models.vocabulary import Vocabulary
from ..pipeline.discourse_annotator import DiscourseAnnotator
from ..pipeline.event_extractor import EventExtractor
from ..pipeline.layers import fill_layers
from .parse import read_parsed
from .shards import MANIFEST, read_manifest, run_jobs, shard_name, write_manifest

SPLITS = ("train", "dev", "test")
VOCABULARY = "vocabulary.json"
HELD_OUT = 0.08

_STORIES_PER_SHARD = 1000


@dataclass(frozen=True)
class _Job:
    parsed: Path
    output: Path
    name: str
    held_out: float


def split_of(work: str, held_out: float = HELD_OUT) -> str:
    """A work's split. It depends on the name alone, so it holds as a corpus grows."""
    place = int.from_bytes(blake2b(work.encode(), digest_size=4).digest()) / 2**32
    return "test" if place < held_out else "dev" if place > 1 - held_out else "train"


def shard_path(folder: Path, split: str, name: str) -> Path:
    """Where one split of a shard is."""
    return folder / split / f"{name}.jsonl.xz"


def extract_corpus(
    inputs: Sequence[Path], output: Path, *, held_out: float = HELD_OUT, n_process: int = -1
) -> dict[str, int]:
    """Write the stories of parsed folders, or of files of stories. Returns events by split.

    Dev and test each get about `held_out` of the works, unless that leaves none to train on.
    """
    names: list[str] = []
    for path in inputs:
        if (path / MANIFEST).exists() or any(path.glob("*.spacy")):
            names += _extract_parsed(path, output, held_out, n_process)
        else:
            names += _import_stories(path, output, held_out)
    names = list(dict.fromkeys(names))
    events: Counter[str] = Counter()

    def counted(split: str) -> Iterator[Story]:
        for name in tqdm(names, desc=f"count {split}", unit="shard", leave=False):
            for story in read_stories(shard_path(output, split, name)):
                events[split] += len(story.events)
                yield story

    vocabulary = Vocabulary.count(counted("train"))
    if not events["train"] and held_out:
        return extract_corpus(inputs, output, held_out=0.0, n_process=n_process)
    if events["train"] < 2:
        raise InputError(f"{', '.join(map(str, inputs))}: the corpus has too few events.")
    counts = {split: sum(len(s.events) for s in counted(split)) for split in SPLITS[1:]}
    counts = {"train": events["train"], **counts}
    write_atomic(output / VOCABULARY, json.dumps(vocabulary.to_json()))
    write_manifest(output, "extract", events=counts, held_out=held_out, shards=names)
    return counts


def _extract_parsed(parsed: Path, output: Path, held_out: float, n_process: int) -> list[str]:
    jobs = [
        _Job(parsed / shard, output, shard_name(shard, _rules_version(), str(held_out)), held_out)
        for shard in read_manifest(parsed, "parse")["shards"]
    ]
    unfinished = [
        job for job in jobs if not all(_is_whole(shard_path(output, s, job.name)) for s in SPLITS)
    ]
    results = run_jobs(_extract_shard, unfinished, n_process if len(unfinished) > 1 else 1)
    done = len(jobs) - len(unfinished)
    for _ in tqdm(results, desc="extract", unit="shard", initial=done, total=len(jobs)):
        pass
    return [job.name for job in jobs]


def _extract_shard(job: _Job) -> None:
    stories = []
    vocab = _english()
    with vocab.memory_zone():
        for doc in read_parsed(job.parsed, vocab):
            fill_layers(doc, (EventExtractor, DiscourseAnnotator), "extract")
            stories.append(Story.from_doc(doc))
    _write_splits(stories, job.output, job.name, job.held_out)


def _import_stories(path: Path, output: Path, held_out: float) -> Iterator[str]:
    for file in find_files([path]):
        stories = read_stories(file)
        while batch := list(islice(stories, _STORIES_PER_SHARD)):
            name = shard_name(repr(batch), str(held_out))
            _write_splits(batch, output, name, held_out)
            yield name


def _write_splits(stories: Iterable[Story], output: Path, name: str, held_out: float) -> None:
    splits: dict[str, list[Story]] = {split: [] for split in SPLITS}
    for story in stories:
        if story.events:
            splits[split_of(story.work, held_out)].append(story)
    for split, found in splits.items():
        write_stories(shard_path(output, split, name), found)


def _is_whole(path: Path) -> bool:
    """Whether the shard exists and its checksum holds."""
    try:
        lzma.decompress(path.read_bytes())
    except (OSError, lzma.LZMAError):
        return False
    return True


@cache
def _english() -> Vocab:
    return English().vocab


@cache
def _rules_version() -> str:
    """A hash of the rules and their weights, so that no shard outlives a change to them."""
    files = [*(DATA.parent / "linguistics").rglob("*.py"), *DATA.rglob("*.*")]
    digest = blake2b(digest_size=10)
    for file in sorted(files):
        if file.suffix not in (".pyc", ".md") and file.parent != DATA / "scripts":
            digest.update(file.read_bytes())
    return digest.hexdigest()

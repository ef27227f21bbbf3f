"""Feed extracted stories to `spacy train`, in bounded memory."""

import heapq
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..annotations.story import Story
from ..corpus.extract import SPLITS, VOCABULARY, shard_path
from ..corpus.shards import read_manifest
from ..errors import InputError
from ..formats.locations import locate, read_bytes
from ..formats.stories import REBUILD, read_shard
from ..models.vocabulary import Vocabulary
from .config import as_config_error

_SHUFFLED_PASSAGES = 16_000
_MAX_SOURCES = 64
_SHARDS_TO_SHARE = 16


def read_split(folder: Path, split: str, rng: random.Random | None = None) -> Iterator[Story]:
    """The stories of one split; with `rng`, its shards come in random order."""
    _check_shards(folder, split)
    yield from _read_shards(_shards(folder, split), rng)


def counted_vocabulary(folder: Path) -> Vocabulary:
    """The vocabulary that `extract` counted."""
    file = folder / VOCABULARY
    data = read_bytes(file, REBUILD)
    try:
        return Vocabulary.from_json(json.loads(data))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{file}: the file is damaged. {REBUILD}") from error


def _shards(folder: Path, split: str) -> list[Path]:
    if split not in SPLITS:
        raise InputError(f"Unknown split '{split}'. Use one of: {', '.join(SPLITS)}.")
    return [shard_path(folder, split, name) for name in read_manifest(folder, "extract")["shards"]]


def _check_shards(folder: Path, split: str) -> None:
    """Find a damaged shard now, and not after an hour of training."""
    for path in _shards(folder, split):
        read_shard(path)


def _read_shards(paths: list[Path], rng: random.Random | None) -> Iterator[Story]:
    return chain.from_iterable(map(read_shard, rng.sample(paths, len(paths)) if rng else paths))


class StoryCorpus:
    """A spaCy corpus whose Examples are empty Docs that carry stories."""

    def __init__(
        self, path: Path, split: str, passage_length: int, headwords: bool, sample: int
    ) -> None:
        self.path, self.split = path, split
        self.passage_length, self.headwords, self.sample = passage_length, headwords, sample
        self._sampled: list[Story] | None = None

    def __call__(self, nlp: Language, part: int = 0, parts: int = 1) -> Iterator[Example]:
        for story in self._sample()[part::parts] if self.sample else self.stories(part, parts):
            yield Example(Doc(nlp.vocab), story.attach(Doc(nlp.vocab)))

    def stories(self, part: int = 0, parts: int = 1) -> Iterator[Story]:
        """Whole stories in order, or passages in an order that differs on each pass.

        Processes that start from one random state can each read one of `parts` parts. They
        share out the shards or, if these are too few to come out even, the stories.
        """
        rng = random.Random(random.random()) if self.passage_length else None
        paths = _shards(self.path, self.split)
        if len(paths) >= _SHARDS_TO_SHARE * parts:
            stories = _read_shards(paths[part::parts], rng)
        else:
            stories = islice(_read_shards(paths, rng), part, None, parts)
        if self.headwords:
            stories = map(Story.with_headwords, stories)
        if rng is None:
            return stories
        return _shuffle((p for story in stories for p in story.passages(self.passage_length)), rng)

    def _sample(self) -> list[Story]:
        if self._sampled is None:
            rng = random.Random(0)
            self._sampled = heapq.nsmallest(self.sample, self.stories(), key=lambda _: rng.random())
        return self._sampled


@registry.readers("spacy_scripts.Stories.v1")
def story_corpus(
    path: str | Path, split: str, passage_length: int = 0, headwords: bool = False, sample: int = 0
) -> Callable[[Language], Iterable[Example]]:
    """Read one split of the output of `extract`.

    passage_length: cut stories into passages of at most this many events, and shuffle them.
    headwords: keep only the head of each argument.
    sample: use only this many stories, the same ones each time.
    """
    with as_config_error():
        if min(passage_length, sample) < 0:
            raise InputError("A corpus's `passage_length` and `sample` must not be negative.")
        _check_shards(folder := locate(path), split)
    return StoryCorpus(folder, split, passage_length, headwords, sample)


@registry.readers("spacy_scripts.Vocabulary.v1")
def read_vocabulary(path: str | Path) -> dict[str, Any]:
    """Read the vocabulary that `extract` counted."""
    with as_config_error():
        return counted_vocabulary(locate(path)).to_json()


@registry.batchers("spacy_scripts.batch_by_source.v1")
def batch_by_source(size: int) -> Callable[[Iterable[Example]], Iterable[list[Example]]]:
    """Batches of about `size` events from one source, so that negatives are of a like kind."""
    return partial(_batch_by_source, size=size)


def _batch_by_source(examples: Iterable[Example], size: int) -> Iterator[list[Example]]:
    batches: dict[str, list[Example]] = defaultdict(list)
    counts: dict[str, int] = defaultdict(int)
    for example in examples:
        story = Story.attached_to(example.reference)
        assert story is not None, "batch_by_source needs the reader spacy_scripts.Stories.v1"
        # A corpus with a source for each document must not pile up in memory.
        source = story.source if story.source in batches or len(batches) < _MAX_SOURCES else ""
        batches[source].append(example)
        counts[source] += len(story.events)
        if counts[source] >= size:
            del counts[source]
            yield batches.pop(source)
    rest: list[Example] = []
    count = 0
    for source, batch in batches.items():
        rest += batch
        count += counts[source]
        if count >= size:
            yield rest
            rest, count = [], 0
    if rest:
        yield rest


def _shuffle(stories: Iterable[Story], rng: random.Random) -> Iterator[Story]:
    waiting: list[Story] = []
    for story in stories:
        if len(waiting) < _SHUFFLED_PASSAGES:
            waiting.append(story)
        else:
            place = rng.randrange(len(waiting))
            yield waiting[place]
            waiting[place] = story
    rng.shuffle(waiting)
    yield from waiting

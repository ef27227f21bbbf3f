"""The `annotate` stage: documents in, JSON lines out, as a stream or as shards that resume."""

import json
import secrets
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import import_file

from ..aliases import read_aliases
from ..atomic import move, write_atomic
from ..fingerprint import digest, fingerprint
from ..formats.annotated import to_record
from ..formats.documents import Document
from ..formats.files import is_shard
from ..models.implicit.checkpoint import read_file
from ..pipeline import assemble
from ..pipeline.host import check_host
from ..pipeline.long_texts import annotate_text
from .shards import check_written, host_identity, run_jobs, shard_name, write_manifest

SHARD_WORDS = 10_000
SUPERSEDED = ".superseded"
_STREAM_WORDS = 2_000
# Not the process id, which a worker on another machine may have too.
_THIS_PROCESS = secrets.token_hex(8)

Progress = Callable[[int], object]


@dataclass(frozen=True)
class Annotator:
    """How to annotate a document. It travels to each worker, which loads the pipeline once.

    code: a file that registers the user's parts, which this process has already run.
    render: gives the text to print for a Doc, in place of its record.
    implicit: other weights for the implicit relation classifier.
    aliases: a file of names to join.
    """

    model: str
    vectors: bool = False
    with_text: bool = True
    gpu_id: int = -1
    code: Path | None = None
    render: Callable[[Doc], str] | None = None
    implicit: str | None = None
    preset: str = "default"
    clean: bool = True
    aliases: Path | None = None
    _origin: str = _THIS_PROCESS
    _pipeline: str = field(init=False)

    def __post_init__(self) -> None:
        check_host(self.model)
        if self.aliases is not None:
            read_aliases(self.aliases)  # a bad file is refused before any work
        pipeline = _pipeline_digest(self.model, self.code, self.implicit, self.aliases)
        object.__setattr__(self, "_pipeline", pipeline)

    @property
    def key(self) -> str:
        """Changes with anything here that changes a record."""
        return fingerprint(self._pipeline, self.vectors, self.with_text, self.preset, self.clean)

    def __call__(self, document: Document) -> str:
        code = None if self._origin == _THIS_PROCESS else self.code
        nlp = _load(
            self.model, self.gpu_id, code, self.implicit, self.preset, self.aliases, self._pipeline
        )
        with nlp.memory_zone():
            doc = annotate_text(
                nlp, document.text, document.parsed, clean=self.clean, date=document.date
            )
            if self.render:
                return f"# {document.id}\n\n{self.render(doc)}\n\n"
            record = to_record(doc, document.id, document.meta, self.vectors)
        if not self.with_text:
            del record["text"]
        return json.dumps(record) + "\n"


class Summary(NamedTuple):
    """A run's documents, how many of them it found done, and the old shards that it set aside."""

    documents: int
    resumed: int
    superseded: int


@dataclass(frozen=True)
class _Job:
    annotator: Annotator
    documents: list[Document]
    path: Path | None = None


def annotate_stream(
    documents: Iterable[Document],
    annotator: Annotator,
    progress: Progress,
    n_process: int = 1,
    ray_address: str | None = None,
) -> Iterator[str]:
    """Yield the documents' lines in input order. `progress` is told of each batch's words."""
    batches = _batches(documents, 1 if n_process == 1 and not ray_address else _STREAM_WORDS)
    jobs = (_Job(annotator, batch) for batch in batches)
    gpu = annotator.gpu_id >= 0
    for words, lines, _ in run_jobs(_annotate_batch, jobs, n_process, ray_address, gpu):
        yield lines
        progress(words)


def annotate_corpus(
    documents: Iterable[Document],
    output: Path,
    annotator: Annotator,
    progress: Progress,
    n_process: int = 1,
    shard_words: int = SHARD_WORDS,
    ray_address: str | None = None,
) -> Summary:
    """Annotate every document into shards in `output`, skipping the finished ones."""
    shards: dict[str, int] = {}
    repeats: Counter[str] = Counter()
    resumed = 0

    def unfinished_jobs() -> Iterator[_Job]:
        nonlocal resumed
        for batch in _batches(documents, shard_words):
            contents = shard_name(annotator.key, *map(_digest, batch))
            repeats[contents] += 1  # equal records in the input are still two documents
            path = output / f"{shard_name(contents, str(repeats[contents]))}.jsonl"
            shards[path.name] = len(batch)
            if (old := output / SUPERSEDED / path.name).exists():
                move(old, path)
            if _is_whole(path, len(batch)):
                resumed += len(batch)
                progress(count_words(batch))
            else:
                yield _Job(annotator, batch, path.absolute())

    gpu = annotator.gpu_id >= 0
    for words, _, written in run_jobs(
        _annotate_batch, unfinished_jobs(), n_process, ray_address, gpu
    ):
        assert written is not None
        check_written(written)
        progress(words)
    total = sum(shards.values())
    if not total:
        return Summary(0, 0, 0)  # an earlier run's output stays as it is
    write_manifest(output, "annotate", model=annotator.model, documents=total, shards=list(shards))
    return Summary(total, resumed, _set_aside(output, shards))


def count_words(documents: Iterable[Document]) -> int:
    """The words between white space."""
    return sum(len(document.text.split()) for document in documents)


def _annotate_batch(job: _Job) -> tuple[int, str, Path | None]:
    lines = "".join(map(job.annotator, job.documents))
    if job.path is not None:
        write_atomic(job.path, lines)
    return count_words(job.documents), lines if job.path is None else "", job.path


def _batches(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    """Batches of about `size` words.

    A document's own text decides whether a batch ends with it. So when documents are added,
    changed or removed, the batches elsewhere stay as they were.
    """
    batch: list[Document] = []
    total = 0
    for document in documents:
        batch.append(document)
        total += (words := count_words([document]) + 1)
        if zlib.crc32(document.text.encode()) % size < words or total >= 3 * size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _digest(document: Document) -> str:
    stored = blake2b(document.parsed or b"").hexdigest()
    return shard_name(
        document.id, document.text, json.dumps(document.meta), stored, str(document.date)
    )


def _is_whole(path: Path, documents: int) -> bool:
    """Whether the shard is there, with a record for each document."""
    try:
        return len([json.loads(line) for line in path.read_bytes().splitlines()]) == documents
    except (OSError, ValueError):
        return False


def _set_aside(output: Path, shards: Iterable[str]) -> int:
    """Move the shards of other inputs or settings out of sight. A later run may want them."""
    old = {file.name for file in output.glob("*.jsonl") if is_shard(file)}.difference(shards)
    for name in old:
        (output / SUPERSEDED).mkdir(exist_ok=True)
        move(output / name, output / SUPERSEDED / name)
    return len(old)


def _pipeline_digest(
    model: str, code: Path | None, implicit: str | None, aliases: Path | None
) -> str:
    """Changes when the pipeline is trained again or upgraded."""
    weights = None if implicit is None else read_file(implicit)[0]
    return digest(host_identity(model), code, weights, aliases)


@lru_cache(maxsize=1)
def _load(
    model: str,
    gpu_id: int,
    code: Path | None,
    implicit: str | None,
    preset: str,
    aliases: Path | None,
    pipeline_digest: str,
) -> Language:
    if code is not None:
        import_file("python_code", code)
    return assemble.load_pipeline(model, gpu_id, implicit, preset, aliases)

"""The first corpus stage: text in, shards of parsed Docs out."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from tqdm import tqdm

from ..atomic import write_atomic
from ..decoding import is_stream
from ..errors import InputError, PipelineError
from ..fingerprint import digest
from ..formats.documents import Document, OnError, find_files, is_collection, read_documents
from ..formats.locations import read_bytes
from ..pipeline.assemble import load_on_device
from ..pipeline.long_texts import cut_text
from ..pipeline.tokens import tokenize
from .cluster import as_workers_see
from .shards import check_written, host_identity, run_jobs, shard_name, write_manifest

SHARD_WORDS = 100_000
# The parser's memory grows with the length of a text, so books are parsed in parts.
_MAX_CHARACTERS = 50_000
# A worker remembers this many strings, for speed, and forgets later ones after each shard.
_MAX_STRINGS = 500_000
_ATTRIBUTES = ("ORTH", "NORM", "TAG", "POS", "MORPH", "LEMMA", "HEAD", "DEP")


@dataclass(frozen=True)
class _Job:
    documents: list[Document]
    model: str
    gpu_id: int
    path: Path


def parse_corpus(
    corpus: Sequence[Path],
    output: Path,
    *,
    model: str = "en_core_web_sm",
    n_process: int = -1,
    shard_words: int = SHARD_WORDS,
    gpu_id: int = -1,
    ray_address: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> int:
    """Parse every document into `output`, skipping finished shards. Returns the words.

    A bad record raises or, given `on_error`, is passed to that while the rest go on.
    """
    files = find_files(corpus, text_column, encoding)
    batches = partial(_batches, files, shard_words, text_column, encoding)
    total = None
    if not any(map(is_stream, files)):
        # A first pass tells of bad input before hours are spent, and sizes the progress bar.
        total = sum(map(_count_words, batches(on_error)))
        on_error = on_error and (lambda told: None)
    meta = _load_parser(model, -1 if ray_address else gpu_id).meta
    parser = f"{meta['lang']}_{meta['name']}-{meta['version']}"
    # None of our rules or weights goes into a parse, so a shard outlives our upgrades.
    if isinstance(folder := host_identity(model), Path):
        parser = digest(folder)
    host, gpu_id = as_workers_see(model, gpu_id, ray_address)
    names: dict[str, None] = {}
    words = 0

    def unfinished_jobs() -> Iterator[_Job]:
        nonlocal words
        for batch in batches(on_error):
            words += (size := _count_words(batch))
            fields = (field for d in batch for field in (d.id, d.source, d.work, d.text))
            path = output / f"{shard_name(parser, *fields)}.spacy"
            if path.name in names or _is_whole(path):
                progress.update(size)
            else:
                yield _Job(batch, host, gpu_id, path.absolute())
            names[path.name] = None

    with tqdm(total=total, desc="parse", unit="word", unit_scale=True) as progress:
        jobs = unfinished_jobs()
        for path, size in run_jobs(_parse_shard, jobs, n_process, ray_address, gpu_id >= 0):
            check_written(path)
            progress.update(size)
    if not words:
        raise InputError(f"{', '.join(map(str, corpus))}: the corpus has no text.")
    write_manifest(output, "parse", model=model, words=words, shards=list(names))
    return words


def read_parsed(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """Yield a shard's Docs. `user_data` has each one's `id`, `source` and `work`."""
    advice = "Run `spacy-scripts parse` again to rebuild it."
    data = read_bytes(path, advice)
    try:
        shard = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: the shard is damaged. {advice}") from error
    yield from shard.get_docs(vocab)


def _is_whole(path: Path) -> bool:
    """Whether the shard exists and its checksum holds."""
    try:
        zlib.decompress(path.read_bytes())
    except (OSError, zlib.error):
        return False
    return True


def _count_words(documents: Sequence[Document]) -> int:
    return sum(len(document.text.split()) for document in documents)


def _batches(
    files: Sequence[Path],
    shard_words: int,
    text_column: str | None,
    encoding: str | None,
    on_error: OnError | None,
) -> Iterator[list[Document]]:
    batch: list[Document] = []
    words = 0
    for file in files:
        for document in read_documents(
            file, text_column=text_column, encoding=encoding, on_error=on_error
        ):
            for part in cut_text(document.text, _MAX_CHARACTERS):
                if part.strip():
                    batch.append(replace(document, text=part, meta={}, parsed=None))
                    words += len(part.split())
                if words >= shard_words:
                    yield batch
                    batch, words = [], 0
        # Ending a shard with its file keeps it valid when other files come or go.
        if batch and is_collection(file, encoding):
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


@cache
def _load_parser(model: str, gpu_id: int) -> Language:
    nlp = load_on_device(model, gpu_id, exclude=["ner"])
    probe = nlp("It rained.")
    if not all(map(probe.has_annotation, ("TAG", "POS", "LEMMA", "DEP"))):
        raise PipelineError(
            f"The pipeline '{model}' does not tag, lemmatise and parse. Try en_core_web_sm."
        )
    return nlp


def _parse_shard(job: _Job) -> tuple[Path, int]:
    nlp = _load_parser(job.model, job.gpu_id)
    shard = DocBin(attrs=_ATTRIBUTES, store_user_data=True)
    texts = (tokenize(nlp, document.text) for document in job.documents)
    with nlp.memory_zone() if len(nlp.vocab.strings) > _MAX_STRINGS else nullcontext():
        docs = nlp.pipe(texts, batch_size=8 if job.gpu_id < 0 else 64)
        for document, doc in zip(job.documents, docs, strict=True):
            doc.user_data = {"id": document.id, "source": document.source, "work": document.work}
            shard.add(doc)
    write_atomic(job.path, shard.to_bytes())
    return job.path, _count_words(job.documents)

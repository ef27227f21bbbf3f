"""Parses and token vectors on disk, so that readers of examples compute each only once."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, DocBin
from torch import Tensor

from ..atomic import write_atomic
from ..data import DATA
from ..fingerprint import digest
from ..pipeline.encoding import token_vectors
from ..pipeline.host import load_host
from ..weights import pack, read_weights, unpack


def cached_docs(texts: Sequence[str], host: str, folder: str | None) -> Iterator[Doc]:
    """Each text as `host` parses it. Without a folder, nothing is kept."""
    nlp = load_host(host, exclude=["ner"])
    if folder is None:
        yield from nlp.pipe(texts, batch_size=8)
        return
    parser = digest(nlp.path or host)
    files = [Path(folder) / f"{digest(parser, text)}.spacy" for text in texts]
    missing = {file: text for file, text in zip(files, texts, strict=True) if not file.exists()}
    for file, doc in zip(missing, nlp.pipe(missing.values(), batch_size=8), strict=True):
        write_atomic(file, DocBin(docs=[doc]).to_bytes())
    for file in files:
        yield from DocBin().from_disk(file).get_docs(nlp.vocab)


def cached_vectors(doc: Doc, folder: str | None) -> Tensor:
    """`token_vectors(doc)`. Those of another encoder or other tokens are never reused."""
    if folder is None:
        return token_vectors(doc)
    name = digest(_encoder(), doc.text, doc.to_array([IDX, LENGTH]).tobytes())
    file = Path(folder) / f"{name}.safetensors"
    if not file.exists():
        write_atomic(file, pack({"vectors": token_vectors(doc)}, {"version": 1}))
    saved, _ = unpack(*read_weights(file, file.name), what="a cache", key="version", version=1)
    return saved["vectors"]


@cache
def _encoder() -> str:
    return digest(DATA / "encoder")

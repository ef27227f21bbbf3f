"""The spaCy pipeline that our components are added to."""

from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.util import is_package
from spacy.vocab import Vocab

from ..errors import PipelineError, ScriptsError


def check_host(name: str) -> None:
    """Fail, with advice, unless `name` is a package or a path that spaCy could load."""
    if not (name.startswith("blank:") or (name and (is_package(name) or Path(name).exists()))):
        raise PipelineError(
            f"Cannot load the spaCy pipeline '{name}'. Give the path of a pipeline, or "
            "install one: python -m spacy download en_core_web_sm"
        )


def load_host(name: str, exclude: Sequence[str] = ()) -> Language:
    """Load a pipeline by package name or path, with an error that says what is wrong."""
    check_host(name)
    try:
        return spacy.load(name, exclude=exclude)
    except ScriptsError:
        raise
    except Exception as error:  # each component's reader fails in its own way
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise PipelineError(
            f"Cannot load the spaCy pipeline '{name}': {cause}\nIf it has parts of your own, "
            "pass their file with --code. If it is damaged, restore or reinstall it."
        ) from error


def load_word_vectors(name: str) -> Vocab:
    """The vocabulary of a pipeline that has word vectors."""
    vocab = load_host(name).vocab
    if not vocab.vectors_length:
        raise PipelineError(f"'{name}' has no word vectors. Try en_core_web_lg.")
    return vocab


def use_gpu(gpu_id: int) -> None:
    """Put the pipelines that load from now on on this GPU, unless `gpu_id` is negative."""
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise PipelineError(
                f"Cannot use GPU {gpu_id}: {error}. It needs CuPy and a CUDA build of PyTorch."
            ) from error

"""The spaCy pipeline that our components are added to."""

from collections.abc import Sequence

import spacy
from spacy.language import Language

from ..errors import PipelineError


def load_host(name: str, exclude: Sequence[str] = ()) -> Language:
    """Load a pipeline by package name or path, with an error that says how to get it."""
    try:
        return spacy.load(name, exclude=exclude)
    except OSError as error:
        raise PipelineError(
            f"Cannot load the spaCy pipeline '{name}'. Give the path of a pipeline, or "
            "install one: python -m spacy download en_core_web_sm"
        ) from error


def use_gpu(gpu_id: int) -> None:
    """Put the pipelines that load from now on on this GPU, unless `gpu_id` is negative."""
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise PipelineError(
                f"Cannot use GPU {gpu_id}: {error}. It needs CuPy and a CUDA build of PyTorch."
            ) from error

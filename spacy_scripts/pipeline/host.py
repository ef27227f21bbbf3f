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

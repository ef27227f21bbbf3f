"""Find the script model in a pipeline."""

from spacy.language import Language

from ..reasoning.script_model import ScriptModel
from .event_embedder import EventEmbedder


def script_model(nlp: Language, language_model: str | None = None) -> ScriptModel:
    """The model of the embedder, whatever its name, in a pipeline from `load_pipeline`."""
    scripts = next(pipe.scripts for _, pipe in nlp.components if isinstance(pipe, EventEmbedder))
    return scripts if language_model is None else scripts.with_language_model(language_model)

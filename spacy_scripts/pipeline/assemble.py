"""Whole pipelines: a host with our components."""

from spacy.language import Language

from ..annotations.store import Layer
from .host import load_host


def add_pipes(nlp: Language) -> Language:
    """Add each of our components that the pipeline lacks, in order, and return `nlp`."""
    present = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
    factories = [layer.value for layer in Layer]
    for i, factory in enumerate(factories):
        if factory not in present:
            later = [present[other] for other in factories[i:] if other in present]
            nlp.add_pipe(factory, before=later[0] if later else None)
    return nlp


def load_pipeline(name: str) -> Language:
    """A host or a trained pipeline with all our components, as the commands run it."""
    nlp = load_host(name)
    # Our own components read no named entities, which take a third of the host's time.
    if "ner" in nlp.pipe_names and "coreferee" not in nlp.pipe_names:
        nlp.disable_pipe("ner")
    return add_pipes(nlp)

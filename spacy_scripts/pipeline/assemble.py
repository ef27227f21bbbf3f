"""Add every component at once."""

from spacy.language import Language

from ..annotations.store import Layer


def add_pipes(nlp: Language) -> Language:
    """Add each of our components that the pipeline lacks, in order, and return `nlp`."""
    present = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
    factories = [layer.value for layer in Layer]
    for i, factory in enumerate(factories):
        if factory not in present:
            later = [present[other] for other in factories[i:] if other in present]
            nlp.add_pipe(factory, before=later[0] if later else None)
    return nlp

"""Whole pipelines: a host with our components."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, cast

from spacy.language import Language
from thinc.api import use_ops

from ..aliases import read_aliases
from ..annotations.store import Layer
from ..data import PRESETS
from ..errors import PipelineError
from .host import load_host, use_gpu


def add_pipes(nlp: Language, preset: str = "default") -> Language:
    """Add each of our components that the pipeline lacks, in order, and return `nlp`.

    preset: "default" reads each Doc with the encoder. "fast" uses light models and rules.
    """
    if preset not in PRESETS:
        raise PipelineError(f"There is no preset {preset!r}. Use one of: {', '.join(PRESETS)}.")
    present = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
    factories = [layer.value for layer in Layer if nlp.has_factory(layer.value)]
    for i, factory in enumerate(factories):
        if factory not in present:
            later = [present[other] for other in factories[i:] if other in present]
            config = {"weights": PRESETS[preset]}
            nlp.add_pipe(factory, before=later[0] if later else None, config=config)
    return nlp


def load_on_device(name: str, gpu_id: int, exclude: Sequence[str] = ()) -> Language:
    """Load a pipeline onto a GPU or, if `gpu_id` is negative, the CPU."""
    use_gpu(gpu_id)
    # NumPy's BLAS runs the encoder up to three times as fast as Thinc's default.
    with use_ops("numpy", use_blis=False) if gpu_id < 0 else nullcontext():
        return load_host(name, exclude)


def load_pipeline(
    name: str,
    gpu_id: int = -1,
    implicit: str | None = None,
    preset: str = "default",
    aliases: Path | None = None,
) -> Language:
    """A host or a trained pipeline with all our components, as the commands run it.

    `implicit` names other weights for the implicit relation classifier, and `aliases` a
    file of names to join.
    """
    nlp = load_on_device(name, gpu_id)
    # Our own components read no named entities, which take a third of the host's time.
    if "ner" in nlp.pipe_names and "coreferee" not in nlp.pipe_names:
        nlp.disable_pipe("ner")
    add_pipes(nlp, preset)
    if aliases is not None:
        for own in nlp.component_names:
            if nlp.get_pipe_meta(own).factory == Layer.ENTITIES.value:
                cast(Any, nlp.get_pipe(own)).aliases = read_aliases(aliases)
    if implicit is not None:
        factory = Layer.IMPLICIT.value
        [own, *_] = (n for n in nlp.component_names if nlp.get_pipe_meta(n).factory == factory)
        nlp.replace_pipe(own, factory, config={"weights": implicit})
    return nlp

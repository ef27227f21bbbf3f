"""The third corpus stage: run `spacy train` on extracted stories."""

import shutil
import sys
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, DIR_MODEL_LAST, train
from spacy.util import load_config, registry, set_dot_to_object

from ..errors import InputError
from ..pipeline.host import load_host, use_gpu
from .shards import read_manifest

_EVALUATIONS = 5
_MIN_STEPS = 50


def train_pipeline(
    config_path: Path,
    stories: Path,
    output: Path,
    *,
    epochs: float | None = None,
    gpu_id: int = -1,
    overrides: dict[str, Any] | None = None,
) -> None:
    """Train a config, for its `max_steps` or `epochs` passes over the corpus, if fewer.

    Pipelines that are in `output` already are replaced only once training has ended.
    """
    if not config_path.is_file():
        raise InputError(f"{config_path}: no such file.")
    events = read_manifest(stories, "extract")["events"]["train"]
    config = load_config(config_path)
    # Unlike spaCy's own overrides, these can replace a whole block.
    for name, value in {"paths.stories": str(stories), **(overrides or {})}.items():
        try:
            set_dot_to_object(config, name, value)
        except KeyError:
            raise InputError(f"{config_path}: it has no setting '{name}'.") from None
    if epochs is not None:
        training = config["training"]
        steps = max(epochs * events / training["batcher"]["size"], _MIN_STEPS)
        if not 0 < training["max_steps"] <= steps:
            training["eval_frequency"] = round(steps / _EVALUATIONS)
            training["max_steps"] = training["eval_frequency"] * _EVALUATIONS
    use_gpu(gpu_id)
    nlp = init_nlp(config, use_gpu=gpu_id)
    unfinished = output / "unfinished"
    unfinished.mkdir(parents=True, exist_ok=True)
    train(nlp, unfinished, use_gpu=gpu_id, stdout=sys.stdout, stderr=sys.stderr)
    for name in (DIR_MODEL_BEST, DIR_MODEL_LAST):
        if (output / name).exists():
            (output / name).replace(unfinished / f"replaced-{name}")
        (unfinished / name).replace(output / name)
    shutil.rmtree(unfinished)


@registry.callbacks("spacy_scripts.add_host.v1")
def add_host(host: str | None) -> Callable[[Language], Language]:
    """Before saving, put the trained components at the end of the pipeline `host`.

    Training needs no parser, but what it saves should work on text.
    """

    @cache
    def assemble(trained: Language) -> Language:
        assert host
        nlp = load_host(host)
        for name in trained.pipe_names:
            if name in nlp.component_names:
                nlp.remove_pipe(name)
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", r"\[W113\]")  # we use no host's vectors
                nlp.add_pipe(name, source=trained)
        nlp.meta["name"] += "_scripts"
        return nlp

    def before_to_disk(trained: Language) -> Language:
        if not host:
            return trained
        nlp = assemble(trained)
        nlp.meta.setdefault("performance", {}).update(trained.meta.get("performance", {}))
        return nlp

    return before_to_disk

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
from spacy.util import registry

from ..pipeline.host import check_host, load_host, use_gpu
from .config import as_config_error, blame_config, limit_steps, read_config
from .shards import read_manifest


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
    use_gpu(gpu_id)
    with blame_config(config_path):
        config = read_config(config_path, {"paths.stories": str(stories), **(overrides or {})})
        events = read_manifest(stories, "extract")["events"]["train"]
        limit_steps(config, None if epochs is None else epochs * events)
        nlp = init_nlp(config, use_gpu=gpu_id)
    unfinished = output / "unfinished"
    unfinished.mkdir(parents=True, exist_ok=True)
    train(nlp, unfinished, use_gpu=gpu_id, stdout=sys.stdout, stderr=sys.stderr)
    for name in (DIR_MODEL_BEST, DIR_MODEL_LAST):
        if (output / name).exists():
            shutil.rmtree(unfinished / f"replaced-{name}", ignore_errors=True)
            (output / name).replace(unfinished / f"replaced-{name}")
        (unfinished / name).replace(output / name)
    shutil.rmtree(unfinished)


@registry.callbacks("spacy_scripts.add_host.v1")
def add_host(host: str | None) -> Callable[[Language], Language]:
    """Before saving, put the trained components at the end of the pipeline `host`.

    Training needs no parser, but what it saves should work on text.
    """
    if host:
        with as_config_error():
            check_host(host)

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

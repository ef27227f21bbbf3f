"""The third corpus stage: train a spaCy config on extracted stories."""

import shutil
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, DIR_MODEL_LAST
from spacy.util import registry

from ..corpus.shards import read_manifest, shard_name
from ..pipeline.host import check_host, load_host
from .checkpoints import FILE_NAME
from .config import as_config_error, blame_config, limit_steps, read_config
from .loop import Training
from .processes import join_group


def train_pipeline(
    config_path: Path,
    stories: Path,
    output: Path,
    *,
    epochs: float | None = None,
    gpu_id: int = -1,
    overrides: dict[str, Any] | None = None,
    checkpoint_steps: int = 200,
) -> None:
    """Train a config, for its `max_steps` or `epochs` passes over the corpus, if fewer.

    An interrupted training of the same config on the same stories is resumed. Pipelines that
    are in `output` already are replaced only once training has ended.
    """
    with join_group(gpu_id) as group:
        with blame_config(config_path):
            config = read_config(config_path, {"paths.stories": str(stories), **(overrides or {})})
            manifest = read_manifest(stories, "extract")
            events = None if epochs is None else epochs * manifest["events"]["train"]
            limit_steps(config, events, group.size)
            nlp = init_nlp(config, use_gpu=group.gpu_id)
        # The stories are known by their shards, wherever these have moved.
        config["paths"]["stories"] = manifest["shards"]
        unfinished = output / "unfinished"
        folder = unfinished / shard_name(config.to_str(interpolate=False))
        training = Training(nlp, folder, group, checkpoint_steps)
        if group.is_main and set(unfinished.glob(f"*/{FILE_NAME}")) - {folder / FILE_NAME}:
            print(f"Not resumed: a checkpoint in {unfinished} has other settings or stories.")
        training.run()
        if group.is_main:
            _publish(training, output)
            print(f"The trained pipeline is {output / DIR_MODEL_BEST}")


def _publish(training: Training, output: Path) -> None:
    """Move the best and the last pipeline into `output`. A rerun can do it again."""
    staged = training.folder / "staged"
    shutil.rmtree(staged, ignore_errors=True)
    shutil.copytree(training.best, staged / DIR_MODEL_BEST)
    training.save_pipeline(staged / DIR_MODEL_LAST)
    for name in (DIR_MODEL_BEST, DIR_MODEL_LAST):
        if (output / name).exists():
            (output / name).replace(staged / f"replaced-{name}")
        (staged / name).replace(output / name)
    for checkpoint in training.folder.parent.glob(f"*/{FILE_NAME}"):
        checkpoint.unlink()
    shutil.rmtree(training.folder.parent)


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

"""Train any learned part from its spaCy config, and export its weights."""

import re
import shutil
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, DIR_MODEL_LAST
from spacy.util import registry, resolve_dot_names

from ..atomic import write_atomic
from ..corpus.shards import read_manifest, shard_name
from ..errors import InputError
from ..formats.locations import locate
from ..models import checkpoint as scripts
from ..models.commonsense import network as commonsense
from ..models.encoder import checkpoint as encoder
from ..models.heads import SUFFIX, heads_from_bytes, heads_to_bytes
from ..models.implicit import checkpoint as implicit
from ..outputs import claim_folder
from ..pipeline.host import check_host, load_host
from ..weights import is_weights_file, read_weights
from .checkpoints import FILE_NAME
from .config import as_config_error, blame_config, limit_steps, read_config
from .loop import Training, trainable
from .processes import join_group

_PIPELINES = (DIR_MODEL_BEST, DIR_MODEL_LAST)
_LEFT_BY_TRAINING = re.compile(r"[0-9a-f]{20,}|replaced-model-(best|last)")


def train_pipeline(
    config_path: Path,
    stories: str | None,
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
    given = {"paths.stories": stories} if stories else {}
    with join_group(gpu_id) as group, ExitStack() as claims:
        if group.is_main:
            claims.enter_context(claim_folder(output, _PIPELINES, _is_trained_pipeline))
        with blame_config(config_path):
            config = read_config(config_path, given | (overrides or {}))
            if "stories" in config["paths"]:
                manifest = read_manifest(locate(config["paths"]["stories"]), "extract")
                limit_steps(config, epochs and epochs * manifest["events"]["train"], group.size)
                nlp = init_nlp(config, use_gpu=group.gpu_id)
                # The stories are known by their shards, wherever these have moved.
                config["paths"]["stories"] = manifest["shards"]
            else:
                nlp = init_nlp(config, use_gpu=group.gpu_id)
                seen = epochs and epochs * sum(1 for _ in _corpus(nlp, "train_corpus"))
                limit_steps(config := nlp.config, seen)
        unfinished = output / "unfinished"
        folder = unfinished / shard_name(config.to_str(interpolate=False))
        training = Training(nlp, folder, group, checkpoint_steps)
        if group.is_main and set(unfinished.glob(f"*/{FILE_NAME}")) - {folder / FILE_NAME}:
            print(f"Not resumed: a checkpoint in {unfinished} has other settings or stories.")
        training.run()
        if group.is_main:
            _publish(training, output)
            print(f"The trained pipeline is {output / DIR_MODEL_BEST}")


def export_weights(source: Path, output: Path, name: str | None = None) -> list[Path]:
    """Save the weights in a pipeline or a folder, in float16. `name` renames a single file."""
    found = sorted(source.glob(f"*{SUFFIX}")) or sorted(source.glob(f"*/*{SUFFIX}"))
    if name and len(found) > 1:
        raise InputError(f"{source}: it has {len(found)} weights files, so they cannot be renamed.")
    files = {}
    for file in found or [source]:
        if file.name == encoder.FILE_NAME:  # it is quantised already
            files[file.name] = encoder.encoder_to_bytes(encoder.load_encoder(str(file)))
        elif file.name == commonsense.FILE_NAME:
            files[file.name] = commonsense.from_bytes(*read_weights(file, file.name)).to_bytes()
        elif file.name == implicit.FILE_NAME:
            files[file.name] = implicit.network_to_bytes(implicit.read_network(file), half=True)
        elif found and file.name != scripts.FILE_NAME:
            heads = heads_from_bytes(*read_weights(file, file.name))
            files[file.name] = heads_to_bytes(heads, half=True)
        else:
            files[scripts.FILE_NAME] = scripts.network_to_bytes(
                scripts.read_network(file), half=True
            )
    files = {name or own: data for own, data in files.items()}
    write_weights(output, files)
    return [output / file for file in files]


def write_weights(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write weights files by name, but never over a file of another kind."""
    with claim_folder(folder, files, is_weights_file):
        for name, data in files.items():
            write_atomic(folder / name, data)


def _is_trained_pipeline(path: Path) -> bool:
    return any(map(is_weights_file, path.glob(f"*/*{SUFFIX}")))


def _corpus(nlp: Language, setting: str) -> Iterable[Example]:
    config = nlp.config.interpolate()
    [corpus] = resolve_dot_names(config, [config["training"][setting]])
    return corpus(nlp)


def _publish(training: Training, output: Path) -> None:
    """Move the best and the last pipeline into `output`. A rerun can do it again."""
    staged = training.folder / "staged"
    shutil.rmtree(staged, ignore_errors=True)
    shutil.copytree(training.best, staged / DIR_MODEL_BEST)
    training.save_pipeline(staged / DIR_MODEL_LAST)
    for name in _PIPELINES:
        if (output / name).exists():
            (output / name).replace(staged / f"replaced-{name}")
        (staged / name).replace(output / name)
    for folder in list(training.folder.parent.iterdir()):
        if _LEFT_BY_TRAINING.fullmatch(folder.name):
            (folder / FILE_NAME).unlink(missing_ok=True)
            shutil.rmtree(folder)
    with suppress(OSError):  # the rest is not ours
        training.folder.parent.rmdir()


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


@registry.callbacks("spacy_scripts.calibrate.v1")
def calibrate(host: str | None = None) -> Callable[[Language], Language]:
    """Before saving, calibrate the trained components on the dev corpus, then `add_host`."""
    with_host, held_out = add_host(host), cache(lambda nlp: list(_corpus(nlp, "dev_corpus")))

    def before_to_disk(nlp: Language) -> Language:
        for _, pipe in trainable(nlp):
            if hasattr(pipe, "calibrate"):
                pipe.calibrate(held_out(nlp))
        return with_host(nlp)

    return before_to_disk

"""Read the config that `train-implicit` trains from."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from spacy.util import load_config_from_str, registry
from thinc.api import Config

from ...decoding import read_text
from ...errors import InputError
from ..config import blame_config

STAGES = ("mined", "distilled", "labelled")
PARTS = ("model", "objective", "optimizer")


class Stage(NamedTuple):
    """How one stage runs. With `decay`, the rate rises and then falls to 0 in a line."""

    epochs: int
    batch_size: int
    learn_rate: float
    decay: bool = True


def read_config(path: Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """The config, checked before any text is parsed."""
    with blame_config(path):
        config = load_config_from_str(read_text(path), dict(overrides or {})).interpolate()
        for section in (*PARTS, "stages"):
            if section not in config:
                raise InputError(
                    f"{path}: not a config for `train-implicit` (it has no [{section}] section)."
                )
        model = registry.resolve({key: config[key] for key in PARTS})["model"]
    members = list(model.attrs.get("members", ()))
    if not members or sorted(config["stages"]) != sorted(members):
        raise InputError(
            f"{path}: [model] must be a pair architecture, and [stages] must have a section for "
            f"each of its members: {', '.join(members) or 'it has none'}."
        )
    for member, stages in config["stages"].items():
        for stage, values in stages.items():
            if stage not in STAGES or not _is_stage(values):
                raise InputError(
                    f"{path}: stages.{member}.{stage} must be one of {', '.join(STAGES)}, with "
                    "`epochs`, `batch_size` and `learn_rate` above 0."
                )
    return config


def has_stage(config: Mapping[str, Any], stage: str) -> bool:
    """Whether any member goes through this stage."""
    return any(stage in stages for stages in config["stages"].values())


def _is_stage(values: Any) -> bool:
    try:
        epochs, batch_size, learn_rate, _ = Stage(**values)
        return type(epochs) is type(batch_size) is int and min(epochs, batch_size, learn_rate) > 0
    except TypeError:
        return False

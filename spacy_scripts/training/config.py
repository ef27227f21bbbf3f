"""Read a training config, and keep its errors readable."""

import configparser
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.language import DEFAULT_CONFIG
from spacy.util import dot_to_object, load_config_from_str, set_dot_to_object
from thinc.api import Config, ConfigValidationError

from ..decoding import read_text
from ..errors import InputError, ScriptsError

_EVALUATIONS = 5
_MIN_STEPS = 50
# An event's negatives come from its own process's share of the batch.
_MIN_SHARE = 512


def read_config(path: Path, overrides: Mapping[str, Any]) -> Config:
    """A config with overrides. Unlike spaCy's own, these can replace a whole block."""
    config = load_config_from_str(read_text(path))
    for section in ("paths", "nlp", "components", "training"):
        if section not in config:
            raise InputError(f"{path}: not a training config (it has no [{section}] section).")
    for name, value in overrides.items():
        unknown = InputError(f"{path}: it has no setting '{name}'.")
        section, _, key = name.partition(".")
        # Deeper settings are arguments, which spaCy checks against their functions.
        known = {*config.get(section, ()), *DEFAULT_CONFIG.get(section, ())}
        if key.partition(".")[0] not in known:
            raise unknown
        try:
            set_dot_to_object(config, name, value)
        except KeyError:
            raise unknown from None
    return config


def share_batch(size: int, processes: int) -> int:
    """The events that each process takes of a batch."""
    return max(size // processes, min(size, _MIN_SHARE))


def limit_steps(config: Config, examples: float | None, processes: int = 1) -> None:
    """Stop once about this many examples have been seen, if that comes before `max_steps`."""
    filled = DEFAULT_CONFIG.merge(config).interpolate()
    max_steps = _count(filled, "training.max_steps", least=0)
    frequency = _count(filled, "training.eval_frequency", least=1)
    if examples is not None:
        share = share_batch(_count(filled, "training.batcher.size", least=1), processes)
        steps = max(examples / (share * processes), _MIN_STEPS)
        if not 0 < max_steps <= steps:
            frequency = round(steps / _EVALUATIONS)
            max_steps = frequency * _EVALUATIONS
    config["training"].update(
        max_steps=max_steps, eval_frequency=min(frequency, max_steps or frequency)
    )


@contextmanager
def blame_config(path: Path) -> Iterator[None]:
    """Turn what spaCy raises about a config into an error that names the file."""
    try:
        yield
    except ScriptsError:
        raise
    except (ValueError, configparser.Error) as error:
        if isinstance(error.__cause__, ScriptsError):
            raise error.__cause__ from None
        raise InputError(f"{path}: {str(error).strip()}") from error


@contextmanager
def as_config_error() -> Iterator[None]:
    """Raise our errors as the one kind that `spacy train` prints without a traceback."""
    try:
        yield
    except ScriptsError as error:
        raise ConfigValidationError(title="Cannot train", desc=str(error)) from error


def _count(config: Config, name: str, least: int) -> int:
    try:
        value = dot_to_object(config, name)
    except KeyError:
        value = None
    if type(value) is not int or value < least:
        raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")
    return value

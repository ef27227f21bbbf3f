"""From the config in a weights file to the model that it describes."""

from typing import Any

from catalogue import RegistryError
from spacy.util import registry
from thinc.api import ConfigValidationError, Model

from ..errors import ScriptsError
from .forks import guard_fork


def resolve_model(config: dict[str, Any], origin: str) -> Model:
    """The model that the config makes, with no weights yet. `origin` names it in errors."""
    guard_fork()
    try:
        return registry.resolve({"model": config})["model"]
    except (ConfigValidationError, RegistryError) as error:
        raise ScriptsError(
            f"{origin}: the model has a part that is not registered. Import the code that "
            f"registers it, or pass that file with --code.\n{str(error).splitlines()[0]}"
        ) from error

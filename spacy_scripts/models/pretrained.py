"""The one loader of pretrained transformers."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch

from ..errors import PipelineError

REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
"""The commit of each hub model that our weights and figures were made with."""


def load_pretrained(name: str, auto_class: str = "AutoModel", **options: Any) -> tuple[Any, Any]:
    """A model, in float32 on the CPU, and its tokenizer.

    name: a folder, or a model on huggingface.co, which `NAME@REVISION` pins.
    auto_class: the class of `transformers` that loads it, with `options`.
    """
    transformers = import_transformers()
    local = Path(name).is_dir()
    source, _, revision = (name, "", "") if local else name.partition("@")
    pinned = {"revision": revision or REVISIONS.get(source)}
    try:
        loader = getattr(transformers, auto_class)
        model = loader.from_pretrained(source, **pinned, **{"dtype": torch.float32, **options})
        return model, transformers.AutoTokenizer.from_pretrained(source, **pinned)
    except (OSError, ValueError) as error:
        advice = (
            "Check the name. A model is fetched from huggingface.co on first use, so if this "
            "machine is offline, copy the Hugging Face cache from one that is not."
        )
        cause = str(error).strip().partition("\n")[0]
        raise PipelineError(
            f"Cannot load the transformer '{name}': {cause}" + ("" if local else f"\n{advice}")
        ) from error


def import_transformers() -> Any:
    """The `transformers` package, or an error that says how to install it."""
    if find_spec("transformers") is None:
        raise PipelineError(
            "This needs spacy-transformers. Install the `transformers` extra of spacy-scripts, "
            "or run: pip install spacy-transformers"
        )
    return import_module("transformers")

"""Fill the templates in `static/`. Each page is one file that asks nothing of the network."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

_STATIC = Path(__file__).with_name("static")


def render_template(name: str, /, **values: Any) -> str:
    """A page, with markup in `values` escaped. `base.html` says what a template may set."""
    page = _environment().get_template(name).render(**values)
    # Half of a surrogate pair, which JSON input can hold, could not be saved as UTF-8.
    return page.encode(errors="replace").decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_STATIC),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(inline=_inline, digest=_digest)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _inline(names: Iterable[str]) -> Markup:
    return Markup("\n".join((_STATIC / name).read_text("utf-8") for name in names))


def _digest(script: str) -> str:
    """The name by which a Content-Security-Policy allows this script and no other."""
    return f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}"

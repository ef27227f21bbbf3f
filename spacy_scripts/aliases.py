"""A user's alias file: the names that belong together, and what to call them."""

import re

ARTICLE = r"^(the|an?) "
"""Names are compared in lower case, and without this."""


def name_key(name: str) -> str:
    """A name in the form in which names are compared."""
    return re.sub(ARTICLE, "", " ".join(name.lower().split()))

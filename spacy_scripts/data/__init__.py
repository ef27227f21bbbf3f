"""The files that ship with the package: word lists and trained weights."""

from pathlib import Path

DATA = Path(__file__).parent

BUNDLED = "bundled"
"""The value of a `weights` setting that means the weights in here."""

FAST = "fast"
"""The value that means the light weights in here, which need no encoder."""

PRESETS = {"default": BUNDLED, "fast": FAST}
"""The `weights` setting of every component under each preset."""

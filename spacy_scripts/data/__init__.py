"""The files that ship with the package: word lists and trained weights."""

from pathlib import Path

DATA = Path(__file__).parent

BUNDLED = "bundled"
"""The value of a `weights` setting that means the weights in here."""

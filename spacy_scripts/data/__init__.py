"""The files that ship with the package: the connective lexicon and trained weights."""

from pathlib import Path

DATA = Path(__file__).parent

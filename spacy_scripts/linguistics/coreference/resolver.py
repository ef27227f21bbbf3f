"""The built-in resolver, and the file that holds its weights."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from ...data import DATA
from ...errors import InputError
from ..parse import Parse
from .lexicon import Lexicon
from .linking import link_mentions
from .mentions import Mention
from .problem import pose_problem
from .ranker import Labels, Ranker
from .rivals import find_rivals

WEIGHTS_FILE = "resolver.safetensors"
FORMAT_VERSION = 2
"""Weights fit one set of features: raise this whenever the features change."""

_ADVICE = 'Use weights="bundled", or make your own with `spacy-scripts train-coreference`.'
_PARAMETERS = (
    "embedding value value_bias mention candidate pair pair_bias hidden hidden_bias output "
    "output_bias".split()
)


@dataclass(frozen=True)
class Resolver:
    """Word knowledge and a trained ranker."""

    lexicon: Lexicon
    ranker: Ranker

    def __call__(self, parse: Parse, mentions: list[Mention]) -> list[list[Mention]]:
        """Divide the mentions into chains."""
        places, namesakes, table, choices = pose_problem(parse, mentions, self.lexicon)
        ranked = self.ranker.rank(table, choices) if choices else ()
        rivals = find_rivals(parse, mentions, places, {i for i, _ in choices})
        return link_mentions(mentions, namesakes, rivals, ranked)

    def to_bytes(self) -> bytes:
        """The contents of a weights file: safetensors, with numbers in half precision."""
        lexicon = self.lexicon
        arrays = {"traits": lexicon.traits, "vectors": lexicon.vectors, **self.ranker.parameters}
        tensors = {name: np.ascontiguousarray(a, dtype=np.float16) for name, a in arrays.items()}
        header = {
            "version": FORMAT_VERSION,
            "labels": self.ranker.labels.slots,
            "words": " ".join(lexicon.words),
        }
        tensors["header"] = np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)
        return save(tensors)

    @classmethod
    def from_bytes(cls, content: bytes, origin: str) -> "Resolver":
        """Read the result of `to_bytes`. Errors name `origin`."""
        try:
            tensors = load(content)
            header = json.loads(tensors.pop("header").tobytes())
            version = header["version"]
            if version == FORMAT_VERSION:
                arrays = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
                return cls(
                    Lexicon(header["words"].split(" "), arrays["traits"], arrays["vectors"]),
                    Ranker(Labels(header["labels"]), {name: arrays[name] for name in _PARAMETERS}),
                )
        except (SafetensorError, KeyError, ValueError) as error:
            raise InputError(f"{origin}: damaged, or not coreference weights. {_ADVICE}") from error
        raise InputError(
            f"{origin}: these weights have format {version}, but this release reads "
            f"{FORMAT_VERSION}. {_ADVICE}"
        )


@cache
def bundled_resolver() -> Resolver:
    """The resolver that comes with the package."""
    return load_resolver(DATA / "coreference")


def load_resolver(path: Path) -> Resolver:
    """Read a weights file, or the one in a folder."""
    file = path / WEIGHTS_FILE if path.is_dir() else path
    try:
        return Resolver.from_bytes(file.read_bytes(), str(file))
    except OSError as error:
        raise InputError(f"{file}: cannot be read ({error.strerror}). {_ADVICE}") from error

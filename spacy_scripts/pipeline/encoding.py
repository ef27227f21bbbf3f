"""The encoder's one pass over a Doc, which all the components share."""

import threading
import weakref
from typing import Any

import torch
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..data import BUNDLED
from ..models.encoder.checkpoint import load_encoder

_LATEST = threading.local()


def token_vectors(doc: Doc, encoder: str = BUNDLED) -> torch.Tensor:
    """`(tokens, width)`, in half precision and on the CPU.

    Our components pass Docs on one at a time, so each thread keeps only its latest Doc's
    vectors, and only while that Doc lives. They are never stored in the Doc.
    """
    tokens = doc.to_array([IDX, LENGTH]).reshape(-1, 2).astype("int64")
    kept = vars(_LATEST).setdefault("vectors", weakref.WeakKeyDictionary())
    key = encoder, tokens.tobytes()
    if doc not in kept:
        kept.clear()
        kept[doc] = {}
    if key not in kept[doc]:
        kept[doc][key] = load_encoder(encoder).read(doc.text, tokens[:, 0], tokens.sum(1))
    vectors: torch.Tensor = kept[doc][key]
    return vectors


@registry.architectures("spacy_scripts.Encoder.v1")
def frozen_encoder(weights: str = BUNDLED) -> Model[list[Doc], list[Floats2d]]:
    """The encoder as the `tok2vec` of any spaCy model: "bundled", or `train-encoder`'s folder."""

    def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Any]:
        vectors: list[Any] = [token_vectors(doc, weights).float().numpy() for doc in docs]
        return list(map(model.ops.asarray2f, vectors)), lambda _: []

    return Model("encoder", forward, dims={"nO": load_encoder(weights).width})

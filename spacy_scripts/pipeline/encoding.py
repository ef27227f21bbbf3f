"""The encoder's one pass over a Doc, which all the components share."""

import threading
import weakref

import torch
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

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

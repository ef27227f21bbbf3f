"""The architectures and losses that a config can name. Each is also an entry point."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Model

from ...errors import PipelineError
from ..wrapper import wrap_network
from . import losses
from .attention import AttentionScorer
from .checkpoint import network_from_bytes, network_to_bytes
from .compact import CompactScorer
from .disco2 import Disco2
from .encoded import EncodedScorer
from .frozen import FrozenScorer
from .network import Members
from .prompt import PromptedTransformer
from .surface import SurfaceScorer

_LOSSES = {"cross_entropy": losses.cross_entropy, "hinge": losses.hinge}


@registry.architectures("spacy_scripts.PairEnsemble.v1")
def pair_ensemble(members: dict[str, Any], detector: Model | None = None) -> Model:
    """Architectures that are trained apart, and whose scores are then weighted and added.

    `detector` learns whether a pair is related at all, beside the linear model that does so.
    """
    if not members:
        raise PipelineError("An ensemble needs at least one member.")
    model = _wrap({name: _only(member) for name, member in members.items()})
    model.attrs["detector"] = None if detector is None else _only(detector)
    return model


@registry.architectures("spacy_scripts.EncodedPairs.v1")
def encoded_pairs(width: int = 64, hidden: int = 128, dropout: float = 0.3) -> Model:
    """A small network over the shared encoder's vectors of the arguments."""
    return _wrap({"main": partial(EncodedScorer, width=width, hidden=hidden, dropout=dropout)})


@registry.architectures("spacy_scripts.FrozenPairs.v1")
def frozen_pairs(weights: str) -> Model:
    """A trained classifier, which is not trained further and is not saved again."""
    return _wrap({"main": partial(FrozenScorer, weights=weights)})


@registry.architectures("spacy_scripts.SurfacePairs.v1")
def surface_pairs(
    features: dict[str, float] | None = None, min_count: int = 3, l2: float = 2e-3
) -> Model:
    """A linear model over groups of features: "layout", "words" and "word_pairs"."""
    features = features or {"layout": 1.0, "words": 0.5}
    return _wrap({"main": partial(SurfaceScorer, features=features, min_count=min_count, l2=l2)})


@registry.architectures("spacy_scripts.CompactPairs.v1")
def compact_pairs(
    width: int = 128,
    word_width: int = 64,
    n_words: int = 20000,
    n_tuned: int = 1000,
    dropout: float = 0.2,
) -> Model:
    """A small convolutional network over words, tags and dependencies."""
    sizes: dict[str, Any] = {
        "width": width,
        "word_width": word_width,
        "n_words": n_words,
        "n_tuned": n_tuned,
    }
    return _wrap({"main": partial(CompactScorer, dropout=dropout, **sizes)})


@registry.architectures("spacy_scripts.Disco2.v1")
def disco2(
    width: int = 50,
    n_words: int = 30000,
    composition: str = "tree",
    entities: str = "coreferent",
    surface: Model | None = None,
    l2: float = 1e-4,
) -> Model:
    """Ji and Eisenstein's model. `width` is their K; `surface` is a `SurfacePairs`."""
    choices: dict[str, Any] = {"composition": composition, "entities": entities}
    features = None if surface is None else _only(surface)
    return _wrap(
        {"main": partial(Disco2, width=width, n_words=n_words, surface=features, l2=l2, **choices)}
    )


@registry.architectures("spacy_scripts.AttentionPairs.v1")
def attention_pairs(
    name: str = "sentence-transformers/all-MiniLM-L6-v2",
    embedder: str | None = "fast",
    dropout: float = 0.3,
) -> Model:
    """Lee and Goldwasser's classifier. Without an `embedder` it reads no events."""
    return _wrap({"main": partial(AttentionScorer, name=name, embedder=embedder, dropout=dropout)})


@registry.architectures("spacy_scripts.PromptedPairs.v1")
def prompted_pairs(
    name: str = "FacebookAI/roberta-base", rank: int = 8, n_layers: int = 8, max_pieces: int = 48
) -> Model:
    """A masked language model with adapters of this rank in its last `n_layers` layers."""
    sizes: dict[str, Any] = {"rank": rank, "n_layers": n_layers, "max_pieces": max_pieces}
    return _wrap({"main": partial(PromptedTransformer, name=name, **sizes)})


@registry.misc("spacy_scripts.PairObjective.v1")
def pair_objective(loss: str = "cross_entropy", connectives: float = 0.5) -> Callable[..., Any]:
    """A loss on senses, plus `connectives` times that of predicting the connective."""
    if loss not in _LOSSES:
        raise PipelineError(f"Unknown loss {loss!r}. Use one of: {', '.join(_LOSSES)}.")
    return partial(losses.pair_loss, loss=_LOSSES[loss], connectives=connectives)


def _wrap(members: Members) -> Model:
    return wrap_network("pair_network", {"members": members}, network_to_bytes, network_from_bytes)


def _only(model: object) -> Any:
    members = model.attrs.get("members", {}) if isinstance(model, Model) else {}
    if len(members) != 1:
        raise PipelineError(f"Expected one pair architecture, and no ensemble, but got {model!r}.")
    return next(iter(members.values()))

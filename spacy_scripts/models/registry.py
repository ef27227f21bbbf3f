"""The parts that a config can name. Each is also an entry point."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Model
from torch import nn

from ..annotations.labels import RELATIONS
from ..errors import PipelineError
from . import optimizers
from .checkpoint import network_from_bytes, network_to_bytes
from .context import AttentionContext
from .encoders import ComposedEncoder, Encoder, GRUEncoder
from .energies import Bilinear, TransE, TransR
from .losses import MarginLoss, SoftmaxLoss
from .network import ScriptNetwork
from .objective import Objective
from .overlap import WordOverlap
from .samplers import CorruptSampler, InBatchSampler
from .transformer import TransformerEncoder
from .vocabulary import Vocabulary
from .wrapper import wrap_network

# Sizes come from the data, so the config gives builders and not finished modules.
EncoderBuilder = Callable[[Vocabulary], Encoder]
EnergyBuilder = Callable[[int, int], nn.Module]
ContextBuilder = Callable[[int], nn.Module]


@registry.architectures("spacy_scripts.ScriptNetwork.v1")
def script_network(
    encoder: EncoderBuilder,
    energy: EnergyBuilder,
    context: ContextBuilder | None,
    overlap: bool,
    n_words: int,
    n_predicates: int,
) -> Model:
    """A Thinc model from events to vectors, around a `ScriptNetwork` of these parts."""
    build = partial(_build, encoder, energy, context, overlap, (n_words, n_predicates))
    return wrap_network("script_network", {"build": build}, network_to_bytes, network_from_bytes)


def _build(
    make_encoder: EncoderBuilder,
    make_energy: EnergyBuilder,
    make_context: ContextBuilder | None,
    overlap: bool,
    limits: tuple[int, int],
    vocabulary: Vocabulary,
    saved_encoder: Any = None,
) -> ScriptNetwork:
    vocabulary = vocabulary.limit(*limits)
    encoder = make_encoder(vocabulary)
    encoder.prepare(saved_encoder)
    return ScriptNetwork(
        vocabulary,
        encoder,
        make_energy(encoder.width, len(RELATIONS)),
        make_context(encoder.width) if make_context else None,
        WordOverlap(vocabulary, len(RELATIONS)) if overlap else None,
    ).eval()


@registry.architectures("spacy_scripts.GRUEncoder.v1")
def gru_encoder(width: int, word_width: int, part_width: int, hidden: int) -> EncoderBuilder:
    """The paper's encoder: a predicate table, two Bi-GRUs and one hidden layer."""
    return partial(
        GRUEncoder, width=width, word_width=word_width, part_width=part_width, hidden=hidden
    )


@registry.architectures("spacy_scripts.ComposedEncoder.v1")
def composed_encoder(
    width: int, word_width: int, hidden: int, n_affixes: int, dropout: float
) -> EncoderBuilder:
    """An encoder that builds predicates and arguments from their words."""
    return partial(
        ComposedEncoder,
        width=width,
        word_width=word_width,
        hidden=hidden,
        n_affixes=n_affixes,
        dropout=dropout,
    )


@registry.architectures("spacy_scripts.TransformerEncoder.v1")
def transformer_encoder(width: int, name: str) -> EncoderBuilder:
    """A pretrained transformer, by its name on huggingface.co or its folder."""
    return partial(TransformerEncoder, width=width, name=name)


@registry.architectures("spacy_scripts.TransE.v1")
def trans_e(p: int = 2) -> EnergyBuilder:
    """The energy of EventTransE."""
    return partial(TransE, p=p)


@registry.architectures("spacy_scripts.TransR.v1")
def trans_r(relation_width: int, p: int = 2) -> EnergyBuilder:
    """The energy of EventTransR."""
    return partial(TransR, relation_width=relation_width, p=p)


@registry.architectures("spacy_scripts.Bilinear.v1")
def bilinear() -> EnergyBuilder:
    """A bilinear form for each relation."""
    return Bilinear


@registry.architectures("spacy_scripts.AttentionContext.v1")
def attention_context(n_heads: int, hidden: int) -> ContextBuilder:
    """Attention over a chain's last eight events."""
    return partial(AttentionContext, n_heads=n_heads, hidden=hidden)


@registry.misc("spacy_scripts.Objective.v1")
def objective(
    loss: Callable[..., Any],
    sampler: Callable[..., Any],
    weights: dict[str, float],
    masking: float,
    mixed_precision: bool,
) -> Callable[..., Any]:
    """A loss over a sampler's rankings, each weighted by its name (by default 1)."""
    if unknown := set(weights) - {*RELATIONS, "context", "relation"}:
        raise PipelineError(
            f"The objective has weights for {sorted(unknown)}, but takes them only for "
            'relations, "context" and "relation".'
        )
    return Objective(loss, sampler, weights, masking, mixed_precision)


@registry.misc("spacy_scripts.MarginLoss.v1")
def margin_loss(margin: float = 1.0) -> Callable[..., Any]:
    """The paper's margin-based ranking loss."""
    return MarginLoss(margin)


@registry.misc("spacy_scripts.SoftmaxLoss.v1")
def softmax_loss() -> Callable[..., Any]:
    """Cross-entropy of the true triplet among its negatives."""
    return SoftmaxLoss()


@registry.misc("spacy_scripts.CorruptSampler.v1")
def corrupt_sampler() -> Callable[..., Any]:
    """The paper's sampler: one corrupted triplet for each true one."""
    return CorruptSampler()


@registry.misc("spacy_scripts.InBatchSampler.v1")
def in_batch_sampler() -> Callable[..., Any]:
    """All the batch's events as negatives."""
    return InBatchSampler()


@registry.misc("spacy_scripts.Adagrad.v1")
def adagrad() -> Callable[..., Any]:
    """The paper's optimiser."""
    return optimizers.adagrad


@registry.misc("spacy_scripts.Adam.v1")
def adam(
    weight_decay: float = 0.05, table_factor: float = 1.0, pretrained_factor: float = 0.1
) -> Callable[..., Any]:
    """AdamW, with sparse updates for embedding tables."""
    return partial(
        optimizers.adam,
        weight_decay=weight_decay,
        table_factor=table_factor,
        pretrained_factor=pretrained_factor,
    )

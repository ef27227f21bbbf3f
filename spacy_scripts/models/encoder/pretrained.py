"""Start the encoder from a pretrained BERT."""

from typing import Any

import torch

from ...errors import PipelineError
from .network import WINDOW, Encoder

_PARTS = {
    "mix": "attention.output.dense",
    "mixed": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "contracted": "output.LayerNorm",
}


@torch.no_grad()
def from_transformers(model: Any, tokenizer: Any) -> Encoder:
    """An encoder with the weights of a model of the `transformers` library."""
    config, state = model.config, model.state_dict()
    if config.model_type != "bert" or config.max_position_embeddings < WINDOW + 2:
        raise PipelineError(
            f"The encoder starts from a model of BERT's architecture that reads {WINDOW + 2} "
            f"word pieces or more, such as a MiniLM, and '{config.name_or_path}' is not one."
        )
    rows = tokenizer.get_vocab()
    encoder = Encoder(
        "\n".join(sorted(rows, key=rows.get)),
        lowercase=tokenizer.do_lower_case,
        width=config.hidden_size,
        depth=config.num_hidden_layers,
        heads=config.num_attention_heads,
        hidden=config.intermediate_size,
    )
    encoder.words.assign(state["embeddings.word_embeddings.weight"][: len(rows)])
    positions = state["embeddings.position_embeddings.weight"][: WINDOW + 2]
    encoder.positions.copy_(positions + state["embeddings.token_type_embeddings.weight"][0])
    encoder.norm.load_state_dict(model.embeddings.LayerNorm.state_dict())
    for n, layer in enumerate(encoder.layers):
        ours: dict[str, torch.Tensor] = {}
        for kind in ("weight", "bias"):
            theirs = f"encoder.layer.{n}.{{}}.{kind}".format
            ours |= {f"{name}.{kind}": state[theirs(part)] for name, part in _PARTS.items()}
            projections = [state[theirs(f"attention.self.{p}")] for p in ("query", "key", "value")]
            ours[f"attend.{kind}"] = torch.cat(projections)
        layer.load_state_dict(ours)
    return encoder

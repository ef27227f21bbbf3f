"""An event encoder that reads each event as a short sentence with a transformer."""

import json
from collections.abc import Sequence
from typing import Any

import torch
from thinc.api import get_torch_default_device
from torch import Tensor, nn

from ..annotations.records import EventTuple
from .batch import EventBatch
from .encoders import Encoder
from .pretrained import import_transformers, load_pretrained
from .vocabulary import Vocabulary, event_words

_MAX_PIECES = 24


class PooledTransformer(nn.Module):
    """Events in, the mean of each one's final states out.

    Its saved state includes the tokenizer, so a trained model loads without a download.
    """

    def fetch(self, name: str) -> None:
        """Load a pretrained model from huggingface.co or from a folder."""
        model, tokenizer = load_pretrained(name)
        self._adopt(model.to(get_torch_default_device()), tokenizer.backend_tokenizer.to_str())

    def describe(self) -> dict[str, Any]:
        """Everything but the weights, as plain data."""
        config = json.loads(self.model.config.to_json_string(use_diff=False))
        return {"config": config | {"_name_or_path": ""}, "tokenizer": self.tokenizer.to_str()}

    def rebuild(self, description: dict[str, Any]) -> None:
        """The reverse of `describe`, with untrained weights."""
        transformers = import_transformers()
        config = transformers.AutoConfig.for_model(**description["config"])
        model = transformers.AutoModel.from_config(config)
        self._adopt(model.float(), description["tokenizer"])

    def forward(self, events: Sequence[EventTuple]) -> Tensor:
        pieces = self.tokenizer.encode_batch([" ".join(event_words(event)) for event in events])
        ids = torch.tensor([p.ids for p in pieces], device=self.model.device)
        mask = torch.tensor([p.attention_mask for p in pieces], device=ids.device)
        states = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        return (states.float() * mask.unsqueeze(2)).sum(1) / mask.sum(1, keepdim=True)

    def _adopt(self, model: Any, tokenizer: str) -> None:
        from tokenizers import Tokenizer

        self.model = model
        self.tokenizer = Tokenizer.from_str(tokenizer)
        self.tokenizer.enable_truncation(_MAX_PIECES)
        self.tokenizer.enable_padding(pad_id=model.config.pad_token_id or 0)


class TransformerEncoder(Encoder):
    """e = LayerNorm(W mean(transformer("subject predicate object")))"""

    def __init__(self, vocabulary: Vocabulary, width: int, name: str) -> None:
        super().__init__()
        self.width = width
        self.words = None
        self.name = name
        self.transformer = PooledTransformer()

    def prepare(self, description: Any) -> None:
        if description is None:
            self.transformer.fetch(self.name)
        else:
            self.transformer.rebuild(description)
        hidden = self.transformer.model.config.hidden_size
        self.output = nn.Sequential(nn.Linear(hidden, self.width), nn.LayerNorm(self.width))

    def describe(self) -> Any:
        return self.transformer.describe()

    def forward(self, batch: EventBatch) -> Tensor:
        return self.output(self.transformer(batch.events))

"""The classifier of Lee and Goldwasser (2019, section 4.3)."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ...linguistics.implicit.pairs import Pair, spell
from ..checkpoint import network_from_bytes, network_to_bytes, read_network
from ..network import ScriptNetwork
from .pretrained import PretrainedScorer
from .scorer import Labels
from .words import WordVectors

_MAX_PIECES = 128


class Attention(nn.Module):
    """sum_i softmax(w . x_i + b)[i] x_i for each set of vectors; zeros for an empty one."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, 1)

    def forward(self, sets: Sequence[Tensor]) -> Tensor:
        x = pad_sequence(list(sets), batch_first=True).to(self.query.weight)
        lengths = torch.tensor([len(rows) for rows in sets], device=x.device)
        padding = torch.arange(x.shape[1], device=x.device) >= lengths[:, None]
        weights = self.query(x).masked_fill(padding[:, :, None], -1e4).softmax(1)
        return (weights * x).sum(1)


class AttentionScorer(PretrainedScorer):
    """Layers of 256 and 128 over each argument's attended words and attended events.

    Words have the contextual vectors of a frozen transformer. Events have those of the script
    model `embedder`, of which the scorer saves its own copy.
    """

    def __init__(self, labels: Labels, *, name: str, embedder: str | None, dropout: float) -> None:
        super().__init__(labels, name)
        self.embedder, self.dropout = embedder, dropout
        self.events: ScriptNetwork | None = None

    def start(self, pairs: Sequence[Pair], vectors: Callable[[], WordVectors]) -> None:
        if self.embedder is not None:
            data = bytearray(network_to_bytes(read_network(self.embedder)))
            self._adopt(torch.frombuffer(data, dtype=torch.uint8))
        super().start(pairs, vectors)

    def restore(self, description: Any, state: dict[str, Tensor]) -> None:
        if self.embedder is not None:
            self._adopt(state["embedder_file"])
        super().restore(description, state)

    def build(self) -> None:
        widths = [self.transformer.config.hidden_size]
        widths += [self.events.encoder.width] if self.events else []
        self.attention = nn.ModuleList(map(Attention, widths))
        self.output = nn.Sequential(
            nn.Dropout(self.dropout),
            nn.Linear(2 * sum(widths), 256),
            nn.ReLU(),
            nn.Dropout(self.dropout),
            nn.Linear(256, 128),
            nn.ReLU(),
            nn.Linear(128, self.labels.width),
        )

    def borrowed(self) -> set[str]:
        return super().borrowed() | {key for key in self.state_dict() if key.startswith("events.")}

    @torch.no_grad()
    def read(self, pair: Pair) -> list[list[Tensor]]:
        """The word vectors of both arguments and then, if there is an embedder, their events'."""
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        pieces = (self.pieces(spell(pair.parse, argument.tokens)) for argument in pair.arguments)
        states = self.states([[first, *ids[:_MAX_PIECES], last] for ids in pieces])
        found = [[rows.half().cpu() for rows in states]]
        if self.events:
            embed, event_at = self.events.eval(), pair.reading.event_at
            stories = ([event_at[i] for i in a.tokens if i in event_at] for a in pair.arguments)
            found.append([embed(story).cpu() for story in stories])
        return found

    def forward(self, pairs: Sequence[list[list[Tensor]]]) -> Tensor:
        attended = [
            attend([rows for pair in pairs for rows in pair[kind]]).reshape(len(pairs), -1)
            for kind, attend in enumerate(self.attention)
        ]
        return self.output(torch.cat(attended, 1))

    def _adopt(self, data: Tensor) -> None:
        self.register_buffer("embedder_file", data)
        self.events = network_from_bytes(data.numpy().tobytes(), "the classifier's embedder")
        self.events.requires_grad_(False)

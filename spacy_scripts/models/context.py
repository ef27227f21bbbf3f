"""Read a protagonist's events so far as one vector."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

CONTEXT_LENGTH = 8
NO_EVENT = -1


class AttentionContext(nn.Module):
    """Attention over a story's events, by what each is and how long ago it was."""

    def __init__(self, width: int, n_heads: int, hidden: int) -> None:
        super().__init__()
        self.salience = nn.Linear(width, n_heads, bias=False)
        slopes = torch.linspace(0, 1, n_heads)
        self.recency = nn.Parameter(-torch.arange(CONTEXT_LENGTH).unsqueeze(1) * slopes)
        self.lengths = nn.Parameter(torch.zeros(CONTEXT_LENGTH, width))
        self.mix = nn.Sequential(nn.Linear(3 * width, hidden), nn.GELU(), nn.Linear(hidden, width))

    def forward(self, vectors: Tensor, stories: Tensor) -> Tensor:
        """(N, width) and (Q, L) -> (Q, width).

        A row of `stories` indexes `vectors`, latest event first, padded with `NO_EVENT`.
        """
        present, rows = stories != NO_EVENT, stories.clamp(min=0)
        lengths = present.sum(1, keepdim=True)
        logits = F.embedding(rows, self.salience(vectors)) + self.recency[: stories.shape[1]]
        weights = logits.masked_fill(~present.unsqueeze(2), -torch.inf).softmax(1)
        events = F.embedding(rows, vectors) * present.unsqueeze(2)
        width, n_heads = events.shape[2], weights.shape[2]
        padded = F.pad(events, (0, -width % n_heads)) if width % n_heads else events
        by_head = padded.unflatten(2, (n_heads, -1))
        attended = (by_head * weights.unsqueeze(3)).sum(1).flatten(1)[:, :width]
        mean = events.sum(1) / lengths
        latest = events[:, 0] + F.embedding(lengths.squeeze(1) - 1, self.lengths)
        return attended + self.mix(torch.cat([attended, mean, latest], dim=1))

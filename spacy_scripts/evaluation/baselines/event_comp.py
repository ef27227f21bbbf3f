"""EventComp (Granroth-Wilding and Clark 2016): a Siamese network over skip-gram vectors."""

from array import array
from collections.abc import Iterable
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...annotations.labels import Relation
from ...annotations.story import Story
from ...models.context import CONTEXT_LENGTH
from ...reasoning.scorer import Events, Scorer
from .vectors import SkipGram

_BATCH_SIZE = 1024
_EPOCHS = 3
_MAX_STEPS = 4000


class _Network(nn.Module):
    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.from_numpy(vectors))
        self.event = nn.Sequential(
            nn.Linear(3 * vectors.shape[1], 300), nn.Tanh(), nn.Linear(300, 150), nn.Tanh()
        )
        self.pair = nn.Sequential(
            nn.Linear(300, 400), nn.ReLU(), nn.Linear(400, 200), nn.ReLU(), nn.Linear(200, 1)
        )

    def forward(self, heads: Tensor, tails: Tensor) -> Tensor:
        """Word rows (..., 3) that broadcast together -> the logit that they share a chain."""
        events = (self.event(self.words(rows).flatten(-2)) for rows in (heads, tails))
        return self.pair(torch.cat(torch.broadcast_tensors(*events), dim=-1)).squeeze(-1)


class EventComp(Scorer):
    """Trained to tell an event that comes later in a chain from a random one."""

    def __init__(self, skip_gram: SkipGram, stories: Iterable[Story], device: str) -> None:
        self._skip_gram, self._device = skip_gram, device
        rows, later = array("i"), array("i")
        for story in stories:
            for chain in story.content_chains():
                later.extend(reversed(range(len(chain))))
                rows.extend(r for i, slot in chain for r in skip_gram.rows(story.events[i], slot))
        torch.manual_seed(0)
        self._network = _Network(skip_gram.vectors).to(device)
        self._train(self._tensor(np.array(rows).reshape(-1, 3)), self._tensor(np.array(later)))

    @torch.no_grad()
    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        left, right = (self._tensor(self._skip_gram.guess_rows(heads, s)) for s in (heads, tails))
        return np.asarray(self._network(left[:, None], right[None]).cpu())

    def _train(self, events: Tensor, later: Tensor) -> None:
        """`later` counts, for each event, those after it in its chain."""
        optimizer = torch.optim.Adam(self._network.parameters())
        starts = later.nonzero().squeeze(1)
        epochs = (starts[torch.randperm(len(starts))] for _ in range(_EPOCHS if len(starts) else 0))
        for heads in islice((b for epoch in epochs for b in epoch.split(_BATCH_SIZE)), _MAX_STEPS):
            reach = later[heads].clamp(max=CONTEXT_LENGTH)
            true = heads + 1 + (torch.rand_like(reach.float()) * reach).long()
            false = torch.randint_like(heads, len(events))
            logits = self._network(events[heads], events[torch.stack([true, false])])
            (F.softplus(-logits[0]) + F.softplus(logits[1])).mean().backward()
            optimizer.step()
            optimizer.zero_grad()

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).long().to(self._device)

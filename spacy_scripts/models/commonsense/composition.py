"""Event vectors that are close only if predicate, subject and object are all close."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...annotations.records import EventTuple
from ..encoders import ComposedEncoder
from ..network import ScriptNetwork


class Phrases(NamedTuple):
    """N events as the vectors of their distinct phrases, and each event's rows among them."""

    names: Sequence[str]
    predicates: Tensor
    arguments: Tensor
    rows: Tensor

    @classmethod
    @torch.no_grad()
    def of(cls, network: ScriptNetwork, events: Sequence[EventTuple]) -> "Phrases":
        """Look at least one event up in the network's tables."""
        assert isinstance(network.encoder, ComposedEncoder)
        batch = network.batch(events)
        predicates, arguments = network.encoder.phrases(batch)
        rows = torch.stack([batch.predicate, batch.subject, batch.object])
        names = list(dict.fromkeys(event[0] for event in events))
        return cls(names, predicates.cpu(), arguments.cpu(), rows.cpu())


class EventComposer(nn.Module):
    """e = [cos a, sin a], where a = P(predicate) + S(subject) + O(object)

    Adding angles multiplies points on the unit circle, so the cosine of two events is about
    the product of what their slots have in common. `opposed` words have a vector of their
    own, as antonyms stand in the same contexts and word vectors cannot tell them apart.
    """

    def __init__(self, word_width: int, width: int, hidden: int, opposed: Sequence[str]) -> None:
        super().__init__()
        self._rows = {word: row for row, word in enumerate(opposed, start=1)}
        self.polarity = nn.Embedding(len(opposed) + 1, 16, padding_idx=0)
        nn.init.normal_(self.polarity.weight[1:], std=0.01)
        self.negation = nn.Parameter(torch.randn(width // 2) / 2)
        self.predicate = _network(3 * word_width + 16, hidden, width // 2)
        self.argument = _network(2 * word_width, hidden, width)

    def forward(self, phrases: Phrases) -> Tensor:
        """-> (N, width), of unit length"""
        verbs = [name.removeprefix("not_").partition("_")[0] for name in phrases.names]
        polarity = self.polarity(torch.tensor([self._rows.get(verb, 0) for verb in verbs]))
        negated = torch.tensor([name.startswith("not_") for name in phrases.names])
        predicates = self.predicate(torch.cat([4 * phrases.predicates, 4 * polarity], dim=1))
        predicates = predicates + negated[:, None] * self.negation
        slots = (predicates, *self.argument(4 * phrases.arguments).chunk(2, dim=1))
        angles = sum(F.embedding(*pair) for pair in zip(phrases.rows, slots, strict=True))
        assert isinstance(angles, Tensor)
        return torch.cat([angles.cos(), angles.sin()], dim=1) / angles.shape[1] ** 0.5


def _network(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))

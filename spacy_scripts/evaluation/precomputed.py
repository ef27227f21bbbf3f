"""Embed all the events of a question set at once, which is many times faster than one by one."""

from collections.abc import Callable

import torch
from torch import Tensor

from ..models.network import Encoded, ScriptNetwork
from ..reasoning.scorer import Events, NetworkScorer

_BATCH_SIZE = 512


class EventTable:
    """The vectors of a fixed set of events, on the CPU."""

    @torch.no_grad()
    def __init__(self, embed: Callable[[Events], Tensor], events: Events) -> None:
        # Batches of like length need little padding.
        distinct = sorted(dict.fromkeys(events), key=lambda event: len(str(event)))
        starts = range(0, len(distinct), _BATCH_SIZE)
        self._rows = {event: row for row, event in enumerate(distinct)}
        self._vectors = torch.cat([embed(distinct[i : i + _BATCH_SIZE]).cpu() for i in starts])

    def __getitem__(self, events: Events) -> Tensor:
        return self._vectors[[self._rows[event] for event in events]]


class PrecomputedScorer(NetworkScorer):
    """A network that embeds `events` on `device`, and then scores those on the CPU."""

    def __init__(self, network: ScriptNetwork, events: Events, device: str) -> None:
        self._table = EventTable(network.to(device), events)
        super().__init__(network.cpu())

    def _encoded(self, events: Events) -> Encoded:
        return self.network.encode(events, self._table[events])

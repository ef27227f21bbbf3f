"""Turn a batch of stories into the triplets that a network is trained on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..annotations.labels import WINDOW, Relation
from ..annotations.records import EventTuple
from ..annotations.story import Chain, Story, with_mention
from .context import CONTEXT_LENGTH, NO_EVENT


@dataclass(frozen=True)
class Triplets:
    """The N events of some stories, each once, and the links between them by index.

    origin (N,): which work each event is from or, if all are from one, which story.
    pairs: for each relation that occurs, (2, P) heads and tails.
    contexts (Q, CONTEXT_LENGTH), continuations (Q,): the events so far of a chain, latest
        first and padded with `NO_EVENT`, and the event that came next.
    """

    events: list[EventTuple]
    origin: Tensor
    pairs: dict[Relation, Tensor]
    contexts: Tensor
    continuations: Tensor

    def __len__(self) -> int:
        return sum(pairs.shape[1] for pairs in self.pairs.values())


def make_triplets(
    stories: Sequence[Story], device: torch.device, mention: str | None = None
) -> Triplets:
    """Index the stories. With a `mention`, it stands for the protagonist of every chain."""
    events: list[EventTuple] = []
    story_of: list[int] = []
    members: list[int] = []
    chain_of: list[int] = []
    links: dict[Relation, list[tuple[int, int]]] = defaultdict(list)
    for number, story in enumerate(stories):
        offset = len(events)
        events.extend(story.events)
        story_of.extend([number] * len(story.events))
        for head, tail, relation in story.links:
            links[relation].append((offset + head, offset + tail))
        chains = story.content_chains()
        for chain in _disjoint(chains) if mention else chains:
            chain_of.extend([len(members)] * len(chain))
            members.extend(offset + i for i, _ in chain)
            for i, slot in chain if mention else ():
                events[offset + i] = with_mention(story.events[i], slot, mention)

    in_text, in_chains = np.arange(len(events)), np.array(members, dtype=np.int64)
    contexts = _preceding(in_chains, np.array(chain_of), CONTEXT_LENGTH)
    pairs = {
        Relation.NEXT: _pairs(_preceding(in_text, np.array(story_of), WINDOW), in_text),
        Relation.COREF_NEXT: _pairs(contexts[:, :WINDOW], in_chains),
        **{relation: np.array(found).T for relation, found in links.items()},
    }
    continued = contexts[:, 0] != NO_EVENT
    return Triplets(
        events=events,
        origin=torch.from_numpy(_origins(stories)[story_of]).to(device),
        pairs={r: torch.from_numpy(p).to(device) for r, p in pairs.items() if p.size},
        contexts=torch.from_numpy(contexts[continued]).to(device),
        continuations=torch.from_numpy(in_chains[continued]).to(device),
    )


def _origins(stories: Sequence[Story]) -> np.ndarray:
    names = [story.work or f"story {i}" for i, story in enumerate(stories)]
    works, origins = np.unique(names, return_inverse=True)
    return origins if len(works) > 1 else np.arange(len(stories))


def _disjoint(chains: Sequence[Chain]) -> list[Chain]:
    """Leave each event in its longest chain alone, so that it has one protagonist."""
    taken: set[int] = set()
    kept: list[Chain] = []
    for chain in sorted(chains, key=len, reverse=True):
        rest = [link for link in chain if link[0] not in taken]
        if len(rest) > 1:
            kept.append(rest)
            taken.update(i for i, _ in rest)
    return kept


def _preceding(items: np.ndarray, groups: np.ndarray, length: int) -> np.ndarray:
    """For each item, the `length` items before it in its group, nearest first."""
    table = np.full((len(items), length), NO_EVENT, dtype=np.int64)
    for back in range(1, length + 1):
        same = groups[back:] == groups[:-back]
        table[back:, back - 1] = np.where(same, items[:-back], NO_EVENT)
    return table


def _pairs(preceding: np.ndarray, items: np.ndarray) -> np.ndarray:
    rows, columns = np.nonzero(preceding != NO_EVENT)
    return np.stack([preceding[rows, columns], items[rows]])

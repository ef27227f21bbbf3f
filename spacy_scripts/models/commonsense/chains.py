"""Rescore a chain's next event by how it shares its participants with the chain."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...annotations.records import EventTuple
from ...linguistics.coreference.words import PRONOUNS
from ..batch import pad
from ..context import CONTEXT_LENGTH, NO_EVENT
from ..network import Encoded, ScriptNetwork
from ..vocabulary import headword
from .composition import Phrases

Events = Sequence[EventTuple]

_FEATURES = 43
_NOMINATIVE, _ACCUSATIVE = (
    frozenset(s.split()) for s in ("i he she we they", "me him her us them")
)


class ChainScorer(nn.Module):
    """score = the script network's, with less word overlap, plus a learned correction

    The network rewards any word that an event shares with the chain. This one learns that a
    shared argument counts only in a slot where it fits.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.event = nn.Sequential(nn.Dropout(0.3), nn.Linear(width, hidden // 4))
        self.mix = nn.Sequential(
            nn.Linear(_FEATURES + hidden // 4, hidden),
            nn.GELU(),
            nn.Linear(hidden, hidden // 2),
            nn.GELU(),
            nn.Linear(hidden // 2, 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        """(..., features + width) -> (...)"""
        scalars, vectors = features[..., :_FEATURES], features[..., _FEATURES:]
        correction = self.mix(torch.cat([scalars, self.event(vectors) / 4], dim=-1))
        return 3 * scalars[..., 0] + scalars[..., 1] + correction.squeeze(-1)


@torch.no_grad()
def chain_features(
    network: ScriptNetwork, stories: Sequence[Events], tails: list[Events]
) -> Tensor:
    """(Q, T, features + width) for Q stories with T candidates each."""
    stories = [story[::-1][:CONTEXT_LENGTH] for story in stories]
    events = [event for part in (*stories, *tails) for event in part]
    edges = list(accumulate(map(len, stories), initial=0))
    context = torch.from_numpy(pad([range(*edge) for edge in pairwise(edges)], NO_EVENT))
    rows, own = torch.arange(edges[-1], len(events)), torch.arange(len(stories))
    encoded = network.encode(events)
    whole, plain = (
        -network.context_energies(e, context.to(network.device), rows.to(network.device))
        .cpu()
        .unflatten(1, (len(stories), -1))[own, own]
        for e in (encoded, Encoded(encoded.vectors, None))
    )
    rows = rows.view(len(stories), -1)
    likeness = _likeness(Phrases.of(network, events), context, rows)
    shared = torch.tensor(
        [_shared(story, some) for story, some in zip(stories, tails, strict=True)]
    )
    scores = torch.stack([plain, whole - plain], dim=2) / 3
    return torch.cat([scores, likeness, shared, encoded.vectors.cpu()[rows]], dim=2)


def _likeness(phrases: Phrases, context: Tensor, rows: Tensor) -> Tensor:
    """(Q, T, 6): the highest and the mean cosine of each slot's head word with the story's."""
    width = phrases.arguments.shape[1] // 2
    tables = (phrases.predicates, phrases.arguments, phrases.arguments)
    slots = [F.normalize(t[:, :width])[r] for t, r in zip(tables, phrases.rows, strict=True)]
    context = torch.where(context == NO_EVENT, context[:, :1], context)
    arguments = torch.cat([slots[1][context], slots[2][context]], dim=1)
    cosines = [
        slot[rows] @ seen.mT
        for slot, seen in zip(slots, (slots[0][context], arguments, arguments), strict=True)
    ]
    return torch.stack([f for c in cosines for f in (c.amax(2), 3 * c.mean(2))], dim=2)


def _shared(story: Events, tails: Events) -> list[list[float]]:
    """What each tail's slots have in common with the story, whose latest event is first."""
    subjects, objects = (Counter(event[slot] for event in story) for slot in (1, 2))
    mentions = [mention for event in story for mention in event[1:] if mention]
    hero = Counter(mentions).most_common(1)[0][0] if mentions else None
    heads = set(map(headword, mentions))
    families = Counter(PRONOUNS.get(mention.partition(" ")[0]) for mention in mentions)
    predicates = {event[0] for event in story}

    def slot(mention: str | None) -> list[float]:
        if mention is None:
            return [1.0] + [0.0] * 12
        family = PRONOUNS.get(mention.partition(" ")[0])
        return [
            0.0,
            math.log1p(subjects[mention]),
            math.log1p(objects[mention]),
            mention == hero,
            mention == story[0][1],
            mention == story[0][2],
            headword(mention) in heads,
            mention in _NOMINATIVE,
            mention in _ACCUSATIVE,
            family is not None,
            math.log1p(families[family]) if family else 0.0,
            math.log1p(mention.count(" ")),
            mention.startswith(("a ", "an ")),
        ]

    of_story = [math.log(len(story)), hero in PRONOUNS, subjects[hero] / len(story)]
    of_story += [math.log1p(families[family]) for family in ("he", "she")]
    return [
        [
            *slot(subject),
            *slot(object_),
            subject == object_,
            predicate in predicates,
            predicate == story[0][0],
            (predicate, subject, object_) in story,
            *of_story,
        ]
        for predicate, subject, object_ in tails
    ]

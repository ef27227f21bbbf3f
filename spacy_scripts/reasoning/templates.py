"""The common events that a model knows, encoded once, and what can fill their slots."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ..annotations.labels import RELATIONS, Relation
from ..annotations.records import EventTuple
from ..annotations.story import LIGHT_PREDICATES, OBJECT, SUBJECT, with_mention
from ..models.network import ScriptNetwork
from ..models.vocabulary import PARTICIPANT
from .scorer import Events

THING = "it"
NOBODY, PERSON, IT = range(3)
"""The ids of the fillers `None`, `PARTICIPANT` and `THING`. Nouns have the higher ids."""

# A score says how much the story raises an event's odds, which favours oddities, while
# the event's full probability favours "know" and "go". This share of log frequency is between.
_FREQUENCY_WEIGHT = 0.25
# Some events are likely reasons or results of anything. They lose this share of that score.
_GENERALITY_WEIGHT = 0.4
_BACKGROUND = 64
_BATCH_SIZE = 4096
_KIN = 30
_VAGUE = frozenset(
    "that which who whom what whose this these those there one all some "
    "his its my our their".split()
)


class Templates:
    """N events with open slots, as the network's present weights see them.

    vectors (N, width): each with "they" and "the thing" in its slots.
    predicates (N,): ids in `predicate_ids`.
    subjects, objects (N,): indices into `fillers`.
    """

    def __init__(self, network: ScriptNetwork) -> None:
        self._network = network
        counts = _usable(network.vocabulary.templates)
        self.events = list(counts)
        self.vectors = embed(network, [_generic(event) for event in counts])
        self.predicate_ids = {p: i for i, p in enumerate(dict.fromkeys(e[0] for e in counts))}
        self.predicates = np.array([self.predicate_ids[e[0]] for e in counts], dtype=np.intp)
        arguments = [argument for event in counts for argument in event[1:]]
        self.fillers = list(dict.fromkeys([None, PARTICIPANT, THING, *arguments]))
        ids = {filler: i for i, filler in enumerate(self.fillers)}
        self.subjects, self.objects = (
            np.array([ids[event[slot]] for event in counts], dtype=np.intp)
            for slot in (SUBJECT, OBJECT)
        )
        self.has_things = THING in arguments
        nouns = embed(network, [("be", noun, None) for noun in self.fillers[IT:]])
        self._centre = nouns.mean(0)
        self._nouns = F.normalize(nouns - self._centre)
        self._frequencies = _FREQUENCY_WEIGHT * np.log(list(counts.values()), dtype=np.float32)
        self._priors: dict[Relation, np.ndarray] = {}

    def prior(self, relation: Relation) -> np.ndarray:
        """(N,): the part of each template's score that does not depend on the story."""
        if relation not in self._priors:
            anything = self.vectors[:: max(len(self.events) // _BACKGROUND, 1)]
            energies = self._network.energy(anything, self.vectors, RELATIONS.index(relation))
            general = -energies.float().mean(0).cpu().numpy()
            self._priors[relation] = self._frequencies - _GENERALITY_WEIGHT * general
        return self._priors[relation]

    def kin(self, things: Sequence[str]) -> list[list[int]]:
        """For each thing, the fillers most like it: "the ship" and "the boat" for a ferry."""
        vectors = embed(self._network, [("be", thing, None) for thing in things])
        likeness = (vectors - self._centre) @ self._nouns.T
        return list((likeness.topk(min(_KIN, len(self._nouns))).indices + IT).tolist())


def embed(network: ScriptNetwork, events: Events) -> Tensor:
    """The vectors of any number of events, in bounded working memory."""
    starts = range(0, max(len(events), 1), _BATCH_SIZE)
    return torch.cat([network(events[start : start + _BATCH_SIZE]) for start in starts])


def _usable(templates: Sequence[tuple[EventTuple, int]]) -> dict[EventTuple, int]:
    """The templates that tell something about a participant, with their counts."""
    concrete = {
        (event[0], slot)
        for event, _ in templates
        for slot in (SUBJECT, OBJECT)
        if event[slot] not in (None, THING, PARTICIPANT, *_VAGUE)
    }

    def is_usable(event: EventTuple) -> bool:
        # In "it rained" and "it seemed", where no noun ever stands, "it" is nothing.
        dummy = any(event[s] == THING and (event[0], s) not in concrete for s in (SUBJECT, OBJECT))
        vague = any(a in _VAGUE or a.startswith(("my ", "your ")) for a in event[1:] if a)
        return not (dummy or vague or event[0] in LIGHT_PREDICATES)

    usable = {event: count for event, count in templates if is_usable(event)}
    if any(PARTICIPANT in event for event in usable):
        return usable
    # Chains that a user extracted may have names in place of all pronouns.
    return {with_mention(e, SUBJECT if e[1] else OBJECT, PARTICIPANT): n for e, n in usable.items()}


def _generic(template: EventTuple) -> EventTuple:
    predicate, subject, object_ = template
    subjects: dict[str | None, str] = {PARTICIPANT: "they", THING: "the thing"}
    objects = subjects | {PARTICIPANT: "them"}
    return predicate, subjects.get(subject, subject), objects.get(object_, object_)

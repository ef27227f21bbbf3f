"""The parts that give a script network common sense, and their weights file."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from ...annotations.labels import DISCOURSE_RELATIONS, RELATIONS
from ...errors import InputError
from ...weights import checksum, halve, load_state, pack, unpack
from ..encoder.checkpoint import load_encoder
from ..encoder.network import Encoder
from .chains import ChainScorer
from .composition import EventComposer
from .energy import SentenceEnergy
from .store import SOURCES, Store

FILE_NAME = "commonsense.safetensors"
FORMAT_VERSION = 1

EVIDENCE = (
    *("bias", "vote", "support", "nearest", "familiarity", "same_roles", "same_verb", "stray_word"),
    *("score", "frequency", "likeness", "length", "new_noun", "no_slot"),
    *SOURCES,
    *("stand_in", "unseen_words", "lost_words", "loose_it"),
)
"""What a prediction's confidence is a logistic function of."""


class Mixer(nn.Module):
    """The weights that add the parts' scores up.

    scores (relations, 3): of the script network's score, the sentence energy and the cosine.
    relations (2,), priors (discourse relations,): of the first two, to choose a relation.
    confidence: of each item of `EVIDENCE`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.scores = nn.Parameter(torch.tensor([[1.0, 0.0, 0.0]] * len(RELATIONS)))
        self.relations = nn.Parameter(torch.tensor([1.0, 0.0]))
        self.priors = nn.Parameter(torch.zeros(len(DISCOURSE_RELATIONS)))
        self.confidence = nn.Parameter(torch.zeros(len(EVIDENCE)))

    def relation_logits(self, parts: Tensor) -> Tensor:
        """(..., discourse relations, 2) -> (..., discourse relations)"""
        return parts @ self.relations + self.priors


class Commonsense:
    """Frozen parts, on the CPU. It is no module, so a network that holds it does not train it.

    `config` has each part's arguments, and the checksum of the encoder that they listen to.
    """

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.composer = EventComposer(**config["composer"])
        self.chains = ChainScorer(**config["chains"])
        self.energy = SentenceEnergy(**config["energy"])
        self.mixer = Mixer()
        self.store = Store(**config["store"], width=config["energy"]["width"])

    @property
    def modules(self) -> nn.ModuleDict:
        """All the parts."""
        names = ("composer", "chains", "energy", "mixer", "store")
        return nn.ModuleDict({name: getattr(self, name) for name in names})

    @cached_property
    def encoder(self) -> Encoder:
        """The shared encoder with the energy's adapters. Event vectors do not need it."""
        encoder = load_encoder()
        if checksum(encoder.state_dict()) != self.config["encoder"]:
            raise InputError(
                "This script model was trained on the encoder of another release of spacy-scripts. "
                "Use that release, or run `spacy-scripts train-commonsense` again."
            )
        return self.energy.adapters.adapt(encoder)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "encoder"}

    def to_bytes(self) -> bytes:
        """The contents of a weights file, in half precision."""
        config = self.config | {"store": self.store.sizes}
        state = halve(self.modules.state_dict(), rounding=True)
        return pack(state, {"version": FORMAT_VERSION, "commonsense": config})


def from_bytes(data: bytes, origin: str) -> Commonsense:
    """The reverse of `Commonsense.to_bytes`. `origin` names the data in errors."""
    tensors, description = unpack(
        data, origin, what="a script model", key="commonsense", version=FORMAT_VERSION
    )
    # Building draws initial weights; the user's random state must not notice.
    with torch.random.fork_rng(devices=[]):
        commonsense = Commonsense(description["commonsense"])
    load_state(commonsense.modules.eval().requires_grad_(False), tensors, origin)
    return commonsense

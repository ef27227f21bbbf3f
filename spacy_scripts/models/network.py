"""The script network: an encoder, an energy function and their optional companions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..annotations.labels import RELATIONS, Relation
from ..annotations.records import EventTuple
from .batch import EventBatch, make_batch
from .context import CONTEXT_LENGTH
from .encoders import Encoder
from .forks import guard_fork
from .overlap import Terms, WordOverlap
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from .commonsense.network import Commonsense


class Encoded(NamedTuple):
    """N events, ready to be scored against each other by their indices."""

    vectors: Tensor
    terms: Terms | None


class ScriptNetwork(nn.Module):
    """Embeds events and scores relations between them. Lower energy is more plausible.

    `config` is the config block that builds it, which is saved with its weights. `commonsense`
    has the parts that were trained on top of these very weights, if there are any.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        encoder: Encoder,
        energy: nn.Module,
        context: nn.Module | None,
        overlap: WordOverlap | None,
    ) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.encoder = encoder
        self.energy = energy
        self.context = context
        self.overlap = overlap
        self.config: dict[str, Any] = {}
        self.commonsense: Commonsense | None = None

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return next(self.parameters()).device

    def draw_xavier(self) -> None:
        """Draw the predicate table and the energy's matrices anew (Glorot and Bengio 2010)."""
        for name, weight in self.named_parameters():
            if name.startswith(("energy.", "encoder.predicates.")) and weight.ndim == 2:
                nn.init.xavier_uniform_(weight)

    def forward(self, events: Sequence[EventTuple]) -> Tensor:
        """N events -> (N, width)"""
        if not events:
            return torch.zeros(0, self.encoder.width, device=self.device)
        return self.encoder(self.batch(events))

    def encode(self, events: Sequence[EventTuple], vectors: Tensor | None = None) -> Encoded:
        """Prepare at least one event for scoring, with its `vectors` if they are known."""
        if vectors is not None and self.overlap is None:
            return Encoded(vectors, None)
        batch = self.batch(events)
        terms = self.overlap.terms(batch) if self.overlap else None
        return Encoded(self.encoder(batch) if vectors is None else vectors, terms)

    def energies(
        self, encoded: Encoded, heads: Tensor, tails: Tensor, relation: Relation
    ) -> Tensor:
        """The energy of every head with every tail: (H,) and (T,) -> (H, T)."""
        vectors = F.embedding(heads, encoded.vectors)
        return self._score(encoded, vectors, heads.unsqueeze(1), tails, relation)

    def pair_energies(self, encoded: Encoded, pairs: Tensor, relation: Relation) -> Tensor:
        """The energy of each head with its own tail: (2, N) -> (N,)."""
        (heads, rows), (tails, columns) = (side.unique(return_inverse=True) for side in pairs)
        shortcut = getattr(self.energy, "pairs", None)
        if shortcut is None or self.overlap is not None:
            return self.energies(encoded, heads, tails, relation)[rows, columns]
        vectors = (F.embedding(side, encoded.vectors) for side in (heads, tails))
        found: Tensor = shortcut(*vectors, RELATIONS.index(relation), torch.stack([rows, columns]))
        return found.float()

    def context_energies(self, encoded: Encoded, stories: Tensor, tails: Tensor) -> Tensor:
        """The `coref_next` energy of each tail after each story: (Q, L) and (T,) -> (Q, T).

        The stories are as `AttentionContext` takes them.
        """
        assert self.context is not None
        vectors = self.context(encoded.vectors, stories)
        return self._score(encoded, vectors, stories, tails, Relation.COREF_NEXT)

    def story_energies(
        self, encoded: Encoded, story: Tensor, tails: Tensor, relation: Relation
    ) -> Tensor:
        """The energy of each tail given one story in text order: (L,) and (T,) -> (T,)."""
        if self.context is not None and relation is Relation.COREF_NEXT:
            latest_first = story.flip(0)[:CONTEXT_LENGTH].unsqueeze(0)
            return self.context_energies(encoded, latest_first, tails)[0]
        return self.energies(encoded, story, tails, relation).mean(0)

    def batch(self, events: Sequence[EventTuple]) -> EventBatch:
        """At least one event, as the encoder takes it."""
        guard_fork()
        return make_batch(events, self.vocabulary, self.device)

    def _score(
        self, encoded: Encoded, heads: Tensor, stories: Tensor, tails: Tensor, relation: Relation
    ) -> Tensor:
        index = RELATIONS.index(relation)
        energies: Tensor = self.energy(heads, F.embedding(tails, encoded.vectors), index).float()
        if self.overlap is None or encoded.terms is None:
            return energies
        return energies - self.overlap(encoded.terms, stories, tails, index)

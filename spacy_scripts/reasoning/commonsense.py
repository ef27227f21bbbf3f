"""Score statements with a script network and the commonsense parts on top of it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..annotations.labels import DISCOURSE_RELATIONS, RELATIONS, Relation
from ..annotations.records import EventTuple
from ..models.commonsense.chains import chain_features
from ..models.commonsense.composition import Phrases
from ..models.commonsense.network import Commonsense
from ..models.forks import guard_fork
from ..models.network import ScriptNetwork
from .english.roles import Roles
from .scorer import Events, NetworkScorer, Scorer, cosines
from .sentences import EventAverage, Statement, all_events, means, text_of

RECENT = 3
"""How many of a story's last statements the encoder reads, to say what follows."""

_BATCH_SIZE = 4096
_REMEMBERED = 20_000


def scorer_of(network: ScriptNetwork) -> Scorer[Statement]:
    """The best scorer that a network's weights allow."""
    if network.commonsense is None:
        return EventAverage(NetworkScorer(network))
    return CommonsenseScorer(network, network.commonsense)


@torch.no_grad()
def event_vectors(network: ScriptNetwork, statements: Sequence[Statement]) -> np.ndarray:
    """A row for each statement: the mean of its events' vectors."""
    events, commonsense = all_events(statements), network.commonsense
    if commonsense is None:
        vectors = network(events).cpu()
    elif not events:
        vectors = torch.zeros(0, commonsense.config["composer"]["width"])
    else:
        vectors = commonsense.composer(Phrases.of(network, events))
    return means(np.asarray(vectors, dtype=np.float32), statements)


def recency(count: int) -> Tensor:
    """Weights for a story's last statements, each of which counts twice the one before."""
    return (torch.arange(count) * np.log(2)).softmax(0)


class SentenceVectors:
    """The encoder's vectors, remembered for the texts that were asked about lately."""

    def __init__(self, commonsense: Commonsense) -> None:
        self._commonsense = commonsense
        self._known: dict[str, Tensor] = {}

    def __call__(self, texts: Sequence[str]) -> Tensor:
        guard_fork()
        known = self._known
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, self._commonsense.encoder.embed(new), strict=True))
        if len(known) > _REMEMBERED:
            self._known = {}
        return torch.stack([known[text] for text in texts])


class CommonsenseScorer(Scorer[Statement]):
    """A weighted sum of the script network's score, the sentence energy and the cosine."""

    def __init__(self, network: ScriptNetwork, commonsense: Commonsense) -> None:
        self._network, self._commonsense = network, commonsense
        self._scripts = EventAverage(_ChainScorer(network, commonsense))
        self._vectors = SentenceVectors(commonsense)

    def pair_scores(
        self, heads: Sequence[Statement], tails: Sequence[Statement], relation: Relation
    ) -> np.ndarray:
        return np.stack([self.story_scores([head], tails, relation) for head in heads])

    @torch.no_grad()
    def story_scores(
        self, story: Sequence[Statement], tails: Sequence[Statement], relation: Relation
    ) -> np.ndarray:
        weights = self._commonsense.mixer.scores[RELATIONS.index(relation)]
        return np.asarray(self.story_parts(story, tails, relation) @ weights)

    @torch.no_grad()
    def relation_scores(self, head: Statement, tail: Statement) -> np.ndarray:
        return np.asarray(self._commonsense.mixer.relation_logits(self.relation_parts(head, tail)))

    def similarity(self, first: Statement, second: Statement) -> float:
        vectors = event_vectors(self._network, [first, second])
        return float(cosines(vectors, vectors)[0, 1])

    @torch.no_grad()
    def story_parts(
        self, story: Sequence[Statement], tails: Sequence[Statement], relation: Relation
    ) -> Tensor:
        """(T, 3): what `story_scores` adds up."""
        energy, in_order = self._commonsense.energy, relation is Relation.COREF_NEXT
        scripts = torch.from_numpy(self._scripts.story_scores(story, tails, relation)).float()
        heads, ends = self._encode(story, tails, RECENT if in_order else len(story))
        weights = recency(len(heads)) if in_order else torch.ones(len(heads)) / len(heads)
        sense = weights @ energy.scores(energy(heads), energy(ends), relation)
        likeness = weights @ energy.centred(heads) @ energy.centred(ends).T
        return torch.stack([scripts, sense, 10 * likeness], dim=1)

    @torch.no_grad()
    def relation_parts(self, head: Statement, tail: Statement) -> Tensor:
        """(9, 2): what `relation_scores` adds up."""
        energy = self._commonsense.energy
        pair = [energy(vectors) for vectors in self._encode([head], [tail], 1)]
        sense = torch.cat([energy.scores(pair[0], pair[1], r)[0] for r in DISCOURSE_RELATIONS])
        scripts = torch.from_numpy(self._scripts.relation_scores(head, tail)).float()
        return torch.stack([scripts, sense], dim=1)

    def _encode(
        self, story: Sequence[Statement], tails: Sequence[Statement], last: int
    ) -> tuple[Tensor, Tensor]:
        roles = Roles(map(text_of, story[-last:]))
        vectors = self._vectors([*roles.story, *(roles.mark(text_of(tail)) for tail in tails)])
        return vectors[: len(roles.story)], vectors[len(roles.story) :]


class _ChainScorer(NetworkScorer):
    def __init__(self, network: ScriptNetwork, commonsense: Commonsense) -> None:
        super().__init__(network)
        self._chains = commonsense.chains

    @torch.no_grad()
    def story_scores(
        self, story: Sequence[EventTuple], tails: Events, relation: Relation
    ) -> np.ndarray:
        if relation is not Relation.COREF_NEXT:
            return super().story_scores(story, tails, relation)
        batches = (tails[i : i + _BATCH_SIZE] for i in range(0, len(tails), _BATCH_SIZE))
        features = (chain_features(self.network, [story], [batch])[0] for batch in batches)
        return np.concatenate([self._chains(part).numpy() for part in features])

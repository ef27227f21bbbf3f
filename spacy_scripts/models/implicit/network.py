"""A whole classifier: scorers of senses, and a detector that can say "no relation"."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import torch
from spacy.vocab import Vocab
from torch import Tensor, nn

from ...annotations.records import DiscourseRecord
from ...linguistics.discourse.senses import level_two
from ...linguistics.implicit.pairs import Pair
from .scorer import Labels, PairScorer
from .surface import SurfaceScorer
from .words import word_vectors

Members = Mapping[str, Callable[[Labels], PairScorer]]

_BATCH = 64
_PAIRS_AT_ONCE = 512
_DETECTION = Labels(("unrelated", "related"), ())


class PairNetwork(nn.Module):
    """P(sense | related) = softmax(sum_k mix[k] scores_k), over members that learn apart.

    P(related) = sigmoid(platt . [the detectors' margins; 1]). One detector is a linear model.
    `mix` and `platt` are fitted on held-out pairs, which calibrates both.
    """

    mix: Tensor
    platt: Tensor

    def __init__(
        self,
        labels: Labels,
        members: Members,
        detector: Callable[[Labels], PairScorer] | None = None,
    ) -> None:
        super().__init__()
        self.labels = labels
        self.config: dict[str, Any] = {}
        self.scorers = {name: members[name](labels) for name in sorted(members)}
        self.members = nn.ModuleDict(self.scorers)
        features = {"layout": 1.0, "detection": 1.0}
        self.detector = SurfaceScorer(_DETECTION, features=features, min_count=3, l2=1e-3)
        self.detectors: dict[str, PairScorer] = {"detector": self.detector}
        if detector is not None:
            self.second_detector = self.detectors["second_detector"] = detector(_DETECTION)
        self.register_buffer("mix", torch.full((len(members),), 1 / len(members)))
        self.register_buffer(
            "platt", torch.tensor([*[1 / len(self.detectors)] * len(self.detectors), 0.0])
        )

    @classmethod
    def of(cls, labels: Labels, architecture: Mapping[str, Any]) -> "PairNetwork":
        """An untrained network, from the `attrs` of a registered architecture's model."""
        return cls(labels, architecture["members"], architecture.get("detector"))

    @property
    def parts(self) -> dict[str, PairScorer]:
        """Every scorer, by the prefix of its weights' names."""
        members = {f"members.{name}": scorer for name, scorer in self.scorers.items()}
        return members | self.detectors

    def start(
        self, pairs: Mapping[str, Sequence[Pair]], proposed: Sequence[Pair], vocab: Vocab | None
    ) -> None:
        """Ready each member for its pairs, and the detector for the proposed ones."""
        vectors = cache(lambda: word_vectors(vocab))
        for name, scorer in self.scorers.items():
            scorer.start(pairs[name], vectors)
        for detector in self.detectors.values():
            detector.start(proposed, vectors)
        self.eval()

    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        """The logits of the senses: `(n_pairs, n_senses)`."""
        return torch.einsum("k,kps->ps", self.mix, self.member_scores(pairs))

    def member_scores(self, pairs: Sequence[Pair]) -> Tensor:
        """`(n_members, n_pairs, n_senses)`"""
        return torch.stack(
            [sense_scores(s, list(map(s.read, pairs))) for s in self.scorers.values()]
        )

    def margins(self, pairs: Sequence[Pair]) -> Tensor:
        """Each detector's log-odds for each pair, then a row of ones: what `platt` weighs."""
        rows = [
            sense_scores(d, list(map(d.read, pairs))).diff()[:, 0] for d in self.detectors.values()
        ]
        return torch.stack([*rows, torch.ones_like(rows[0])])

    @torch.no_grad()
    def related(self, pairs: Sequence[Pair]) -> list[float]:
        """The probability that each proposed pair has a relation."""
        return torch.sigmoid(self.platt @ self.margins(pairs)).tolist()


def sense_scores(scorer: PairScorer, features: Sequence[Any]) -> Tensor:
    """A scorer's scores for senses alone, computed in batches."""
    n_senses = len(scorer.labels.senses)
    batches = (features[start : start + _BATCH] for start in range(0, len(features), _BATCH))
    scores = [scorer(batch)[:, :n_senses].float() for batch in batches]
    return torch.cat(scores) if scores else torch.zeros(0, n_senses, device=scorer.device)


def choose_senses(senses: Sequence[str], logits: Tensor) -> list[tuple[str, float]]:
    """For each pair, the best sense within the likeliest level-2 sense, and its probability."""
    groups = [level_two(sense) for sense in senses]
    same = torch.tensor([[a == b for a in groups] for b in groups])
    probabilities = logits.detach().cpu().softmax(1)
    in_best = same[(probabilities @ same.float()).argmax(1)]
    scores, best = (probabilities * in_best).max(1)
    return [(senses[i], score) for i, score in zip(best.tolist(), scores.tolist(), strict=True)]


@torch.no_grad()
def find_relations(
    network: PairNetwork, proposed: list[Pair], threshold: float
) -> list[DiscourseRecord]:
    """The relations of the proposed pairs that reach the threshold."""
    records = []
    for start in range(0, len(proposed), _PAIRS_AT_ONCE):
        pairs = proposed[start : start + _PAIRS_AT_ONCE]
        # A pair that is unlikely to be related at all is spared the costlier scorers.
        chances = zip(pairs, network.related(pairs), strict=True)
        likely = {pair: chance for pair, chance in chances if chance >= threshold}
        senses = choose_senses(network.labels.senses, network(list(likely)))
        for (pair, chance), (sense, score) in zip(likely.items(), senses, strict=True):
            if chance * score >= threshold:
                records.append(pair.record(sense, chance * score))
        for pair in pairs:
            pair.forget()
    return records

"""From labelled pairs to what a scorer learns from, and to the labels that it needs."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch

from ...linguistics.implicit.labelled import LabelledDoc, LabelledPair
from .losses import NO_CONNECTIVE, Instance
from .scorer import Labels, PairScorer

_MIN_CONNECTIVES = 5
_MAX_CONNECTIVES = 80


def choose_labels(
    labelled: Sequence[LabelledPair], mined: Sequence[LabelledPair] = (), min_examples: int = 1
) -> Labels:
    """The senses of the labelled pairs, and the common connectives of all; commonest first."""
    senses = Counter(sense for example in labelled for sense in example.senses)
    connectives: dict[str, None] = {}
    for examples in (labelled, mined):
        counts = Counter(example.connective for example in examples if example.connective)
        connectives |= {c: None for c, n in counts.most_common() if n >= _MIN_CONNECTIVES}
    return Labels(
        [sense for sense, count in senses.most_common() if count >= min_examples],
        list(connectives)[:_MAX_CONNECTIVES],
    )


def sense_instances(scorer: PairScorer, examples: Iterable[LabelledPair]) -> list[Instance]:
    """An instance for each example that has one of the scorer's senses or connectives."""
    senses, connectives = ({name: i for i, name in enumerate(names)} for names in scorer.labels)
    instances = []
    for example in examples:
        known = [senses[sense] for sense in example.senses if sense in senses]
        connective = connectives.get(example.connective, NO_CONNECTIVE)
        if known or connective != NO_CONNECTIVE:
            target = torch.zeros(len(senses))
            target[known] = 1 / max(len(set(known)), 1)
            instances.append(Instance(scorer.read(example.pair), target, connective))
    return instances


def detection_instances(detector: PairScorer, docs: Iterable[LabelledDoc]) -> list[Instance]:
    """An instance for each proposed pair: whether it has a relation."""
    targets = torch.eye(2)
    return [
        Instance(detector.read(pair), targets[int(related)])
        for doc in docs
        for pair, related in zip(doc.proposed, doc.related, strict=True)
    ]

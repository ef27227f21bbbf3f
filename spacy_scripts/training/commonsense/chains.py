"""Cloze questions with every protocol's distractors, for the chain scorer to learn from."""

import random
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from ...annotations.story import Story, with_mention
from ...models.commonsense.chains import ChainScorer, chain_features
from ...models.network import ScriptNetwork
from ...scoring.cloze import CONTEXT, DISTRACTORS, Distractors, borrow, chain_steps

_BLOCK = 48
_SHORT_CONTEXTS = 0.25
# The weights of the untouched, the authors' and the strict protocol.
_PROTOCOLS = torch.tensor([0.1, 0.45, 0.45])


def chain_examples(network: ScriptNetwork, stories: Sequence[Story], limit: int) -> Tensor:
    """(questions, protocols, candidates, features), in half precision. The answer is first."""
    rng = random.Random(0)
    chains = [(story, chain) for story in stories for chain in chain_steps(story)]
    distractors = Distractors(chains)
    places = [
        (story, chain[max(end - CONTEXT, 0) : end], chain[end])
        for story, chain in chains
        if distractors.available(story)
        for end in range(1, len(chain))
        if end >= CONTEXT or rng.random() < _SHORT_CONTEXTS
    ]
    contexts, candidates = [], []
    for story, steps, right in rng.sample(places, min(limit, len(places))):
        context, choices = [step.event for step in steps], [right, *distractors.draw(story, rng)]
        untouched = [step.event for step in choices]
        mention = Counter(event[slot] for event, slot in steps).most_common(1)[0][0]
        strict = [with_mention(event, slot, mention) for event, slot in choices]
        contexts.append(context)
        candidates.append(
            [*untouched, *borrow(untouched, 0, [*context, right.event], rng), *strict]
        )
    blocks = [
        chain_features(network, contexts[i : i + _BLOCK], [*candidates[i : i + _BLOCK]]).half()
        for i in range(0, len(contexts), _BLOCK)
    ]
    return torch.cat(blocks).unflatten(1, (-1, DISTRACTORS + 1))


def chain_loss(scorer: ChainScorer, examples: Tensor, rows: list[int]) -> Tensor:
    """Cross-entropy of the answer, under each protocol."""
    return -F.log_softmax(scorer(examples[rows].float()), dim=2)[..., 0].mean(0) @ _PROTOCOLS


def chain_score(scorer: ChainScorer, examples: Tensor) -> float:
    """Accuracy, over the protocols."""
    return float((scorer(examples.float()).argmax(2) == 0).float().mean(0) @ _PROTOCOLS)

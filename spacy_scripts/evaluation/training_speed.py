"""Our batching against a loop that encodes the events of every triplet afresh.

Both train the paper's EventTransE at the paper's sizes, from the same initial weights.
"""

import copy
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ..annotations.story import Story
from ..errors import InputError
from ..models import optimizers
from ..models import registry as parts
from ..models.batch import EventBatch, make_batch
from ..models.encoders import GRUEncoder
from ..models.energies import TransE
from ..models.network import ScriptNetwork
from ..models.samplers import CorruptSampler, corrupt, stack_triplets
from ..models.triplets import make_triplets
from ..models.vocabulary import MAX_WORDS
from ..training.corpus import StoryCorpus, counted_vocabulary
from .experiments import Tables

Steps = Iterator[tuple[Tensor, int]]
"""The loss of each step, and the number of true triplets in it."""

_LEARN_RATE = 0.01
_PASSAGE_LENGTH = 64
_PASSAGES_PER_BATCH = 16
_TRIPLETS_PER_BATCH = 256
_DEV_BATCHES = 4
_CHECKS = 5


class _Check(NamedTuple):
    seconds: float
    triplets: int
    score: float


def measure_training(stories: Path, seconds: float, device: str) -> Tables:
    """Train each way for about `seconds`, and time how soon each reaches the loop's best."""
    torch.manual_seed(0)
    encoder = parts.gru_encoder(width=500, word_width=300, part_width=500, hidden=1000)
    model = parts.script_network(encoder, parts.trans_e(), None, False, 25_000, 25_000)
    network = model.attrs["build"](counted_vocabulary(stories)).to(device)
    dev = list(islice(_batches(stories, "dev"), _DEV_BATCHES))
    ways = {"per-triplet loop": _per_triplet, "batched by document": _by_document}
    runs = {
        name: _train(copy.deepcopy(network), way, _batches(stories, "train"), dev, seconds)
        for name, way in ways.items()
    }
    loop = runs["per-triplet loop"]
    goal, slow = max(check.score for check in loop), loop[-1].triplets / loop[-1].seconds
    return {
        "Training EventTransE at the paper's sizes": [
            {
                "method": name,
                "triplets a second": round(checks[-1].triplets / checks[-1].seconds),
                "times the loop": checks[-1].triplets / checks[-1].seconds / slow,
                "best dev score": max(check.score for check in checks),
                f"seconds to {goal:.1f}": next(
                    (c.seconds for c in checks if c.score >= goal), None
                ),
            }
            for name, checks in runs.items()
        ]
    }


def _batches(folder: Path, split: str) -> Iterator[list[Story]]:
    """Batches without end."""
    corpus = StoryCorpus(folder, split, _PASSAGE_LENGTH, headwords=False, sample=0)
    while True:
        passages = (passage for passage in corpus.stories() if len(passage.events) > 1)
        if not (batch := list(islice(passages, _PASSAGES_PER_BATCH))):
            raise InputError(f"{folder}: the {split} split has no events.")
        while batch:
            yield batch
            batch = list(islice(passages, _PASSAGES_PER_BATCH))


def _train(
    network: ScriptNetwork,
    way: Callable[[ScriptNetwork, Iterator[list[Story]]], Steps],
    batches: Iterator[list[Story]],
    dev: Sequence[list[Story]],
    seconds: float,
) -> list[_Check]:
    adagrad = optimizers.adagrad(network)
    next(batches)  # fills the shuffling buffer, which neither way should be timed for
    steps = way(network.train(), batches)
    checks = [_Check(0.0, 0, 0.0)]
    for doublings in reversed(range(_CHECKS)):
        spent, seen, _ = checks[-1]
        while spent < seconds / 2**doublings:
            start = time.perf_counter()
            loss, count = next(steps)
            loss.backward()
            optimizers.step(adagrad, _LEARN_RATE)
            loss.item()  # waits for a GPU
            spent, seen = spent + time.perf_counter() - start, seen + count
        checks.append(_Check(spent, seen, _dev_score(network, dev)))
    return checks[1:]


@torch.no_grad()
def _dev_score(network: ScriptNetwork, dev: Sequence[list[Story]]) -> float:
    """The percentage of true triplets that beat a corrupted one."""
    wins = []
    with torch.random.fork_rng():
        torch.manual_seed(0)
        for stories in dev:
            triplets = make_triplets(stories, network.device)
            for ranking in CorruptSampler()(network, network.encode(triplets.events), triplets):
                wins.append(ranking.positives < ranking.negatives[ranking.groups, 0])
    return 100 * torch.cat(wins).float().mean().item()


def _by_document(network: ScriptNetwork, batches: Iterator[list[Story]]) -> Steps:
    sampler, margin = CorruptSampler(), parts.margin_loss()
    for stories in batches:
        triplets = make_triplets(stories, network.device)
        rankings = sampler(network, network.encode(triplets.events), triplets)
        yield torch.stack([margin(c) for c in rankings]).mean(), len(triplets)


def _per_triplet(network: ScriptNetwork, batches: Iterator[list[Story]]) -> Steps:
    """Minibatches of shuffled triplets, each with its own four events to encode."""
    encoder, energy = network.encoder, network.energy
    assert isinstance(encoder, GRUEncoder) and isinstance(energy, TransE)
    for stories in batches:
        triplets = make_triplets(stories, network.device)
        batch = make_batch(triplets.events, network.vocabulary, network.device)
        shuffled = stack_triplets(triplets)[:, torch.randperm(len(triplets))]
        # One minibatch from each, as if the whole corpus's triplets had been shuffled.
        true = shuffled[:, :_TRIPLETS_PER_BATCH]
        positives, negatives = (
            (_encode(encoder, batch, h) + energy.relations[r] - _encode(encoder, batch, t))
            .square()
            .sum(1)
            for h, t, r in (true, corrupt(true, len(triplets.events)))
        )
        yield (1 + positives - negatives).relu().mean(), true.shape[1]


def _encode(encoder: GRUEncoder, batch: EventBatch, events: Tensor) -> Tensor:
    """Encode with nothing shared, and every argument padded to the length limit."""
    encoded = [encoder.predicates(batch.predicate_ids[batch.predicate[events]])]
    for gru, slot in ((encoder.subject, batch.subject), (encoder.object, batch.object)):
        words = batch.argument_words[slot[events]]
        padded = F.pad(words, (0, MAX_WORDS - words.shape[1]))
        encoded.extend(gru(encoder.words(batch.word_ids[padded]))[1])
    return encoder.compose(torch.cat(encoded, dim=1))

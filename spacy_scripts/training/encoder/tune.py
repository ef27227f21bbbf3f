"""Tune the encoder on every task at once."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from spacy.language import Language
from torch import Tensor

from ...atomic import write_atomic
from ...fingerprint import digest
from ...models.encoder.checkpoint import FILE_NAME, encoder_to_bytes
from ...models.encoder.network import Encoder
from ...models.optimizers import adamw
from ..fit import Schedule, fit, shuffled
from . import entities, relations
from .batches import Batch, Labels, make_batches
from .probes import Probes

_ACCUMULATED = 2
_DEV_BATCHES = 12
"""For each set."""
_WITHOUT_DEV = ("winobias", "ecare")


def tune_encoder(
    encoder: Encoder, config: Mapping[str, Any], nlp: Language, output: Path, device: str
) -> Path:
    """Tune it as `config` says, going on from the checkpoint in `output`, and write its file."""
    settings = config["training"]
    epochs = {name: n for name, n in settings["epochs"].items() if n}

    def read(name: str, split: str) -> list[Batch]:
        print(f"Reading {name}, {split}", file=sys.stderr)
        texts = _sets(config, nlp, split)[name]
        batches = make_batches(texts, encoder.pieces, settings["batch_size"])
        return [batch for batch in batches if batch.classes or batch.links]

    dev = [
        batch
        for name in epochs
        if name not in _WITHOUT_DEV
        for batch in next(shuffled(read(name, "dev"), _DEV_BATCHES, random.Random(0)), [])
    ]
    train = {name: read(name, "train") for name in epochs}
    everything = (batch for batches in train.values() for batch in batches)
    probes = Probes(encoder, everything, config["model"]["frozen_layers"])

    def loss(batches: list[Batch]) -> Tensor:
        losses = [value for batch in batches for _, value in probes(batch)]
        return sum(losses[1:], losses[0]) / len(batches)

    steps = sum(len(train[name]) * n for name, n in epochs.items()) // _ACCUMULATED
    fit(
        probes,
        lambda rng: _mix(train, epochs, rng),
        loss,
        Schedule(
            max_steps=steps,
            checkpoint_steps=300,
            seed=settings["seed"],
        ),
        learn_rate=settings["learn_rate"],
        optimizers=adamw(
            probes,
            settings["weight_decay"],
            dict.fromkeys(["classifiers.", "linkers."], settings["probe_factor"]),
        ),
        checkpoint=output / f"checkpoint-{digest(repr(config))}.safetensors",
        device=device,
        name="encoder",
    )
    _report(probes, dev)
    encoder.cpu().quantise()
    write_atomic(output / FILE_NAME, encoder_to_bytes(encoder))
    return output / FILE_NAME


def _sets(config: Mapping[str, Any], nlp: Language, split: str) -> dict[str, Iterable[Labels]]:
    gold, answers, sense = (Path(config["paths"][k]) for k in ("gold", "answers", "commonsense"))
    return {
        "gum": relations.gum(nlp, gold, split),
        "litbank": entities.litbank(nlp, gold, answers, split),
        **{name: entities.pronouns(nlp, answers, name, split) for name in ("gap", "winobias")},
        **{
            name: relations.causes(nlp, answers, name, split) for name in ("causal_news", "because")
        },
        "semeval2010": relations.noun_pairs(answers, split),
        "eventstoryline": relations.triggers(answers, split),
        "ecare": relations.commonsense(sense, "ecare", split, sys.maxsize),
        "atomic": relations.commonsense(sense, "atomic", split, config["training"]["atomic_pairs"]),
    }


def _mix(
    sets: Mapping[str, list[Batch]], epochs: Mapping[str, int], rng: random.Random
) -> Iterator[list[Batch]]:
    """Every set's epochs, one after another, spread evenly over the whole training."""
    timed = [
        ((epoch + rng.random()) / epochs[name], batch)
        for name, batches in sets.items()
        for epoch in range(epochs[name])
        for batch in batches
    ]
    order = [batch for _, batch in sorted(timed, key=lambda pair: pair[0])]
    return (order[at : at + _ACCUMULATED] for at in range(0, len(order), _ACCUMULATED))


@torch.no_grad()
def _report(probes: Probes, batches: list[Batch]) -> None:
    losses = defaultdict(list)
    for batch in batches:
        for task, value in probes(batch):
            losses[task].append(value.item())
    print("Dev losses:", "; ".join(f"{task} {fmean(v):.2f}" for task, v in losses.items()))

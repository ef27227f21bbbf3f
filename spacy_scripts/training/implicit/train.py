"""Train a whole classifier of implicit relations, stage by stage, from its config."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
from spacy.util import fix_random_seed, registry
from spacy.vocab import Vocab
from torch import Tensor
from tqdm import tqdm

from ...errors import InputError
from ...linguistics.implicit.labelled import LabelledDoc, LabelledPair, all_labelled
from ...linguistics.implicit.pairs import Pair
from ...models.implicit.calibration import calibrate
from ...models.implicit.instances import choose_labels, detection_instances, sense_instances
from ...models.implicit.losses import Instance, cross_entropy, pair_loss
from ...models.implicit.network import PairNetwork, choose_senses, sense_scores
from ...models.implicit.scorer import PairScorer
from ...models.optimizers import Optimizers
from ...scoring.implicit import sense_accuracy
from ..fit import Schedule, fit, shuffled
from .config import STAGES, Stage, has_stage
from .readers import like_labelled

_DETECTORS = {
    "detector": Stage(epochs=6, batch_size=128, learn_rate=0.01),
    "second_detector": Stage(epochs=3, batch_size=64, learn_rate=0.001),
}


@dataclass(frozen=True)
class SoftLabels:
    """Unlabelled pairs, and a teacher's `(n_pairs, n_senses)` probabilities for them."""

    pairs: Sequence[Pair]
    senses: Sequence[str]
    probabilities: Tensor

    @classmethod
    @torch.no_grad()
    def from_teacher(cls, teacher: PairNetwork, pairs: Sequence[Pair]) -> "SoftLabels":
        """Have a classifier label the pairs."""
        starts = tqdm(range(0, len(pairs), 32), desc="label", unit="batch")
        rows = [teacher(pairs[start : start + 32]).softmax(1).cpu() for start in starts]
        return cls(pairs, teacher.labels.senses, torch.cat(rows or [teacher([])]))

    def instances(self, scorer: PairScorer) -> list[Instance]:
        """The teacher's answers, over the senses that the scorer has too."""
        shared = torch.tensor([[a == b for b in scorer.labels.senses] for a in self.senses])
        targets = self.probabilities @ shared.float()
        return [Instance(scorer.read(p), row) for p, row in zip(self.pairs, targets, strict=True)]


@dataclass(frozen=True)
class TrainingData:
    """All that training reads. Without `dev`, no epoch is chosen and nothing is calibrated."""

    train: Sequence[LabelledDoc]
    dev: Sequence[LabelledDoc] = ()
    mined: Sequence[LabelledPair] = ()
    soft_labels: SoftLabels | None = None
    word_vectors: Vocab | None = None


def train_classifier(
    config: Mapping[str, Any], data: TrainingData, seed: int = 0, device: str = "cpu"
) -> PairNetwork:
    """Pretrain, if there are mined pairs, and then tune."""
    return tune(pretrain(config, data, seed, device), config, data, seed)


def pretrain(
    config: Mapping[str, Any], data: TrainingData, seed: int = 0, device: str = "cpu"
) -> PairNetwork:
    """A new network, whose members have been through their `mined` stage."""
    fix_random_seed(seed)
    data = replace(data, mined=like_labelled(data.mined, all_labelled(data.train)))
    network = _start_network(config, data).to(device)
    for name, scorer in network.scorers.items():
        if "mined" in config["stages"][name] and data.mined:
            _run_stage(config, name, "mined", scorer, sense_instances(scorer, data.mined), seed)
    return network


def tune(
    network: PairNetwork, config: Mapping[str, Any], data: TrainingData, seed: int = 0
) -> PairNetwork:
    """Run each member's other stages, train the detector, and calibrate; all in place."""
    fix_random_seed(seed)
    labelled, dev = all_labelled(data.train), all_labelled(data.dev)
    for name, scorer in network.scorers.items():
        gold = sense_instances(scorer, labelled)
        if "distilled" in config["stages"][name]:
            soft_labels = data.soft_labels.instances(scorer) if data.soft_labels else []
            _run_stage(config, name, "distilled", scorer, soft_labels + gold, seed)
        if "labelled" in config["stages"][name]:
            score = partial(_accuracy, scorer, [scorer.read(e.pair) for e in dev], dev)
            _run_stage(config, name, "labelled", scorer, gold, seed, score if dev else None)
    for name, detector in network.detectors.items():
        adam = torch.optim.Adam(detector.parameters())
        objective = partial(pair_loss, loss=cross_entropy)
        instances = detection_instances(detector, data.train)
        _fit(detector, instances, _DETECTORS[name], objective, [adam], seed, name=name)
    calibrate(network, data.dev)
    return network


def _run_stage(
    config: Mapping[str, Any],
    member: str,
    stage: str,
    scorer: PairScorer,
    instances: Sequence[Instance],
    seed: int,
    score: Callable[[], float] | None = None,
) -> None:
    parts = registry.resolve({key: config[key] for key in ("objective", "optimizer")})
    settings, optimizers = Stage(**config["stages"][member][stage]), parts["optimizer"](scorer)
    name = f"{member}: {stage}"
    _fit(scorer, instances, settings, parts["objective"], optimizers, seed, score=score, name=name)


def _fit(
    scorer: PairScorer,
    instances: Sequence[Instance],
    stage: Stage,
    objective: Callable[..., Tensor],
    optimizers: Optimizers,
    seed: int,
    **options: Any,
) -> None:
    if not stage.decay:
        options["warmup"] = None
    if steps := math.ceil(len(instances) / stage.batch_size):
        fit(
            scorer,
            partial(shuffled, instances, stage.batch_size),
            partial(objective, scorer),
            Schedule(max_steps=stage.epochs * steps, eval_frequency=steps, seed=seed),
            learn_rate=stage.learn_rate,
            optimizers=optimizers,
            **options,
        )


def _start_network(config: Mapping[str, Any], data: TrainingData) -> PairNetwork:
    """An untrained network, whose members know the words of the pairs that they will see."""
    stages = config["stages"]
    labelled = all_labelled(data.train)
    mined = data.mined if has_stage(config, "mined") else ()
    labels = choose_labels(labelled, mined, config.get("labels", {}).get("min_examples", 1))
    if not labels.senses:
        raise InputError("The training files have too few relations to learn any sense from.")
    pairs = {
        "labelled": [example.pair for example in labelled],
        "mined": [example.pair for example in mined],
        "distilled": data.soft_labels.pairs if data.soft_labels else (),
    }
    seen = {
        name: [pair for stage in STAGES if stage in {*own, "labelled"} for pair in pairs[stage]]
        for name, own in stages.items()
    }
    network = PairNetwork.of(labels, registry.resolve({"m": config["model"]})["m"].attrs)
    network.config = dict(config["model"])
    network.start(seen, [p for doc in data.train for p in doc.proposed], data.word_vectors)
    return network


@torch.no_grad()
def _accuracy(scorer: PairScorer, features: Sequence[Any], dev: Sequence[LabelledPair]) -> float:
    found = choose_senses(scorer.labels.senses, sense_scores(scorer, features))
    return sense_accuracy([sense for sense, _ in found], dev)

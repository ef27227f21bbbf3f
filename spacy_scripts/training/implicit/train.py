"""Train a whole classifier of implicit relations, stage by stage, from its config."""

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
from ...models.implicit.lessons import choose_labels, detection_lessons, sense_lessons
from ...models.implicit.losses import Lesson, cross_entropy, lesson_loss
from ...models.implicit.network import PairNetwork, choose_senses, sense_scores
from ...models.implicit.scorer import PairScorer
from ...scoring.implicit import sense_accuracy
from .calibrate import calibrate
from .config import STAGES, has_stage
from .fit import Schedule, fit
from .material import like_labelled

_DETECTOR = Schedule(epochs=6, batch_size=128, learn_rate=0.01)


@dataclass(frozen=True)
class Taught:
    """Unlabelled pairs, and a teacher's `(n_pairs, n_senses)` probabilities for them."""

    pairs: Sequence[Pair]
    senses: Sequence[str]
    probabilities: Tensor

    @classmethod
    @torch.no_grad()
    def by(cls, teacher: PairNetwork, pairs: Sequence[Pair]) -> "Taught":
        """Have a classifier label the pairs."""
        starts = tqdm(range(0, len(pairs), 32), desc="teach", unit="batch")
        rows = [teacher(pairs[start : start + 32]).softmax(1).cpu() for start in starts]
        return cls(pairs, teacher.labels.senses, torch.cat(rows or [teacher([])]))

    def lessons(self, scorer: PairScorer) -> list[Lesson]:
        """The teacher's answers, over the senses that the scorer has too."""
        shared = torch.tensor([[a == b for b in scorer.labels.senses] for a in self.senses])
        targets = self.probabilities @ shared.float()
        return [Lesson(scorer.read(p), row) for p, row in zip(self.pairs, targets, strict=True)]


@dataclass(frozen=True)
class Material:
    """All that training reads. Without `dev`, no epoch is chosen and nothing is calibrated."""

    train: Sequence[LabelledDoc]
    dev: Sequence[LabelledDoc] = ()
    mined: Sequence[LabelledPair] = ()
    taught: Taught | None = None
    word_vectors: Vocab | None = None


def train_classifier(
    config: Mapping[str, Any], material: Material, seed: int = 0, device: str = "cpu"
) -> PairNetwork:
    """Pretrain, if there are mined pairs, and then tune."""
    return tune(pretrain(config, material, seed, device), config, material, seed)


def pretrain(
    config: Mapping[str, Any], material: Material, seed: int = 0, device: str = "cpu"
) -> PairNetwork:
    """A new network, whose members have been through their `mined` stage."""
    fix_random_seed(seed)
    material = replace(material, mined=like_labelled(material.mined, all_labelled(material.train)))
    network = _start_network(config, material).to(device)
    for name, scorer in network.scorers.items():
        if "mined" in config["stages"][name] and material.mined:
            _run_stage(config, name, "mined", scorer, sense_lessons(scorer, material.mined))
    return network


def tune(
    network: PairNetwork, config: Mapping[str, Any], material: Material, seed: int = 0
) -> PairNetwork:
    """Run each member's other stages, train the detector, and calibrate; all in place."""
    fix_random_seed(seed)
    labelled, dev = all_labelled(material.train), all_labelled(material.dev)
    for name, scorer in network.scorers.items():
        gold = sense_lessons(scorer, labelled)
        if "distilled" in config["stages"][name]:
            taught = material.taught.lessons(scorer) if material.taught else []
            _run_stage(config, name, "distilled", scorer, taught + gold)
        if "labelled" in config["stages"][name]:
            judge = partial(_accuracy, scorer, [scorer.read(e.pair) for e in dev], dev)
            _run_stage(config, name, "labelled", scorer, gold, judge if dev else None)
    fit(
        network.detector,
        detection_lessons(network.detector, material.train),
        _DETECTOR,
        objective=partial(lesson_loss, loss=cross_entropy),
        make_optimizers=lambda detector: [torch.optim.Adam(detector.parameters())],
        name="detector",
    )
    calibrate(network, material.dev)
    return network


def _run_stage(
    config: Mapping[str, Any],
    member: str,
    stage: str,
    scorer: PairScorer,
    lessons: Sequence[Lesson],
    judge: Callable[[], float] | None = None,
) -> None:
    parts = registry.resolve({key: config[key] for key in ("objective", "optimizer")})
    fit(
        scorer,
        lessons,
        Schedule(**config["stages"][member][stage]),
        objective=parts["objective"],
        make_optimizers=parts["optimizer"],
        judge=judge,
        name=f"{member}: {stage}",
    )


def _start_network(config: Mapping[str, Any], material: Material) -> PairNetwork:
    """An untrained network, whose members know the words of the pairs that they will see."""
    stages = config["stages"]
    labelled = all_labelled(material.train)
    mined = material.mined if has_stage(config, "mined") else ()
    labels = choose_labels(labelled, mined, config.get("labels", {}).get("min_examples", 1))
    if not labels.senses:
        raise InputError("The training files have too few relations to learn any sense from.")
    pairs = {
        "labelled": [example.pair for example in labelled],
        "mined": [example.pair for example in mined],
        "distilled": material.taught.pairs if material.taught else (),
    }
    seen = {
        name: [pair for stage in STAGES if stage in {*own, "labelled"} for pair in pairs[stage]]
        for name, own in stages.items()
    }
    network = PairNetwork(labels, registry.resolve({"m": config["model"]})["m"].attrs["members"])
    network.config = dict(config["model"])
    network.start(seen, [p for doc in material.train for p in doc.proposed], material.word_vectors)
    return network


@torch.no_grad()
def _accuracy(scorer: PairScorer, features: Sequence[Any], dev: Sequence[LabelledPair]) -> float:
    found = choose_senses(scorer.labels.senses, sense_scores(scorer, features))
    return sense_accuracy([sense for sense, _ in found], dev)

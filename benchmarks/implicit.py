"""Train and score the classifiers of implicit relations that the docs compare."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import typer

from spacy_scripts.cli.common import report
from spacy_scripts.evaluation.implicit import classify
from spacy_scripts.formats.relation_files import read_relations
from spacy_scripts.linguistics.implicit.labelled import LabelledDoc, all_labelled
from spacy_scripts.models.implicit.checkpoint import read_network
from spacy_scripts.models.implicit.network import PairNetwork
from spacy_scripts.pipeline.host import load_host, load_word_vectors
from spacy_scripts.scoring.implicit import sense_accuracy, sense_figures
from spacy_scripts.training.implicit import readers
from spacy_scripts.training.implicit.config import read_config
from spacy_scripts.training.implicit.train import (
    SoftLabels,
    TrainingData,
    pretrain,
    train_classifier,
    tune,
)

CONFIGS = Path(__file__).parent.parent / "configs" / "implicit"
PLAIN = {"model.entities": "none", "model.surface": None}

# Each system's config and overrides.
SYSTEMS: dict[str, tuple[str, dict[str, Any]]] = {
    "additive vectors": ("disco2", PLAIN | {"model.composition": "additive"}),
    "surface features": ("disco2", {"model": "surface"}),
    "DISCO2": ("disco2", PLAIN),
    "DISCO2, entities": ("disco2", {"model.surface": None}),
    "DISCO2, surface": ("disco2", {"model.entities": "none"}),
    "DISCO2, entities and surface": ("disco2", {}),
    "DISCO2, all noun phrases and surface": ("disco2", {"model.entities": "nouns"}),
    "attention, words": ("attention", {"model.embedder": None}),
    "attention, words and events": ("attention", {}),
    "default, labels only": ("default", {}),
}
SEEDS = range(3)
GENRE_GROUPS = 3


def configured(name: str, overrides: dict[str, Any]) -> Any:
    """A config with whole blocks replaced. A `model` of "surface" keeps only that part."""
    config = read_config(CONFIGS / f"{name}.cfg")
    for path, value in overrides.items():
        *sections, key = path.split(".")
        block = config
        for section in sections:
            block = block[section]
        block[key] = block[key][value] if path == "model" else value
    return config


def score(
    name: str, networks: Iterable[PairNetwork], data: TrainingData, test: Sequence[LabelledDoc]
) -> dict[str, Any]:
    """A system's row: the mean of its runs."""
    held, dev = all_labelled(test), all_labelled(data.dev)
    runs = [(classify(network, held), classify(network, dev)) for network in networks]
    on_dev = 100 * fmean(sense_accuracy(found, dev) for _, found in runs)
    return {"system": name, "dev": on_dev} | sense_figures([found for found, _ in runs], held)


def compare(names: Iterable[str], data: TrainingData, test: Sequence[LabelledDoc]) -> Iterator[Any]:
    """The systems that learn from labels alone: 3 seeds each, or 1 with a transformer."""
    data = replace(data, mined=(), soft_labels=None)
    for name in names:
        seeds = SEEDS[:1] if SYSTEMS[name][0] == "attention" else SEEDS
        networks = (train_classifier(configured(*SYSTEMS[name]), data, s) for s in seeds)
        yield score(name, networks, data, test)


def tuned(pretrained: PairNetwork, data: TrainingData, seed: int = 0) -> PairNetwork:
    """A tuned copy of the default model."""
    return tune(deepcopy(pretrained), configured("default", {}), data, seed)


def compare_stages(
    pretrained: Sequence[PairNetwork], data: TrainingData, test: Sequence[LabelledDoc]
) -> Iterator[Any]:
    """The default model without and with distillation."""
    for name, soft_labels in (("default, pretrained", None), ("default", data.soft_labels)):
        own = replace(data, soft_labels=soft_labels)
        yield score(name, (tuned(pretrained[s], own, s) for s in SEEDS), data, test)


def choose_width(data: TrainingData) -> Iterator[Any]:
    """DISCO2's dev accuracy, with entities and without surface features, for each K."""
    dev = all_labelled(data.dev)
    for width in (20, 50, 100):
        config = configured("disco2", {"model.surface": None, "model.width": width})
        found = classify(train_classifier(config, data), dev)
        yield {"K": width, "dev": 100 * sense_accuracy(found, dev)}


def leave_out(
    pretrained: PairNetwork, data: TrainingData, test: Sequence[LabelledDoc]
) -> Iterator[Any]:
    """Score each third of GUM's genres with a default model that saw none of them.

    Nothing is distilled, since the teacher has seen every genre. The control is trained on
    as many documents, drawn from all genres.
    """
    genres = sorted({_genre(doc) for doc in data.train})
    answers: dict[str, list[str]] = {"genre unseen": [], "control": []}
    held = []
    for group in range(GENRE_GROUPS):
        unseen = genres[group::GENRE_GROUPS]
        examples = [e for doc in test if _genre(doc) in unseen for e in doc.labelled]
        held += examples
        others = ([d for d in ds if _genre(d) not in unseen] for ds in (data.train, data.dev))
        mixed = [doc for i, doc in enumerate(data.train) if i % GENRE_GROUPS != group]
        for name, (train, dev) in zip(answers, (others, (mixed, data.dev)), strict=True):
            subset = replace(data, train=train, dev=dev, soft_labels=None)
            answers[name] += classify(tuned(pretrained, subset), examples)
    return ({"training": name} | sense_figures([found], held) for name, found in answers.items())


def main(
    gum: Path,
    parsed: Path,
    teacher_corpus: Path | None = None,
    word_vectors: str = "en_core_web_lg",
) -> None:
    """GUM has train, dev and test. PARSED is the output of `spacy-scripts parse`."""
    nlp, splits = load_host("en_core_web_sm", exclude=["ner"]), []
    for split in ("train", "dev", "test"):
        documents = read_relations([gum / split], readers.IMPLICIT)
        splits.append(readers.read_labelled(nlp, documents))
        for doc, document in zip(splits[-1], documents, strict=True):
            doc.reading.doc.user_data["id"] = document.id
    train, dev, test = splits
    teacher = read_network("accurate")
    pairs = readers.unlabelled_pairs(teacher_corpus or parsed, 16_000, teacher.related)
    soft_labels = SoftLabels.from_teacher(teacher, readers.spare_pairs(train) + pairs)
    mined = readers.mine_corpus(parsed, 8_000_000)
    data = TrainingData(train, dev, mined, soft_labels, load_word_vectors(word_vectors))
    pretrained = [pretrain(configured("default", {}), data, seed) for seed in SEEDS]
    tables = {
        "DISCO2's K": choose_width(data),
        "Senses of labelled pairs": compare(SYSTEMS, data, test),
        "The default's stages": compare_stages(pretrained, data, test),
        "Genres left out": leave_out(pretrained[0], data, test),
    }
    report({title: list(rows) for title, rows in tables.items()}, None)


def _genre(doc: LabelledDoc) -> str:
    return str(doc.reading.doc.user_data["id"].split("_")[1])


if __name__ == "__main__":
    typer.run(main)

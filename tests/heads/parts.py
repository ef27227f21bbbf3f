"""Every learned part, with a few examples that it can learn by heart."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from spacy.util import load_config

from spacy_scripts.linguistics.discourse.choices import Decision, Option
from spacy_scripts.models.choices import Choices
from spacy_scripts.models.incidents.links import Pairs
from spacy_scripts.models.incidents.triggers import Words
from spacy_scripts.training.connectives import read_connectives
from spacy_scripts.training.coreference.contextual import read_contextual
from spacy_scripts.training.coreference.ranker import read_coreference
from spacy_scripts.training.examples import as_examples
from spacy_scripts.training.implicit.readers import relation_corpus

from .. import toys
from ..cli.commands import CONFIGS
from ..coreference.conftest import STORY
from ..implicit.toys import write_pdtb


class Part(NamedTuple):
    """`examples` takes the pipeline and an empty folder. `score` is a key of `pipe.score`."""

    factory: str
    settings: dict
    examples: Callable
    score: str
    learn_rate: float = 0.02


def head(config, examples, **options):
    """The head that a config trains. `examples` takes an empty folder, and gives its own."""
    [settings] = load_config(CONFIGS / config, interpolate=True)["components"].values()
    [name], factory = settings["heads"], settings.pop("factory")

    def carried(nlp, folder):
        return as_examples(nlp, name, examples(folder))

    return Part(factory, settings, carried, f"{name}_score", **options)


def coreference(folder):
    (folder / "story.conll").write_text(STORY)
    return read_coreference(str(folder))


def contextual(folder):
    (folder / "story.conll").write_text(STORY)
    return read_contextual.__wrapped__(str(folder))


def connectives(folder):
    text = "Since May, Ann read while Bo cooked, then we ate."
    relations = [
        {1: "20..25", 8: "Comparison.Contrast", 14: "11..19", 20: "26..35"},
        {1: "37..41", 8: "Temporal.Asynchronous.Precedence", 14: "11..35", 20: "42..48"},
    ]
    lines = ("|".join((r | {0: "Explicit"}).get(i, "") for i in range(34)) for r in relations)
    for kind, content in {"raw": text, "gold": "\n".join(lines)}.items():
        (folder / kind).mkdir()
        (folder / kind / "story").write_text(content)
    return read_connectives([folder]) * 20


def choices(folder):
    options = [Option(["table"], [("word", i)], tokens=(0, i), label="word") for i in (1, 2)]
    return [Choices.of([Decision("sense", options, [True, False])], torch.eye(3))] * 20


def triggers(folder):
    labels, vectors = torch.tensor([[1, 1], [1, 0], [0, 0]]), 4 * torch.eye(3)
    return [Words(vectors, vectors, [["tag VBD"], ["tag VB"], []], labels, (True, True))] * 5


def mention_pairs(folder):
    pairs, labels = torch.tensor([[0, 1], [0, 2], [1, 2]]), torch.tensor([True, False, False])
    return [Pairs(torch.eye(3)[:, None].repeat(1, 2, 1), pairs, torch.eye(3), labels, True)] * 5


def stories(nlp, folder):
    return toys.examples(nlp, toys.toy_stories(3))


def relations(nlp, folder):
    return list(relation_corpus(write_pdtb(folder))(nlp))[:1]


SURFACE = {"@architectures": "spacy_scripts.SurfacePairs.v1"}
ENCODED = {"@architectures": "spacy_scripts.EncodedPairs.v1", "width": 16, "hidden": 16}
PARTS = {
    "resolver": head("resolver.cfg", coreference),
    "contextual resolver": head("coreference.cfg", contextual, learn_rate=0.002),
    "connectives": head("connectives.cfg", connectives),
    "contextual connectives": head("connectives_encoder.cfg", choices),
    "causes": head("causes.cfg", choices),
    "triggers": head("triggers.cfg", triggers),
    "links": head("incident_links.cfg", mention_pairs),
    "scripts": Part(
        "event_embedder", {"weights": None, "model": toys.TINY}, stories, "mcnc_strict"
    ),
    "implicit": Part(
        "implicit_relation_classifier",
        {"weights": None, "model": SURFACE},
        relations,
        "implicit_acc",
    ),
    "contextual implicit": Part(
        "implicit_relation_classifier",
        {"weights": None, "model": ENCODED},
        relations,
        "implicit_acc",
        learn_rate=0.005,
    ),
}

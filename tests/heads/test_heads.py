"""A new head needs only a module, a reader of examples and a config."""

from pathlib import Path
from typing import ClassVar

import pytest
import spacy
import torch
from spacy.language import Language
from spacy.util import registry

import spacy_scripts
from spacy_scripts.annotations.store import Layer
from spacy_scripts.errors import PipelineError
from spacy_scripts.models.heads import Head, wrap_head
from spacy_scripts.pipeline.entity_chains import EntityChains
from spacy_scripts.pipeline.heads import Bundled, HeadPipe
from spacy_scripts.training.examples import head_reader

from ..cli.commands import fail, run, spacy_main
from ..trees import tree

CONFIG = Path(__file__).with_name("toy.cfg")


class Sign(Head):
    def __init__(self, *, hidden, labels):
        super().__init__()
        self.labels = labels
        self.layers = torch.nn.Sequential(torch.nn.Linear(1, hidden), torch.nn.Linear(hidden, 2))
        self.register_buffer("held_out", torch.zeros(()))

    @classmethod
    def survey(cls, examples):
        return {"labels": sorted({label for _, label in examples})}

    def forward(self, examples):
        return self.layers(torch.tensor([[x] for x, _ in examples]))

    def loss(self, examples):
        return torch.nn.functional.cross_entropy(self(examples), self.targets(examples))

    def score(self, examples):
        return (self(examples).argmax(1) == self.targets(examples)).float().mean()

    def calibrate(self, examples):
        self.held_out.fill_(len(examples))

    def targets(self, examples):
        return torch.tensor([self.labels.index(label) for _, label in examples])


@registry.architectures("tests.Sign.v1")
def sign(hidden: int):
    return wrap_head(Sign, hidden=hidden)


@head_reader("tests.Signs.v1", head="sign")
def signs(count: int):
    return [((-1.0) ** i * (1 + i / count), "+-"[i % 2]) for i in range(count)]


class Toy(HeadPipe):
    layer = Layer.EXPLICIT
    bundled: ClassVar = {"sign": Bundled(None), "other": Bundled(None)}

    def predict(self, doc, parse):
        return [], []


@Language.factory("toy_with_heads", default_config={"weights": "bundled", "heads": {}})
def make_toy(nlp, name, weights, heads):
    return Toy(name, weights=weights, heads=heads)


def ours(output):
    run("train", CONFIG, "--training.seed", 1, "-o", output)


def spacys(output):
    run("train", CONFIG, "--output", output, entry=spacy_main)


@pytest.mark.parametrize("train", [ours, spacys])
def test_both_commands_train_calibrate_and_save_a_head(train, tmp_path):
    train(tmp_path)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["sign_score"] == 1
    run("export-weights", tmp_path / "model-best", "-o", tmp_path / "half")
    for pipe in (nlp.get_pipe("toy"), Toy(weights=str(tmp_path / "half"))):
        assert pipe.head("sign").score([(2.0, "+"), (-3.0, "-")]) == 1
        assert pipe.head("sign").held_out == 10
        assert pipe.head("other") is None


def test_training_leaves_the_users_files_alone(tmp_path):
    (notes := tmp_path / "unfinished" / "notes.txt").parent.mkdir()
    notes.write_text("mine")
    run("train", CONFIG, "-o", tmp_path, "--epochs", 1)
    assert notes.read_text() == "mine"
    (tmp_path / "other" / "model-best").mkdir(parents=True)
    assert "would be overwritten" in fail("train", CONFIG, "-o", tmp_path / "other")


def test_an_unknown_head_or_preset_is_refused():
    with pytest.raises(PipelineError, match="Its heads are: sign, other"):
        Toy(heads={"sing": sign(2)})
    with pytest.raises(PipelineError, match="Use one of: default, fast"):
        spacy_scripts.add_pipes(spacy.blank("en"), preset="quick")


@pytest.mark.parametrize("last", ["event_extractor", "event_embedder"])
def test_the_fast_preset_reaches_the_layers_below(last, monkeypatch):
    seen, predict = [], EntityChains.predict
    monkeypatch.setattr(
        EntityChains, "predict", lambda pipe, *a: seen.append(pipe.weights) or predict(pipe, *a)
    )
    pipe = spacy.blank("en").add_pipe(last, config={"weights": "fast"})
    assert len(pipe(tree("Ada/NNP/nsubj/1 left/VBD/ROOT/1"))._.events) == 1
    assert seen == ["fast"]


def test_the_fast_preset_sets_every_components_weights():
    nlp = spacy_scripts.add_pipes(spacy.blank("en"), preset="fast")
    assert {settings["weights"] for settings in nlp.config["components"].values()} == {"fast"}

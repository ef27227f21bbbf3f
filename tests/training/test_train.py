import shutil

import catalogue
import numpy as np
import pytest
import spacy
from spacy.util import registry

import spacy_scripts
from spacy_scripts.annotations.story import Story
from spacy_scripts.errors import ScriptsError
from spacy_scripts.formats.stories import write_stories
from spacy_scripts.pipeline.event_embedder import EventEmbedder
from spacy_scripts.training.config import limit_steps, read_config
from spacy_scripts.training.corpus import batch_by_source

from ..cli.commands import (
    BRIEF,
    CONFIGS,
    DEFAULT,
    MODEL,
    SAMPLE,
    SMALL,
    call,
    contents,
    fail,
    overrides,
    run,
    spacy_main,
    training,
)
from ..toys import SCRIPTS, examples, toy_stories

TEXT = "The old baker opened the little shop."
STORY = [("order", "ann", "soup"), ("eat", "ann", None)]

ENERGY = """
import spacy
import torch


class DistMult(torch.nn.Module):
    def __init__(self, width, n_relations):
        super().__init__()
        self.relations = torch.nn.Parameter(torch.ones(n_relations, width))

    def forward(self, heads, tails, relation):
        return -(heads * self.relations[relation]) @ tails.T


@spacy.registry.architectures("tests.DistMult.v1")
def dist_mult():
    return DistMult
"""


def test_a_trained_pipeline_annotates_text(trained):
    nlp = spacy.load(trained)
    [event] = nlp(TEXT)._.events
    assert event.as_tuple() == ("open", "the old baker", "the little shop")
    np.testing.assert_allclose(
        event.vector, spacy_scripts.load(trained).embed([event])[0], atol=1e-5
    )
    assert sorted(path.name for path in trained.parent.iterdir()) == ["model-best", "model-last"]


def test_exported_weights_give_nearly_the_same_vectors(trained, tmp_path):
    run("export-weights", trained, "-o", tmp_path)
    half, full = (spacy_scripts.load(path).embed(STORY) for path in (tmp_path, trained))
    np.testing.assert_allclose(half, full, atol=0.02)


def test_plain_spacy_train_learns_a_users_chains(tmp_path):
    write_stories(tmp_path / "chains.jsonl.xz", toy_stories())
    run("extract", tmp_path / "chains.jsonl.xz", "-o", tmp_path / "stories")
    settings = {
        "paths.stories": str(tmp_path / "stories"),
        "training.max_steps": 60,
        "training.eval_frequency": 30,
        "training.batcher.size": 60,
        "training.optimizer.learn_rate.initial_rate": 0.02,
    }
    arguments = overrides(BRIEF | SMALL | settings)
    run("train", DEFAULT, "-o", tmp_path / "out", *arguments, entry=spacy_main)
    model = spacy.load(tmp_path / "out" / "model-last").get_pipe("event_embedder").scripts
    endings = [(script[8], "ada", None) for script in SCRIPTS.values()]
    for script, ending in zip(SCRIPTS.values(), endings):
        assert model.rank([(verb, "ada", None) for verb in script[:8]], endings)[0][0] == ending


@pytest.mark.parametrize("name", ["transe", "transr", "transe_headwords", "transr_headwords"])
def test_the_papers_configs_train_and_load(stories, name, tmp_path):
    headwords = name.endswith("headwords")
    settings = {f"{MODEL}.encoder.part_width": 8, "paths.host": "en_core_web_sm"}
    if name.startswith("transr"):
        settings[f"{MODEL}.energy.relation_width"] = 8
    run(*training(stories, tmp_path, settings, CONFIGS / f"{name}.cfg"))
    [event] = spacy.load(tmp_path / "model-best")(TEXT)._.events
    whole = ("open", "the old baker", "the little shop")
    assert event.as_tuple() == (("open", "baker", "shop") if headwords else whole)
    assert event.vector.shape == (16,) and np.isfinite(event.vector).all()


def test_an_own_energy_function_trains_loads_and_predicts(stories, tmp_path, monkeypatch):
    monkeypatch.setattr("catalogue.REGISTRY", dict(catalogue.REGISTRY))
    code, best = tmp_path / "energy.py", tmp_path / "model-best"
    code.write_text(ENERGY)
    settings = {f"{MODEL}.energy": {"@architectures": "tests.DistMult.v1"}}
    run(*training(stories, tmp_path, settings), "--code", code)
    embedder = spacy.load(best).get_pipe("event_embedder")
    assert len(embedder.scripts.predict(STORY, "result", k=3)) == 3
    learned = embedder.scripts._network.energy
    assert type(learned).__name__ == "DistMult" and (learned.relations != 1).any()

    del catalogue.REGISTRY[(*registry.architectures.namespace, "tests.DistMult.v1")]
    worlds = ("evaluate", "scripts", "--worlds", "--weights", best)
    assert "--code" in fail(*worlds) and "--code" in fail("annotate", SAMPLE, "--model", best)
    assert "The murder world" in run(*worlds, "--code", code)


def test_one_short_file_trains(tmp_path):
    (tmp_path / "a.txt").write_text("Ann opened the door. She left.")
    run("parse", tmp_path / "a.txt", "-o", tmp_path / "parsed", "--n-process", 1)
    run("extract", tmp_path / "parsed", "-o", tmp_path / "stories")
    run(*training(tmp_path / "stories", tmp_path / "out"))
    best = tmp_path / "out" / "model-best"
    assert np.isfinite(spacy_scripts.load(best).embed(STORY)).all()
    printed = run("evaluate", "scripts", "--stories", tmp_path / "stories", "--weights", best)
    assert "too small to give any question" in printed


def test_only_a_training_that_ends_replaces_model_best(stories, trained, tmp_path, monkeypatch):
    best = shutil.copytree(trained, tmp_path / "model-best")

    def run_out(*arguments, **options):
        raise ScriptsError("out of memory")

    with monkeypatch.context() as patched:
        patched.setattr(EventEmbedder, "score", run_out)
        assert call(*training(stories, tmp_path))[0] == 1
    assert contents(best) == contents(trained)

    shutil.copytree(trained / "vocab", tmp_path / "unfinished" / "replaced-model-best")
    run(*training(stories, tmp_path))
    assert spacy.load(best).pipe_names == ["event_embedder"]
    assert not (tmp_path / "unfinished").exists()


@pytest.mark.parametrize(
    ("max_steps", "batches", "expected"),
    [
        (4000, None, (4000, 1000)),
        (4000, 500, (500, 100)),
        (4000, 9000, (4000, 1000)),
        (4000, 1, (50, 10)),
        (0, 9000, (9000, 1800)),
        (0, None, (0, 1000)),
        (200, None, (200, 200)),
    ],
)
def test_a_run_is_cut_to_its_epochs_and_evaluated_after_step_zero(max_steps, batches, expected):
    settings = {"max_steps": max_steps, "eval_frequency": 1000, "batcher.size": 10}
    config = read_config(DEFAULT, {f"training.{name}": value for name, value in settings.items()})
    limit_steps(config, batches and batches * 10)
    assert (config["training"]["max_steps"], config["training"]["eval_frequency"]) == expected


def test_batches_keep_to_one_source_and_lose_nothing():
    stories = [Story(STORY, id=str(i), source="ab"[i % 2]) for i in range(13)]
    batches = [
        [Story.attached_to(example.reference) for example in batch]
        for batch in batch_by_source(6)(examples(spacy.blank("en"), stories))
    ]
    assert ["".join(s.source for s in batch) for batch in batches] == ["aaa", "bbb"] * 2 + ["a"]
    assert len({story.id for batch in batches for story in batch}) == 13

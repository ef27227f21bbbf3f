"""Checkpoints, resuming, and several processes."""

import json
import random
import sys
from pathlib import Path

import pytest
import safetensors.torch
import spacy
import torch

from benchmarks.processes import TWO_PROCESSES, measure
from spacy_scripts.corpus import extract
from spacy_scripts.errors import InputError, ScriptsError
from spacy_scripts.formats.stories import write_stories
from spacy_scripts.pipeline.event_embedder import EventEmbedder
from spacy_scripts.training import corpus
from spacy_scripts.training.checkpoints import checkpoint_from_bytes
from spacy_scripts.training.config import limit_steps, read_config
from spacy_scripts.training.loop import restore_pipeline, share_corpus
from spacy_scripts.training.processes import ProcessGroup

from ..cli.commands import CONFIGS, DEFAULT, MODEL, call, fail, run, training
from ..conftest import ROOT
from ..toys import SCRIPTS, toy_stories, train_toy

# An epoch has four batches, so the checkpoint of step 6 is in the middle of the second.
STEPS = {"training.max_steps": 11, "training.eval_frequency": 4, "training.batcher.size": 130}


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    """The toy corpus in six shards."""
    folder = tmp_path_factory.mktemp("toys")
    write_stories(folder / "chains.jsonl.xz", toy_stories())
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(extract, "_STORIES_PER_SHARD", 10)
        run("extract", folder / "chains.jsonl.xz", "-o", folder / "stories", "--n-process", 1)
    return folder / "stories"


def weights(output, name="model-last"):
    return (output / name / "event_embedder" / "scripts.safetensors").read_bytes()


def interrupt(command, steps):
    """Run a training that fails once it has taken this many steps. Gives its checkpoint."""
    finish, left = EventEmbedder.finish_update, iter(range(steps))

    def finish_or_fail(self, sgd):
        if next(left, None) is None:
            raise ScriptsError("interrupted")
        finish(self, sgd)

    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(EventEmbedder, "finish_update", finish_or_fail)
        assert "interrupted" in call(*command, "--checkpoint-steps", 3)[2]
    [checkpoint] = command[4].rglob("checkpoint.safetensors")
    return checkpoint


@pytest.mark.parametrize(
    ("config", "settings"), [("default", {}), ("gigaword", {f"{MODEL}.encoder.part_width": 8})]
)
def test_a_resumed_training_ends_with_the_same_weights(toys, config, settings, tmp_path):
    whole, resumed = (
        training(toys, tmp_path / name, STEPS | settings, CONFIGS / f"{config}.cfg")
        for name in ("whole", "resumed")
    )
    expected = run(*whole)
    interrupt(resumed, steps=8)
    printed = run(*resumed)
    assert "Resuming after step 6" in printed
    assert printed.splitlines()[-3:-1] == expected.splitlines()[-3:-1]
    for name in ("model-best", "model-last"):
        assert weights(tmp_path / "resumed", name) == weights(tmp_path / "whole", name)
    assert not (tmp_path / "resumed" / "unfinished").exists()


def test_a_checkpoint_that_is_damaged_or_of_other_settings_is_not_resumed(toys, tmp_path):
    command = training(toys, tmp_path, STEPS)
    checkpoint = interrupt(command, steps=4)
    data = bytearray(checkpoint.read_bytes())
    data[-9] ^= 1
    checkpoint.write_bytes(data)
    assert f"{checkpoint}: the checkpoint is damaged" in fail(*command)
    printed = run(*training(toys, tmp_path))
    assert "Not resumed" in printed and "Resuming" not in printed


@pytest.mark.parametrize(
    ("settings", "scores", "best"),
    [
        ({}, {0: 0.1, 4: 0.2, 8: 0.3, 11: 0.4}, 0.4),
        ({"training.max_epochs": 2, "training.max_steps": 99}, {0: 0.1, 4: 0.5, 7: 0.2}, 0.5),
        ({"training.patience": 5}, {0: 0.3, 4: 0.2, 5: 0.1}, 0.3),
    ],
)
def test_the_last_step_is_scored_too(toys, settings, scores, best, tmp_path, monkeypatch):
    given = iter(scores.values())
    monkeypatch.setattr(EventEmbedder, "score", lambda *_, **__: {"mcnc_paper": next(given)})
    printed = run(*training(toys, tmp_path, STEPS | settings))
    assert [int(line.split()[1]) for line in printed.splitlines()[2:-1]] == list(scores)
    meta = json.loads((tmp_path / "model-best" / "meta.json").read_text())
    assert meta["performance"]["mcnc_paper"] == best
    assert (weights(tmp_path, "model-best") == weights(tmp_path)) == (best == 0.4)


def test_a_checkpoint_of_format_1_opens_and_a_later_one_is_refused():
    data = (Path(__file__).parent / "checkpoint_v1.safetensors").read_bytes()
    nlp = train_toy(steps=0)
    state, progress = checkpoint_from_bytes(data, "it")
    restore_pipeline(nlp, state)
    assert progress.step == 2
    embedder = nlp.get_pipe("event_embedder")
    assert embedder.scripts.embed([("eat", "ada", None)]).shape == (1, 2)
    assert embedder.learner.state()["1/0/number/step"] == 3
    later = safetensors.torch.save(safetensors.torch.load(data) | {"header": torch.tensor([3, 0])})
    with pytest.raises(InputError, match="Upgrade"):
        checkpoint_from_bytes(later, "it")


@pytest.mark.parametrize("shards_to_share", [1, 16], ids=["by shard", "by story"])
def test_processes_share_an_epoch_without_gap_or_overlap(toys, shards_to_share, monkeypatch):
    monkeypatch.setattr(corpus, "_SHARDS_TO_SHARE", shards_to_share)
    reader, nlp, shares = corpus.story_corpus(toys, "train", 64), spacy.blank("en"), []
    for rank in range(3):
        random.seed(0)
        batches = corpus.batch_by_source(40)(share_corpus(reader, nlp, ProcessGroup(rank, 3)))
        shares.append([corpus.Story.attached_to(e.reference).id for b in batches for e in b])
    assert all(shares)
    assert sorted(id_ for share in shares for id_ in share) == sorted(
        story.id for story in corpus.read_split(toys, "train")
    )


@pytest.mark.parametrize(("processes", "steps"), [(1, 1000), (2, 1000), (4, 1000), (8, 500)])
def test_epochs_count_what_all_processes_see(processes, steps):
    config = read_config(DEFAULT, {})
    limit_steps(config, 2048 * 1000, processes)
    assert config["training"]["max_steps"] == steps


IN_STEP = """
import itertools, os, pathlib
from spacy_scripts.pipeline.event_embedder import EventEmbedder

finish, update, rank = EventEmbedder.finish_update, EventEmbedder.update, os.environ["RANK"]
calls = itertools.count(1)

def update_or_idle(self, examples, **options):
    return update(self, [] if rank == "1" and next(calls) % 7 == 0 else examples, **options)

def finish_and_tell(self, sgd):
    finish(self, sgd)
    pathlib.Path(__file__).with_name(f"rank-{rank}").write_bytes(self.to_bytes())

EventEmbedder.update, EventEmbedder.finish_update = update_or_idle, finish_and_tell
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the launcher needs Linux")
def test_two_processes_resume_a_training_and_stay_in_step(toys, tmp_path, monkeypatch):
    """The second process now and then has nothing to learn from."""
    rate = {"training.optimizer.learn_rate.initial_rate": 0.02}
    settings = STEPS | rate | {"training.max_steps": 50, "training.eval_frequency": 25}
    command = training(toys, tmp_path / "out", settings)
    interrupt(command, steps=4)
    (tmp_path / "spy.py").write_text(IN_STEP)
    monkeypatch.chdir(ROOT)
    measure([*TWO_PROCESSES, *command, "--code", tmp_path / "spy.py"])
    first, second = ((tmp_path / f"rank-{rank}").read_bytes() for rank in (0, 1))
    assert first == second == weights(tmp_path / "out")
    model = spacy.load(tmp_path / "out" / "model-last").get_pipe("event_embedder").scripts
    endings = [(script[8], "ada", None) for script in SCRIPTS.values()]
    for script, ending in zip(SCRIPTS.values(), endings):
        assert model.rank([(verb, "ada", None) for verb in script[:8]], endings)[0][0] == ending

"""Each stage's output on the sample corpus. A test that changes one copies it first."""

import pytest

from .commands import SAMPLE, run, training


@pytest.fixture(scope="session")
def parsed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parsed")
    run("parse", SAMPLE, "-o", folder, "--shard-words", 500, "--n-process", 1)
    return folder


@pytest.fixture(scope="session")
def stories(parsed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stories")
    run("extract", parsed, "-o", folder, "--n-process", 1)
    return folder


@pytest.fixture(scope="session")
def trained(stories, tmp_path_factory):
    """A small pipeline with its host."""
    folder = tmp_path_factory.mktemp("training")
    run(*training(stories, folder, {"paths.host": "en_core_web_sm"}))
    return folder / "model-best"

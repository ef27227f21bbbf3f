import pytest
import spacy

from ..toys import train_toy


@pytest.fixture(scope="session")
def nlp():
    """What a user writes, with the bundled weights. Tests add nothing to it."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("event_embedder")
    return nlp


@pytest.fixture(scope="session")
def trained():
    """A whole pipeline with a toy model, whose sizes are not the default ones."""
    return train_toy(spacy.load("en_core_web_sm"), steps=30)


@pytest.fixture
def blank(host):
    """An empty pipeline, for Docs that `host` has parsed."""
    return spacy.blank("en", vocab=host.vocab)


@pytest.fixture
def weights(trained, tmp_path):
    """A folder with the toy model's weights."""
    trained.get_pipe("event_embedder").to_disk(tmp_path / "weights")
    return tmp_path / "weights"

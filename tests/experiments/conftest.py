import pytest

from spacy_scripts.corpus.extract import extract_corpus
from spacy_scripts.formats.stories import write_stories

from ..toys import toy_stories, train_toy


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    """The toy scripts, as `extract` leaves them."""
    folder = tmp_path_factory.mktemp("toy")
    write_stories(folder / "chains.jsonl.xz", toy_stories(300))
    extract_corpus([folder / "chains.jsonl.xz"], folder / "stories", n_process=1)
    return folder / "stories"


@pytest.fixture(scope="session")
def weights(tmp_path_factory):
    """A folder with a model that has learned the toy scripts."""
    folder = tmp_path_factory.mktemp("weights")
    train_toy().get_pipe("event_embedder").to_disk(folder)
    return folder

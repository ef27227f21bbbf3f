import pytest

from spacy_scripts import load
from spacy_scripts.pipeline import assemble


@pytest.fixture(scope="package")
def nlp():
    return assemble.load_pipeline("en_core_web_sm", preset="fast")


@pytest.fixture(scope="package")
def model():
    return load()

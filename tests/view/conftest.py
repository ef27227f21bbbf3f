import pytest

from spacy_scripts.pipeline import assemble
from spacy_scripts.pipeline.scripts import script_model


@pytest.fixture(scope="package")
def nlp():
    return assemble.load_pipeline("en_core_web_sm")


@pytest.fixture(scope="package")
def model(nlp):
    return script_model(nlp)

import pytest
import spacy


def _pipeline(weights):
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("incident_linker", config={"weights": weights})
    return nlp


@pytest.fixture(scope="package")
def rules():
    return _pipeline("fast")


@pytest.fixture(scope="package", params=["fast", "bundled"])
def nlp(request, rules):
    """Each preset in turn."""
    return rules if request.param == "fast" else _pipeline(request.param)

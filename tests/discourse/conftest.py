import pytest

from spacy_scripts.pipeline.discourse_annotator import DiscourseAnnotator
from spacy_scripts.pipeline.event_extractor import EventExtractor


@pytest.fixture(scope="package")
def annotator():
    return DiscourseAnnotator()


@pytest.fixture(scope="package")
def read(host, annotator):
    """Parse a text, and annotate its events and relations."""
    extractor = EventExtractor()
    return lambda text: annotator(extractor(host(text, disable=["ner"])))

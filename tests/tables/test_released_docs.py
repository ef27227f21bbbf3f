import spacy
from spacy.tokens import DocBin

from spacy_scripts import EventTables

from ..conftest import ROOT


def test_a_released_doc_keeps_its_implicit_causes():
    stored = DocBin().from_disk(ROOT / "tests" / "implicit" / "fixtures" / "annotations_v1.spacy")
    [doc] = stored.get_docs(spacy.blank("en").vocab)
    [reason] = [found for found in doc._.discourse_relations if found.kind == "implicit"]
    assert reason.sense == "Contingency.Cause.Reason"
    [row] = EventTables([doc])["causes"].to_pylist()
    assert (row["kind"], row["cause"]) == ("implicit", reason.arg2.text)

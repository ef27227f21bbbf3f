"""A small corpus of news, annotated once. Tests that change a record copy it first."""

import pytest
import spacy

from spacy_scripts.analysis.tables.event_tables import EventTables
from spacy_scripts.formats.annotated import to_record

from ..cli.commands import write_jsonl

NEWS = [
    ("Herald", "2021-03-04", "Officers arrested a demonstrator. The police sold a car."),
    ("Herald", "2021-03-20T23:30:00-08:00", "The police arrested Ivo Marsh. Ivo Marsh wept."),
    ("Herald", "2021-04-01", "The minister visited a school. She resigned because she was ill."),
    ("Post", "March 9, 2021", "Police did not arrest the protesters. Protesters attacked police."),
    ("Post", "2021-04-11", "The scandal led to the resignation of the mayor."),
    ("Post", "2021-04-12", "The coach stepped down after the team lost the final."),
    ("Post", "soon", "The chairman refused to resign. The storm caused a flood."),
    ("Post", None, "A judge gave a medal to Marsh. Police might arrest Marsh."),
    ("Wire", "2021-05-01", "Noor and Felix lifted the piano. Noor smiled."),
    ("Wire", "2021-06-01", ""),
]


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_SCRIPTS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "tables"


@pytest.fixture(scope="session")
def docs():
    """With explicit relations and the rules' causes only, so that the causes are known."""
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("discourse_annotator", config={"weights": "fast"})
    nlp.add_pipe("event_embedder")
    return list(nlp.pipe(text for _, _, text in NEWS))


@pytest.fixture(scope="session")
def records(docs):
    return [
        to_record(doc, f"story-{i}", {"outlet": outlet, "date": date})
        for i, (doc, (outlet, date, _)) in enumerate(zip(docs, NEWS))
    ]


@pytest.fixture(scope="session")
def annotated(records, tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("annotated") / "news.jsonl", records)


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def tables(annotated, shared_cache):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPACY_SCRIPTS_CACHE", str(shared_cache))
        return EventTables(annotated, cache=True)

"""A user's aliases in the component, and characters and quotes in the tables."""

import networkx
import pytest
import spacy

from spacy_scripts import EventTables
from spacy_scripts.errors import InputError
from spacy_scripts.pipeline.entity_chains import EntityChains
from spacy_scripts.pipeline.event_extractor import EventExtractor

TEXT = "Ada Grey sold the mill. Miss Grey wept. Bunny bought a boat. The widow sailed it."


def names(doc):
    return {mention.text: chain.name for chain in doc._.entity_chains for mention in chain}


def test_aliases_merge_split_and_rename(host):
    before = names(EntityChains(weights="fast")(host(TEXT)))
    assert before["Miss Grey"] == before["Ada Grey"] != before["Bunny"]
    aliases = {"Adelaide": ["ada grey", "Bunny", "the widow"], "Miss Grey": []}
    doc = EntityChains(weights="fast", aliases=aliases)(host(TEXT))
    after = names(doc)
    assert after["Ada Grey"] == after["Bunny"] == after["The widow"] == "Adelaide"
    assert [character.name for character in doc._.characters] == ["Adelaide", "Miss Grey"]


def test_the_narrator_can_be_named(host):
    pipe = EntityChains(weights="fast", aliases={"Esther": ["narrator"]})
    assert names(pipe(host("I sold my horse.")))["I"] == "Esther"


@pytest.mark.parametrize("is_file", [True, False])
def test_a_saved_pipeline_keeps_its_aliases(host, tmp_path, is_file):
    file = tmp_path / "aliases.csv"
    file.write_text("Mrs. A. Grey, Ada Grey, Bunny\n")
    aliases = str(file) if is_file else {"Mrs. A. Grey": ["Ada Grey", "Bunny"]}
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_chains", config={"aliases": aliases, "weights": "fast"})
    nlp.to_disk(tmp_path / "saved")
    file.unlink()
    pipe = spacy.load(tmp_path / "saved").get_pipe("entity_chains")
    assert names(pipe(host(TEXT)))["Bunny"] == "Mrs. A. Grey"


def test_a_missing_alias_file_is_named(host, tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        EntityChains(weights="fast", aliases=tmp_path / "absent.csv")(host("Ada left."))


@pytest.fixture(scope="module")
def corpus(host):
    texts = [
        "Senator Alan Brook praised Ruth Dunn. Brook resigned. Brook left.",
        'Mr. Brook thanked Ruth Dunn.\n\n"Will you stay, Mr. Brook?" asked Ruth Dunn.',
        "Mrs. Brook resigned. Tom Dunn resigned.",
        "Mr. Hill met Joe Hill and Sam Hill.",
    ]
    return [EventExtractor(weights="fast")(host(text)) for text in texts]


def test_one_person_has_one_name_across_a_corpus(corpus):
    tables = EventTables(corpus)
    events = [(row["predicate"], row["subject"]) for row in tables["events"].to_pylist()]
    assert {("praise", "Alan Brook"), ("thank", "Alan Brook")} <= set(events)
    resigned = [subject for predicate, subject in events if predicate == "resign"]
    assert resigned == ["Alan Brook", "Mrs. Brook", "Tom Dunn"]


def test_an_alias_reaches_a_character_by_any_of_its_names(corpus):
    tables = EventTables(corpus[:1], aliases={"The Senator": ["Alan Brook"]})
    assert set(tables["events"]["subject"].to_pylist()) == {"The Senator"}


def test_export_writes_quotes_and_the_network(corpus, tmp_path):
    tables = EventTables(corpus)
    [quote] = tables["quotes"].to_pylist()
    assert (quote["quote"], quote["speaker"], quote["addressee"], quote["cue"]) == (
        *("Will you stay, Mr. Brook?", "Ruth Dunn", "Alan Brook", "asked"),
    )
    [file] = tables.export(tmp_path, "network")
    graph = networkx.read_graphml(file, force_multigraph=True)
    edges = {(a, b, data["relation"]): data["weight"] for a, b, data in graph.edges(data=True)}
    assert edges["Alan Brook", "Ruth Dunn", "acts_on"] == 2
    assert edges["Ruth Dunn", "Alan Brook", "speaks_to"] == 1
    assert graph.nodes["Ruth Dunn"]["n_quotes"] == 1

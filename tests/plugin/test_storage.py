"""Annotations survive storage, and are never silently shifted."""

import copy
import json
import pickle

import numpy as np
import pytest
from spacy import displacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_scripts import ScriptsError, to_dict
from spacy_scripts.annotations.store import FORMAT_VERSION, Layer

from .reading import SET_BY, STORY, everything, tuples


def through_docbin(doc, store_user_data=True):
    data = DocBin(docs=[doc], store_user_data=store_user_data).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(Vocab()))


def assert_must_run_again(doc):
    for attribute in SET_BY:
        with pytest.raises(ScriptsError, match=r"[Rr]un the component again"):
            doc._.get(attribute)


COPIES = {
    "docbin": through_docbin,
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "copy": Doc.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
}


@pytest.mark.parametrize("text", [STORY, ""], ids=["story", "empty"])
@pytest.mark.parametrize("way", COPIES)
def test_annotations_survive(trained, way, text):
    # A pickle holds the Doc's whole vocabulary, so those Docs get a small one first.
    doc = through_docbin(trained(text)) if way in ("pickle", "deepcopy") else trained(text)
    copied = COPIES[way](doc)
    assert everything(copied) == everything(trained(text))
    assert copied._.event_vectors.shape == doc._.event_vectors.shape
    assert all(event.trigger.doc is copied for event in copied._.events)


def test_a_doc_holds_plain_data_only(trained):
    values = [trained(STORY).user_data]
    for value in values:
        assert type(value) in (dict, tuple, str, int, float, bool, type(None), np.ndarray)
        if isinstance(value, dict | tuple):
            values.extend(value.values() if isinstance(value, dict) else value)


def test_spacys_own_exports_still_work(trained):
    doc = through_docbin(trained(STORY))
    assert json.loads(json.dumps(doc.to_json()))["text"] == STORY
    assert all("Ford" in displacy.render(doc, style=style) for style in ("dep", "ent"))


def test_a_docbin_without_user_data_says_so(trained):
    with pytest.raises(ScriptsError, match="store_user_data=True"):
        _ = through_docbin(trained(STORY), store_user_data=False)._.events


def test_merging_tokens_asks_for_another_run(trained):
    doc = trained(STORY)
    event, chain, relation = doc._.events[0], doc._.entity_chains[0], doc._.discourse_relations[0]
    before = tuples(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert_must_run_again(doc)
    for read in (event.as_tuple, lambda: chain[0], lambda: relation.arg1):
        with pytest.raises(ScriptsError, match="Run the component again"):
            read()
    trained.get_pipe("event_embedder")(doc)
    assert tuples(doc) == before
    assert doc._.events[0].subject == doc[:1]
    assert [token.text for token in doc._.discourse_relations[0].connective] == ["because"]


def test_retokenizing_that_keeps_the_length_is_noticed(trained):
    doc = trained(STORY)
    length, event, chain = len(doc), doc[:5]._.events[0], doc._.entity_chains[0]
    relation = doc._.discourse_relations[0]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[-2], ["sh", "op"], heads=[(doc[-2], 1), doc[-4]])
    assert len(doc) == length
    assert_must_run_again(doc)
    for read in (
        lambda: doc[:5]._.events,
        lambda: event.trigger,
        lambda: event.arguments,
        event.as_tuple,
        lambda: chain[0],
        lambda: relation.connective,
        lambda: relation.arg2_tokens,
    ):
        with pytest.raises(ScriptsError, match="Run the component again"):
            read()
    trained.get_pipe("event_embedder")(doc)
    assert tuples(doc[:5]) == [("open", "mary ellen ford", "a shop")]


@pytest.mark.filterwarnings("ignore:.*W102")
def test_joined_docs_ask_for_another_run(trained):
    parts = [trained("Omar left."), trained(STORY)]
    joined = Doc.from_docs(parts)
    assert_must_run_again(joined)
    assert tuples(trained.get_pipe("event_embedder")(joined)) == tuples(parts[0]) + tuples(parts[1])


@pytest.mark.parametrize("copy_user_data", [False, True])
@pytest.mark.parametrize("number", [0, 1])
def test_a_span_as_a_doc_asks_for_another_run(trained, copy_user_data, number):
    doc = trained(STORY)
    sentence = list(doc.sents)[number]
    part = sentence.as_doc(copy_user_data=copy_user_data)
    assert_must_run_again(part)
    assert tuples(trained.get_pipe("event_embedder")(part)) == tuples(sentence)
    assert everything(doc) == everything(trained(STORY))


def test_a_newer_format_asks_for_an_upgrade(trained):
    doc = trained(STORY)
    doc.user_data[Layer.EVENTS.key]["version"] = FORMAT_VERSION + 1
    with pytest.raises(ScriptsError, match="Upgrade spacy-scripts"):
        _ = doc._.events


def test_to_dict_is_plain_json_with_offsets_into_the_text(trained):
    text = "  🙂 Zoë sold her\nold  bike because she needed money.\n\nOmar, however, left."
    data = everything(trained(text))
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    values, spans = [data], []
    for value in values:
        assert type(value) in (dict, list, str, int, float, bool, type(None))
        if isinstance(value, dict | list):
            values.extend(value.values() if isinstance(value, dict) else value)
        if isinstance(value, dict) and "start" in value:
            spans.append(value)
    assert all(text[span["start"] : span["end"]] == span["text"] for span in spans)
    assert {"her\nold  bike", "because", "however"} <= {span["text"] for span in spans}


def test_to_dict_refers_to_events_and_entities_by_index(trained):
    doc = trained(STORY)
    data = to_dict(doc)
    assert data["schema_version"] == 1
    assert [tuple(event["tuple"]) for event in data["events"]] == tuples(doc)
    chain = data["chains"][0]
    assert data["entities"][chain["protagonist"]]["name"] == chain["name"] == "Mary Ellen Ford"
    assert [data["events"][i]["predicate"] for i in chain["events"]] == [
        "open", "need", "sell", "close",
    ]  # fmt: skip
    first = data["relations"][0]
    assert (first["head"], first["tail"], first["relation"]) == (0, 1, "reason")


def test_to_dict_has_vectors_on_request(trained):
    doc = trained(STORY)
    assert not any("vector" in event for event in to_dict(doc)["events"])
    assert [e["vector"] for e in everything(doc)["events"]] == doc._.event_vectors.tolist()


def test_to_dict_tells_not_looked_for_from_not_found(host, blank, trained):
    blank.add_pipe("event_extractor")
    doc = blank(host("Omar left."))
    assert to_dict(doc)["discourse_relations"] is to_dict(doc)["causes"] is None
    assert to_dict(trained("Omar left."))["discourse_relations"] == []
    with pytest.raises(ScriptsError, match="from `event_embedder`"):
        to_dict(doc, vectors=True)

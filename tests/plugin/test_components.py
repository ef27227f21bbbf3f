"""The contract that the components share."""

import dataclasses

import numpy as np
import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc

import spacy_scripts
from spacy_scripts import Relation, ScriptsError
from spacy_scripts.annotations.labels import WINDOW

from .reading import SET_BY, STORY, everything, tuples

COMPONENTS = ["entity_chains", "event_extractor", "discourse_annotator", "event_embedder"]
ALL = [*COMPONENTS, "implicit_relation_classifier", "incident_linker"]


def layers(doc):
    """The components whose annotations can be read. The others must be asked for by name."""
    present, absent = set(), set()
    for attribute, component in SET_BY.items():
        try:
            doc._.get(attribute)
            present.add(component)
        except ScriptsError as error:
            assert f'nlp.add_pipe("{component}")' in str(error)
            absent.add(component)
    assert not present & absent
    return present


def test_one_line_gives_embedded_events(nlp):
    doc = nlp("Jenny went into her favorite restaurant because she was hungry.")
    assert [e.as_tuple() for e in doc._.events] == [
        ("go_into", "jenny", "her favorite restaurant"),
        ("hungry", "she", None),
    ]
    vector = doc._.events[0].vector
    assert type(vector) is np.ndarray and vector.dtype == np.float32 and vector.any()
    np.testing.assert_array_equal(doc._.event_vectors, [e.vector for e in doc._.events])


def test_odd_texts_in_a_batch_are_as_they_are_alone(nlp):
    texts = ["", "Mina sold her bike.", " \n", "Hush", "?"]
    docs = list(nlp.pipe(texts))
    assert [doc.text for doc in docs] == texts
    assert [everything(doc) for doc in docs] == [everything(nlp(text)) for text in texts]
    assert tuples(docs[1]) == [("sell", "mina", "her bike")]
    assert docs[0]._.event_vectors.shape == (0, docs[1]._.event_vectors.shape[1])


@pytest.mark.parametrize(
    ("component", "filled"),
    [
        ("entity_chains", COMPONENTS[:1]),
        ("event_extractor", COMPONENTS[:2]),
        ("discourse_annotator", COMPONENTS[2:3]),
        ("event_embedder", COMPONENTS),
        ("implicit_relation_classifier", COMPONENTS),
    ],
)
def test_a_component_alone_fills_only_what_it_needs(host, blank, component, filled):
    blank.add_pipe(component)
    assert layers(blank(host(STORY))) == set(filled)


@pytest.mark.parametrize(
    ("component", "dropped"),
    [
        ("entity_chains", {"event_extractor", "event_embedder"}),
        ("event_extractor", {"event_embedder"}),
        ("discourse_annotator", set()),
        ("event_embedder", set()),
    ],
)
def test_overwriting_a_layer_drops_those_built_on_it(trained, blank, component, dropped):
    blank.add_pipe(component)
    assert layers(blank(trained(STORY))) == set(COMPONENTS) - dropped


def test_a_layer_that_is_there_is_not_refilled(host, blank, weights):
    blank.add_pipe("event_extractor", config={"headwords": True})
    blank.add_pipe("event_embedder", config={"weights": str(weights)})
    assert tuples(blank(host("Mina sold her bike."))) == [("sell", "mina", "bike")]


def test_an_absent_layer_is_an_error_from_every_view(host, blank):
    doc = host(STORY)
    assert layers(doc) == set()
    for read in (lambda: doc[:5]._.events, lambda: spacy_scripts.to_dict(doc)):
        with pytest.raises(ScriptsError, match="from `event_extractor`"):
            read()
    blank.add_pipe("event_extractor")
    with pytest.raises(ScriptsError, match="from `event_embedder`"):
        _ = blank(doc)._.events[0].vector


def test_an_event_never_gets_the_vector_of_its_successor(trained, blank):
    doc = trained(STORY)
    old = doc._.events[0]
    blank.add_pipe("event_extractor")
    trained.get_pipe("event_embedder")(blank(doc))
    with pytest.raises(ScriptsError, match="Read it from the Doc again"):
        _ = old.vector


def test_predict_has_no_side_effects(host, blank, trained):
    blank.add_pipe("event_extractor")
    doc = blank(host(STORY))
    (vectors,) = trained.get_pipe("event_embedder").predict([doc])
    assert layers(doc) == set(COMPONENTS[:2])
    np.testing.assert_array_equal(vectors, trained(STORY)._.event_vectors)


def test_add_pipes_adds_all_in_order_and_matches_the_embedder_alone(host, blank, nlp):
    assert spacy_scripts.add_pipes(blank) is blank
    assert blank.pipe_names == ALL
    assert everything(blank(host(STORY), disable=ALL[-2:])) == everything(nlp(STORY))


@pytest.mark.parametrize("present", ALL)
def test_add_pipes_keeps_the_components_that_are_there(blank, present):
    blank.add_pipe(present, name="mine")
    spacy_scripts.add_pipes(spacy_scripts.add_pipes(blank))
    assert blank.pipe_names == ["mine" if name == present else name for name in ALL]


def test_spacy_can_analyse_the_pipeline(blank):
    summary = spacy_scripts.add_pipes(blank).analyze_pipes()["summary"]
    assert all(summary[name]["assigns"] and summary[name]["requires"] for name in ALL)


@pytest.mark.parametrize("component", ALL)
def test_a_pipeline_without_a_parser_is_told_what_to_load(blank, component):
    blank.add_pipe(component)
    for run in (blank, lambda text: list(blank.pipe([text]))):
        with pytest.raises(ScriptsError, match=rf"`{component}` needs a parser.*en_core_web_sm"):
            run(STORY)


@pytest.mark.parametrize("component", ALL)
def test_another_language_is_told_what_to_load(component):
    with pytest.raises(ScriptsError, match=r"language is 'de'.*en_core_web_sm"):
        spacy.blank("de").add_pipe(component)


def test_an_error_handler_can_skip_a_bad_doc(host, blank, weights):
    skipped = []
    blank.add_pipe("event_embedder", config={"weights": str(weights)})
    blank.set_error_handler(lambda name, pipe, docs, error: skipped.extend(docs))
    docs = list(blank.pipe([host("Mina sang."), "Not parsed", host("Omar left.")]))
    assert [doc.text for doc in docs] == ["Mina sang.", "Omar left."]
    assert [doc.text for doc in skipped] == ["Not parsed"]


CALLS = []


@Language.component("test_call_counter")
def count_call(doc):
    CALLS.append(doc.text)
    return doc


def test_the_users_components_run_once(host, blank, weights):
    blank.add_pipe("test_call_counter", name="before")
    blank.add_pipe("event_embedder", config={"weights": str(weights)})
    blank.add_pipe("test_call_counter", name="after")
    CALLS.clear()
    everything(blank(host(STORY)))
    assert CALLS == [STORY, STORY]


def test_a_clash_with_another_plugin_is_explained(blank):
    Doc.set_extension("events", default=None, force=True)
    try:
        with pytest.raises(ScriptsError, match=r'Doc.remove_extension\("events"\)'):
            blank.add_pipe("event_extractor")
    finally:
        Doc.remove_extension("events")
        spacy_scripts.register_extensions()


def test_every_public_name_loads():
    assert all(callable(getattr(spacy_scripts, name)) for name in dir(spacy_scripts))
    assert not hasattr(spacy_scripts, "no_such_name")


RELATED = {
    "next": ("Mina sang. The bell rang.", "sing", "ring"),
    "coref_next": ("Mina sang. The bell rang. She left.", "sing", "leave"),
    "contrast": ("Mina sang, but nobody listened.", "sing", "not_listen"),
    "reason": ("Because she was hungry, she ate.", "eat", "hungry"),
    "result": ("The pitch flooded, so the match was cancelled.", "flood", "cancel"),
    "condition": ("If the river rises, we will leave.", "leave", "rise"),
    "restatement": ("The firm failed. In other words, it collapsed.", "fail", "collapse"),
    "conjunction": ("Mina sang. In addition, Omar danced.", "sing", "dance"),
    "instantiation": ("Prices rose. For example, rents doubled.", "rise", "double"),
    "synchrony": ("Mina sang. Meanwhile, Omar danced.", "sing", "dance"),
    "asynchronous": ("He slept after he ate.", "eat", "sleep"),
}


@pytest.mark.parametrize("relation", Relation)
def test_each_of_the_eleven_relations_is_found(trained, relation):
    assert list(Relation) == list(RELATED)
    text, head, tail = RELATED[relation]
    (link,) = (link for link in trained(text)._.event_relations if link.relation is relation)
    assert (link.head.predicate, link.tail.predicate) == (head, tail)
    assert link.kind == {"next": "order", "coref_next": "coreference"}.get(relation, "explicit")
    assert 0 < link.score <= 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        link.score = 0


@pytest.mark.parametrize("relation", ["next", "coref_next"])
def test_order_reaches_a_bounded_window_ahead(trained, relation):
    links = trained("Greta fed her goat. " * 12)._.event_relations
    assert {(r.head.i, r.tail.i) for r in links if r.relation == relation} == {
        (i, j) for i in range(12) for j in range(12) if 0 < j - i <= WINDOW
    }


def test_a_span_has_the_events_whose_trigger_is_in_it(trained):
    doc = trained(STORY)
    assert [e for sentence in doc.sents for e in sentence._.events] == doc._.events
    first = doc._.events[0]
    at = first.trigger.i
    assert doc[at : at + 1]._.events == [first]
    assert doc[:at]._.events == doc[at:at]._.events == []


def test_similarity_is_the_cosine(trained):
    first, second, *_ = trained(STORY)._.events
    a, b = first.vector, second.vector
    assert first.similarity(second) == pytest.approx(a @ b / np.linalg.norm(a) / np.linalg.norm(b))
    assert first.similarity(first) == pytest.approx(1)


def test_changing_a_vector_leaves_the_doc_alone(trained):
    doc = trained(STORY)
    doc._.events[0].vector[:] = 0
    doc._.event_vectors[:] = 0
    assert everything(doc) == everything(trained(STORY))

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import spacy_scripts
from spacy_scripts import Relation, ScriptModel, ScriptsError, small_world
from spacy_scripts.annotations.labels import DISCOURSE_RELATIONS
from spacy_scripts.models.vocabulary import PARTICIPANT
from spacy_scripts.reasoning import scorer

from ..models.parts import network_of
from ..toys import SCRIPTS, train_toy

PREDICATES = [predicate for script in SCRIPTS.values() for predicate in script]


def told(predicates, name="ada"):
    return [(predicate, name, None) for predicate in predicates.split()]


STORY = told("enter sit order")
EVENT = STORY[0]


@pytest.fixture(scope="module")
def nlp(host):
    """The toy model, whose known events have a slot for any person or thing."""
    nlp = train_toy(spacy.blank("en", vocab=host.vocab), steps=200)
    network = network_of(nlp)
    templates = [((p, slot, None), 5) for p in PREDICATES for slot in (PARTICIPANT, "it")]
    network.vocabulary = replace(network.vocabulary, templates=templates)
    return nlp


@pytest.fixture(scope="module")
def model(nlp):
    return nlp.get_pipe("event_embedder").scripts


@pytest.fixture(scope="module")
def doc(host, nlp):
    return nlp(host("Maria entered. She sat. She ordered. She ate. She sailed."))


def test_the_bundled_model_answers_without_a_pipeline():
    model = spacy_scripts.load()
    story = [("shoot", "jim", "john"), ("die", "john", None)]
    assert isinstance(model, ScriptModel)
    assert len(model.embed(story)) == 2
    assert np.isfinite(model.energy(*story, "result"))
    predicted = model.predict(story, "reason", k=5)
    assert len(predicted) == 5
    assert any({"jim", "john"}.intersection(event) for event, _ in predicted)
    assert not any("Tom" in found.sentence for found in predicted)


def test_embed_gives_the_docs_vectors(model, doc):
    events = doc._.events
    for given_as in (events, (event.as_tuple() for event in events)):
        vectors = model.embed(given_as)
        assert type(vectors) is np.ndarray and vectors.dtype == np.float32
        np.testing.assert_array_equal(vectors, doc._.event_vectors)
    assert model.embed([]).shape == (0, vectors.shape[1])


def test_a_tuple_is_read_as_as_tuple_spells_it(model):
    np.testing.assert_array_equal(
        model.embed([["Go Into", " The\nCook ", ""]]), model.embed([("go_into", "the cook", None)])
    )


def test_energy_is_lower_for_the_plausible(model):
    hungry, enter, sail = told("hungry enter sail")
    energy = model.energy(hungry, enter, "result")
    assert type(energy) is float and energy == model.energy(hungry, enter, Relation.RESULT)
    assert energy < model.energy(hungry, sail, "result")


@pytest.mark.parametrize("relation", Relation)
def test_rank_gives_every_candidate_best_first(model, relation):
    candidates = told("sail wait plead wait")
    ranked = model.rank(iter(STORY), iter(candidates), relation.value)
    assert sorted(event for event, _ in ranked) == sorted(candidates)
    scores = [score for _, score in ranked]
    assert scores == sorted(scores, reverse=True) and type(scores[0]) is float
    assert model.rank(STORY, [], relation) == []


def test_rank_knows_the_script(model):
    assert model.rank(STORY, told("sail wait plead"))[0][0] == ("wait", "ada", None)


def test_a_discourse_score_is_the_mean_over_the_story(model):
    (tail,) = told("pay")
    mean = np.mean([model.energy(head, tail, "contrast") for head in STORY])
    assert model.rank(STORY, [tail], "contrast") == [(tail, pytest.approx(-mean, abs=1e-4))]


def test_a_score_does_not_depend_on_the_other_candidates(model, monkeypatch):
    story, candidates = STORY * 4, small_world(["eat", "row"], ["ada", "ben", None])
    together = dict(model.rank(story, candidates))
    monkeypatch.setattr(scorer, "_BATCH_SIZE", 1)
    assert dict(model.rank(story, candidates)) == pytest.approx(together, abs=1e-4)


def test_predict_continues_the_story_with_its_participants(model):
    predicted = model.predict(told("enter sit order", "zed"), k=3)
    assert len({event[0] for event, _ in predicted}) == 3
    assert all(p in SCRIPTS["meal"] and name == "zed" for (p, name, _), _ in predicted)
    scores = [score for _, score in predicted]
    assert scores == sorted(scores, reverse=True)
    assert model.predict(STORY, k=0) == []
    assert 3 < len(model.predict(STORY, k=1000)) <= len(PREDICATES)


def test_predict_follows_the_relation(model):
    assert model.predict(told("pack"), "result", k=1)[0][0] == ("board", "ada", None)


def test_relation_is_a_distribution_over_the_nine(model):
    head, tail = told("hungry enter")
    found = model.relation(head, tail)
    assert sorted(found) == sorted(DISCOURSE_RELATIONS) and len(found) == 9
    assert sum(found.values()) == pytest.approx(1)
    assert list(found) == sorted(found, key=lambda r: model.energy(head, tail, r))
    assert found["result"] == max(found.values())


def test_complete_stays_in_the_script(model):
    choices = [told("board sit flee"), told("order sail"), told("hide eat")]
    assert model.complete(EVENT, choices) == told("sit order eat")
    assert model.complete(EVENT, []) == model.complete(EVENT, [], EVENT) == []


TOY_EVENTS = st.sampled_from(told(" ".join(PREDICATES[::2])))
CHOICES = st.lists(st.lists(TOY_EVENTS, min_size=1, max_size=3), min_size=1, max_size=3)


@given(TOY_EVENTS, CHOICES, st.none() | TOY_EVENTS)
def test_complete_is_as_good_as_trying_every_path(model, start, choices, end):
    def steps(path):
        return list(pairwise([start, *path, *([end] if end else [])]))

    paths = list(product(*choices))
    energies = {
        pair: model.energy(*pair, "coref_next")
        for pair in {p for path in paths for p in steps(path)}
    }
    costs = {path: sum(energies[pair] for pair in steps(path)) for path in paths}
    assert costs[tuple(model.complete(start, choices, end))] < min(costs.values()) + 1e-3


def test_events_do_wherever_tuples_do(model, doc):
    events = doc._.events
    plain = [event.as_tuple() for event in events]
    assert model.energy(events[0], plain[1], "next") == model.energy(plain[0], events[1], "next")
    assert model.relation(*events[:2]) == model.relation(*plain[:2])
    ranked = model.rank(events[:3], events[3:])
    assert [(e.as_tuple(), score) for e, score in ranked] == model.rank(plain[:3], plain[3:])
    path = model.complete(events[0], [events[1:3], events[3:]], events[4])
    assert [e.as_tuple() for e in path] == model.complete(
        plain[0], [plain[1:3], plain[3:]], plain[4]
    )
    assert model.predict(events[:3]) == model.predict(told("enter sit order", "maria"))


BAD_EVENTS = [
    "eat",
    ("eat", "ada"),
    ("eat", "ada", None, None),
    ("", "ada", None),
    ("eat", 1, None),
    7,
]
WITH_AN_EVENT = {
    "embed": lambda model, event: model.embed([event]),
    "energy": lambda model, event: model.energy(EVENT, event, "next"),
    "rank": lambda model, event: model.rank(STORY, [event]),
    "predict": lambda model, event: model.predict([event]),
    "relation": lambda model, event: model.relation(event, EVENT),
    "complete": lambda model, event: model.complete(EVENT, [STORY], event),
}
WITH_A_LIST = {
    "embed": lambda model, events: model.embed(events),
    "rank story": lambda model, events: model.rank(events, STORY),
    "rank candidates": lambda model, events: model.rank(STORY, events),
    "predict": lambda model, events: model.predict(events),
    "complete": lambda model, events: model.complete(EVENT, events),
    "complete step": lambda model, events: model.complete(EVENT, [events]),
}


@pytest.mark.parametrize("method", WITH_AN_EVENT)
def test_what_is_no_event_is_refused(model, method):
    for bad in BAD_EVENTS:
        with pytest.raises(ScriptsError, match="Expected an Event or a tuple"):
            WITH_AN_EVENT[method](model, bad)


@pytest.mark.parametrize("method", WITH_A_LIST)
def test_one_event_in_place_of_a_list_is_refused(model, doc, method):
    for bad in (EVENT, doc._.events[0], "Ada ate.", None):
        with pytest.raises(ScriptsError, match="a list of"):
            WITH_A_LIST[method](model, bad)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.energy(EVENT, EVENT, "cause"), "Unknown relation 'cause'.*reason"),
        (lambda model: model.rank(STORY, [], "cause"), "Unknown relation"),
        (lambda model: model.predict(STORY, 5), "Unknown relation 5"),
        (lambda model: model.rank([], STORY), "story is empty"),
        (lambda model: model.predict([]), "story is empty"),
        (lambda model: model.predict(STORY, k=-1), "`k`"),
        (lambda model: model.predict(STORY, k=2.5), "`k`"),
        (lambda model: model.complete(EVENT, [STORY, []]), "at least one event"),
    ],
)
def test_other_bad_arguments_are_explained(model, call, message):
    with pytest.raises(ScriptsError, match=message):
        call(model)


def test_a_small_world_has_each_event_once():
    world = small_world(iter(["die", "shoot", "die"]), iter(["jim", None, "jim"]))
    assert world == [
        (predicate, subject, object_)
        for predicate in ("die", "shoot")
        for subject in ("jim", None)
        for object_ in ("jim", None)
    ]
    assert small_world([], ["jim"]) == small_world(["die"], []) == []


@pytest.mark.parametrize("arguments", [("die", ["jim"]), (["die"], "jim")])
def test_a_small_world_is_not_made_of_letters(arguments):
    with pytest.raises(ScriptsError, match="lists"):
        small_world(*arguments)

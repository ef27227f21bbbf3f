from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import spacy_scripts
from spacy_scripts.reasoning import prediction

STORIES = [
    [("shoot", "jim", "john")],
    [("crash", "the plane", None)],
    [("steal", "she", "a car"), ("arrest", "police", "her")],
    [("rain", None, None)],
    [("blame", "mina", "herself")],
]
RELATIONS = ["reason", "coref_next"]


@pytest.fixture(scope="module")
def model():
    return spacy_scripts.load("fast")


def events(ranked):
    return [event for event, _ in ranked]


def test_many_stories_get_what_each_gets_alone(model, monkeypatch):
    monkeypatch.setattr(prediction, "_STORIES_AT_ONCE", 3)
    for story, found in zip(STORIES, model.predict_many(iter(STORIES), RELATIONS), strict=True):
        assert list(found) == RELATIONS
        for relation, ranked in found.items():
            assert len(ranked) == 5
            assert dict(ranked) == pytest.approx(dict(model.predict(story, relation)), abs=1e-3)
    assert model.predict_many([]) == []


def test_a_thing_does_what_its_like_does(model):
    predicted = events(model.predict(STORIES[1], "result"))
    assert all("the plane" in event for event in predicted)
    predicates = {event[0] for event in predicted}
    assert predicates & {"explode", "catch_fire"} and not predicates & {"late", "dark"}


def test_a_reflexive_is_no_participant(model):
    assert not any("herself" in event for event in events(model.predict(STORIES[4], k=30)))


def test_threads_share_one_encoding_until_the_weights_change(model, monkeypatch):
    before = model.predict(STORIES[0])
    built, build = [], prediction.Templates
    monkeypatch.setattr(prediction, "Templates", lambda net: built.append(1) or build(net))
    assert model.predict(STORIES[0]) == before and not built
    with torch.no_grad():
        model._network.energy.shared.neg_()
    try:
        with ThreadPoolExecutor(4) as pool:
            after = list(pool.map(model.predict, [STORIES[0]] * 4))
    finally:
        with torch.no_grad():
            model._network.energy.shared.neg_()
    assert built == [1] and after[1:] == after[:-1] and after[0] != before

"""The bundled model, whose commonsense parts stand on the fast one."""

import json
import pickle

import numpy as np
import pytest
import spacy

import spacy_scripts
from spacy_scripts import ScriptsError
from spacy_scripts.reasoning.results import PLAUSIBLE
from spacy_scripts.reasoning.retrieval import Retriever
from spacy_scripts.reasoning.scorer import cosines

from ..cli.commands import fail, run
from ..toys import examples, toy_stories

SHOT = ("shoot", "jim", "john")
RELATIONS = ["reason", "result", "coref_next"]


@pytest.fixture(scope="module")
def model():
    return spacy_scripts.load()


@pytest.mark.parametrize(
    ("event", "alike", "unlike"),
    [
        (("bite", "a dog", "a man"), ("nip", "the puppy", "a boy"), ("bite", "a man", "a dog")),
        (
            ("acquit", "the jury", "him"),
            ("exonerate", "a jury", "her"),
            ("convict", "the jury", "him"),
        ),
        (("buy", "she", "a car"), ("purchase", "he", "a truck"), ("not_buy", "she", "a car")),
    ],
)
def test_a_paraphrase_is_nearer_than_an_event_with_the_same_words(model, event, alike, unlike):
    vectors = model.embed([event, alike, unlike])
    _, near, far = cosines(vectors, vectors)[0]
    assert near > far and far < 0.7


def test_every_method_takes_sentences(model):
    head, tail, other = "Mary was hungry.", "She ate a sandwich.", "She painted the fence."
    np.testing.assert_array_equal(model.embed([tail]), model.embed([("eat", "she", "a sandwich")]))
    assert model.embed([head + " " + tail, SHOT]).shape == (2, 256)
    assert [text for text, _ in model.rank([head], [other, tail], "result")] == [tail, other]
    assert model.energy(head, tail, "result") < model.energy(tail, head, "result")
    found = model.relation(tail, head)
    assert found["reason"] > found["result"] and sum(found.values()) == pytest.approx(1)
    assert model.complete(head, [[other, tail]], "She felt full.") == [tail]
    assert model.predict(["Jim shot John."], "result") == model.predict([SHOT], "result")


def test_a_sentence_that_parses_as_a_noun_phrase_keeps_its_verb(model):
    expected = model.embed([("oversleep", "frank", None)])
    np.testing.assert_array_equal(model.embed(["Frank overslept."]), expected)


def test_a_text_is_a_story_of_its_sentences(model):
    sentences = ["Mrs. Hill lost her job.", "She wept."]
    assert model.predict(" ".join(sentences)) == model.predict(sentences)
    assert model.rank(" ".join(sentences), [SHOT]) == model.rank(sentences, [SHOT])
    with pytest.raises(ScriptsError, match="a list of"):
        model.predict(SHOT)


def test_a_text_that_is_too_long_for_a_sentence_is_refused(model):
    with pytest.raises(ScriptsError, match="5,000 characters"):
        model.embed(["He ran. " * 1000])


def test_a_prediction_is_a_pair_with_a_sentence_and_a_confidence(model):
    found = model.predict(["Mary lost her wallet."], "result")
    assert len(found) == 5 and [p.score for p in found] == sorted(
        dict(found).values(), reverse=True
    )
    for prediction in pickle.loads(pickle.dumps(found)):
        event, score = prediction
        assert 0 < score == prediction.confidence < 1 and event == prediction.event
        assert prediction.sentence[0].isupper() and prediction.sentence.endswith(".")
        assert not {"John", "Tom", "his"} & set(prediction.sentence.split())


def test_each_relation_has_its_own_answers_and_a_thing_has_no_feelings(model):
    [found] = model.predict_many([[("crash", "the plane", None)]], RELATIONS)
    sentences = [p.sentence for some in found.values() for p in some]
    assert len(set(sentences)) > 12
    assert not any(s.startswith(("The plane felt", "The plane wanted")) for s in sentences)


def test_many_stories_get_what_each_gets_alone(model):
    stories = [[SHOT], ["It rained.", "The river rose."], [("blame", "mina", "herself")]]
    for story, found in zip(stories, model.predict_many(stories, [*RELATIONS[:2]])):
        assert found == {r: model.predict(story, r) for r in RELATIONS[:2]}


def test_nothing_is_plausible_after_nonsense(model):
    story = ["The eigenvalue lithified a subjunctive."]
    assert model.predict(story, "result", min_confidence=PLAUSIBLE) == []
    assert len(model.predict(story, "result")) == 5
    with pytest.raises(ScriptsError, match="min_confidence"):
        model.predict(story, min_confidence=40)


def test_a_saved_pipeline_keeps_its_vectors_and_training_starts_from_the_fast_model(
    model, tmp_path
):
    nlp = spacy.blank("en")
    nlp.add_pipe("event_embedder")
    nlp.to_disk(tmp_path)
    saved, fast = spacy_scripts.load(tmp_path), spacy_scripts.load("fast")
    assert (
        saved.embed([SHOT]).tolist() == model.embed([SHOT]).tolist() != fast.embed([SHOT]).tolist()
    )
    assert saved.energy(SHOT, SHOT, "result") == model.energy(SHOT, SHOT, "result")
    nlp.get_pipe("event_embedder").update(examples(nlp, toy_stories(2)))
    assert (
        nlp.get_pipe("event_embedder").scripts.embed([SHOT]).tolist() == fast.embed([SHOT]).tolist()
    )


def test_predict_prints_the_models_answer(model):
    lines = run("predict", "Jim shot John.", "--relation", "result", "-k", 2).splitlines()
    assert lines[:4] == ["story", "  (shoot, jim, john)", "", "result"]
    predicted = model.predict([("shoot", "jim", "john")], "result", k=2)
    assert len(lines[4:]) == 2
    for line, ((predicate, *_), score) in zip(lines[4:], predicted):
        assert f"{score:.2f}  ({predicate}, " in line
    assert all(line.startswith(f"  {p.sentence} ") for line, p in zip(lines[4:], predicted))


def test_predict_gives_json_for_three_relations():
    answer = json.loads(run("predict", "Mina lost her job. She wept.", "--json", "--top", 1))
    assert answer["story"] == [["lose", "mina", "her job"], ["weep", "mina", None]]
    assert [p["relation"] for p in answer["predictions"]] == ["reason", "result", "coref_next"]
    named = [p for p in answer["predictions"] if "Mina" in p["sentence"]]
    assert named and all("mina" in str(p["event"]) for p in named)
    assert all(p["confidence"] > 0 and "John" not in p["sentence"] for p in answer["predictions"])


def test_predict_explains_bad_input():
    assert "Use one of: next" in fail("predict", "Jim shot John.", "--relation", "why")
    for text in ("", "story.txt"):
        assert "no event" in fail("predict", text)


def test_who_was_killed_gets_no_motive_and_a_place_is_nobody(model):
    killed = model.predict([("kill", None, "ten soldiers")], "reason")
    assert killed and not any("murderous" in p.sentence or "wanted" in p.sentence for p in killed)
    crashed = model.predict(["The plane crashed into a tree at Traitors Cove."], "result", 10)
    assert crashed and not any("Cove" in p.sentence for p in crashed)


def test_a_story_without_any_candidate_gets_no_prediction(model, monkeypatch):
    monkeypatch.setattr(Retriever, "_weigh", lambda *_: [])
    assert model.predict([SHOT]) == []

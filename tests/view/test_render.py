import pytest
import spacy
from spacy.tokens import DocBin

from spacy_scripts import ScriptsError, load
from spacy_scripts.pipeline.discourse_annotator import DiscourseAnnotator
from spacy_scripts.pipeline.entity_chains import EntityChains
from spacy_scripts.pipeline.event_extractor import EventExtractor
from spacy_scripts.pipeline.long_texts import annotate_text
from spacy_scripts.visualize import content, expectations
from spacy_scripts.visualize.page import render

from ..conftest import ROOT
from .pages import data_of, words_at
from .records import Story, page_of

TEXT = "Mina sold her bike because she was poor. She blamed herself."


def shown(doc, **options):
    (document,) = data_of(render(doc, **{"max_expected": 0} | options))
    return document


def explicit(document):
    return [relation for relation in document["relations"] if relation["kind"] == "explicit"]


def test_a_page_is_a_string_that_a_notebook_frames(nlp):
    page = render(nlp(TEXT), title="Mina & <co>", max_expected=0)
    assert isinstance(page, str) and page.startswith("<!doctype html>")
    assert "<title>Mina &amp; &lt;co&gt;</title>" in page
    assert page._repr_html_().startswith("<iframe ") and len(repr(page)) < 80


def test_expectations_are_the_models_with_names_in_their_case(nlp, model):
    doc = nlp(TEXT)
    event = shown(doc, model=model, max_expected=9)["events"][1]
    assert event["words"] == ["Mina", "poor", None] and event["state"]
    for guesses, relation in zip(event["expected"], ["reason", "result", "coref_next"]):
        predicted = model.predict(["Mina was poor."], relation, k=3, min_confidence=0.5)
        assert guesses == [[found.sentence, round(found.confidence, 2)] for found in predicted]
    sentences = [sentence for guesses in event["expected"] for sentence, _ in guesses]
    assert "Mina" in str(sentences) and "mina" not in str(sentences)


def test_a_model_without_confidences_gives_unrated_guesses(nlp):
    event = shown(nlp(TEXT), model=load("fast"), max_expected=9)["events"][1]
    for guesses in event["expected"]:
        assert [("Mina" in sentence, rating) for sentence, rating in guesses] == [(True, None)] * 3


def test_the_characters_events_get_expectations_first(nlp, model):
    docs = [nlp(f"The bell rang. {TEXT}"), nlp(TEXT)]
    first, second = data_of(render(iter(docs), model=model, max_expected=2))
    assert ["expected" in event for event in first["events"]] == [False, True, True, False]
    assert not any("expected" in event for event in second["events"])


def test_by_default_the_key_event_of_each_stretch_gets_expectations(model, monkeypatch):
    monkeypatch.setattr(expectations, "_LEAST_EVENTS", 1)
    monkeypatch.setattr(expectations, "_CHARACTERS_AN_EVENT", 20)
    story = Story("Ada ate. Ada dived. Ada left. Ada drank.")
    verbs = {"ate": 0.9, "dived": 1.0, "left": 0.3, "drank": 0.2}
    for number, (verb, salience) in enumerate(verbs.items()):
        story.event(f"Ada#{number}", verb, verb)
        story.incident(verb, verb, salience=salience)
    (document,) = data_of(page_of(story, model=model))
    assert ["expected" in event for event in document["events"]] == [False, True, True, False]


def test_chapters_are_the_pages_and_offsets_index_the_text_as_given(nlp):
    chapter = "Mina _never_ ap-\nproved the plan. " + "The long day wore on. " * 30
    text = f"A Tale\n\nCHAPTER I\n\n{chapter}\n\nCHAPTER II\n\n{chapter}"
    document = shown(annotate_text(nlp, text))
    assert [page["name"] for page in document["pages"]] == ["Story", "CHAPTER I", "CHAPTER II"]
    assert document["text"] == text
    assert words_at(document, document["events"][0]["trigger"]) == "ap-\nproved"


@pytest.mark.parametrize(
    ("text", "label", "anchors", "signal"),
    [
        ("Because she was hungry, she ate.", "reason", ["ate", "hungry"], "Because"),
        ("He slept after he ate.", "then", ["ate", "slept"], "after"),
        ("The ferry sank because of the storm.", "reason", ["sank", "storm"], "because of"),
    ],
)
def test_an_arrow_goes_from_head_to_tail(nlp, text, label, anchors, signal):
    document = shown(nlp(f"We cheered 🎉🎉. {text}"))
    (relation,) = explicit(document)
    assert relation["label"] == label
    assert [words_at(document, span) for span in relation["anchors"]] == anchors
    assert [words_at(document, span) for span in relation["signal"]] == [signal]


def test_a_long_text_is_cut_into_pages_that_cover_it(nlp, monkeypatch):
    monkeypatch.setattr(content, "_PAGE_CHARACTERS", 100)
    document = shown(nlp(f"{TEXT} 🚲\n\n" * 3))
    assert [page["name"] for page in document["pages"]] == [f"Story ({n} of 3)" for n in (1, 2, 3)]
    assert {words_at(document, page["range"]) for page in document["pages"]} == {f"{TEXT} 🚲\n\n"}


@pytest.mark.parametrize(
    ("step", "present", "missing"),
    [
        (EntityChains, ["characters"], ["event_extractor", "discourse_annotator"]),
        (EventExtractor, ["events", "characters"], ["discourse_annotator"]),
        (DiscourseAnnotator, ["relations"], ["event_extractor"]),
    ],
)
def test_a_doc_shows_the_layers_that_it_has(host, step, present, missing):
    doc = step()(host(TEXT))
    layers = list(doc.user_data)
    document = shown(doc)
    assert [key for key in ("events", "characters", "relations") if document[key]] == present
    assert document["missing"] == [*missing, "incident_linker"] and list(doc.user_data) == layers


def test_stale_layers_are_left_out_and_stored_ones_are_shown(nlp):
    doc = nlp(TEXT)
    (stored,) = DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)
    assert shown(stored) == shown(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert shown(doc)["events"] == [] and "event_extractor" in shown(doc)["missing"]


def test_what_is_no_doc_is_refused():
    doc = spacy.blank("en")(TEXT)
    for bad in (TEXT, None, [], doc[:2], [doc, TEXT]):
        with pytest.raises(ScriptsError, match="takes a Doc"):
            render(bad)
    with pytest.raises(ScriptsError, match="max_expected"):
        render(doc, max_expected=-1)


def test_docs_of_the_first_release_are_shown_with_their_people():
    stored = DocBin().from_disk(ROOT / "tests" / "fixtures" / "v0_1" / "docs.spacy")
    documents = data_of(render(stored.get_docs(spacy.blank("en").vocab), max_expected=0))
    first = documents[0]
    assert first["events"] and first["missing"] == ["incident_linker"]
    assert first["characters"] and first["relations"]

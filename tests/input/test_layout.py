import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_scripts.annotations.source import source_offsets
from spacy_scripts.data import DATA
from spacy_scripts.formats.annotated import to_record
from spacy_scripts.formats.documents import read_inputs
from spacy_scripts.pipeline import long_texts
from spacy_scripts.pipeline.assemble import load_pipeline
from spacy_scripts.pipeline.long_texts import annotate_text

from ..cli.test_annotate import assert_true_offsets

STORY = (DATA / "sample.txt").read_text("utf-8")


@pytest.fixture(scope="module")
def nlp():
    return load_pipeline("en_core_web_sm")


def sentences(nlp, text):
    record = to_record(annotate_text(nlp, text), "", {})
    return [" ".join(text[start:end].split()) for start, end in record["sentences"]]


def findings(doc):
    links = [link for link in doc._.event_relations if link.kind != "implicit"]
    return (
        [(event.as_tuple(), event.resolved(), event.modality) for event in doc._.events],
        [(link.head.i, link.tail.i, link.relation) for link in links],
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Police arrest protesters\nOfficers fired gas.",
            "Police arrest protesters/Officers fired gas.",
        ),
        (
            "Mayor quits\nJo Lind left after a long\nrow.",
            "Mayor quits/Jo Lind left after a long row.",
        ),
        ("## Storm warning\nships stayed in.", "Storm warning/ships stayed in."),
        ("They had to\n- sell the farm\n- buy a\n  boat", "They had to/sell the farm/buy a boat"),
        ("1. Ann left\r\n2. Bo stayed\r\nCy slept.", "Ann left/Bo stayed/Cy slept."),
        ("| 1 | Ann left |\n|--|--|\n| 2 | Bo stayed |", "1/Ann left/2/Bo stayed"),
        ("May\tAnn left\nJune\tBo stayed", "May/Ann left/June/Bo stayed"),
        ("Jenny gave the keys to her brother\nTom.", "Jenny gave the keys to her brother Tom."),
        (
            "Prime Minister Astrid\nHolm resigned after a\nrow.",
            "Prime Minister Astrid Holm resigned after a row.",
        ),
        (
            "Ann sold the old farm\n- and the boat - to Bo.",
            "Ann sold the old farm - and the boat - to Bo.",
        ),
    ],
)
def test_what_ends_a_sentence(nlp, text, expected):
    assert sentences(nlp, text) == expected.split("/")


@pytest.mark.parametrize(("width", "newline"), [(30, "\n"), (50, " \r\n"), (72, "\n  ")])
def test_wrapping_changes_nothing_even_where_a_long_text_is_cut(nlp, width, newline, monkeypatch):
    monkeypatch.setattr(long_texts, "_MAX_CHARACTERS", 300)
    paragraphs = (newline.join(textwrap.wrap(part, width)) for part in STORY.split("\n\n"))
    text = (newline * 2).join(paragraphs)
    doc = annotate_text(nlp, text)
    assert findings(doc) == findings(annotate_text(nlp, STORY))
    assert_true_offsets(to_record(doc, "", {}), text)


def test_plain_prose_gets_what_the_pipeline_alone_gives(nlp):
    text = STORY.strip()
    assert to_record(annotate_text(nlp, text), "", {}) == to_record(nlp(text), "", {})


@given(st.lists(st.sampled_from(["Ann", "left", "because", " ", " ", *"\n\n\t|-#.•\xa0\u2029"])))
def test_any_layout_keeps_the_text_and_each_event_in_a_sentence(nlp, pieces):
    record = to_record(annotate_text(nlp, text := "".join(pieces)), "", {})
    assert record["text"] == text
    for event in record["events"]:
        assert any(a <= event["trigger"]["start"] < b for a, b in record["sentences"])


def test_markup_stays_out_of_events(nlp, tmp_path):
    markdown = "# News\n**Ann** sold the [old farm](a.html).\n\nWho|What\n-|-\nBo|Bo bought a boat"
    (tmp_path / "a.md").write_text(markdown)
    [document] = read_inputs([tmp_path])
    events = annotate_text(nlp, document.text)._.events
    assert [e.as_tuple() for e in events] == [
        ("sell", "ann", "the old farm"),
        ("buy", "bo", "a boat"),
    ]
    assert source_offsets(events[0].trigger)[0] == markdown.index("sold")


@Language.component("input_test_note")
def note(doc):
    doc.user_data.setdefault("seen", []).append(doc.text)
    return doc


@pytest.mark.parametrize("place", [{"first": True}, {"last": True}])
def test_a_users_component_sees_the_text_as_it_is_and_once(nlp, place):
    nlp.add_pipe("input_test_note", **place)
    try:
        doc = annotate_text(nlp, text := "Mayor quits\nOfficers fired a lot of tear\ngas.")
    finally:
        nlp.remove_pipe("input_test_note")
    assert doc.user_data["seen"] == [text] and doc[3].is_sent_start


def from_docbin(nlp, doc, tmp_path):
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "a.spacy")
    [document] = read_inputs([tmp_path])
    return document, annotate_text(nlp, document.text, document.parsed)


def test_a_stored_parse_is_kept(nlp, host, tmp_path):
    stored = host("Ann sold the farm.")
    stored[1].lemma_ = "auction"
    stored.user_data |= {"id": "a1", "outlet": "Post", ("._.", "year", None, None): 1999}
    document, doc = from_docbin(nlp, stored, tmp_path)
    assert (document.id, document.meta["outlet"], document.meta["year"]) == ("a1", "Post", 1999)
    assert doc._.events[0].predicate == "auction"


def test_stored_events_are_kept(nlp, tmp_path):
    stored = nlp("Ann sold the farm.")
    stored[1].lemma_ = "auction"
    assert from_docbin(nlp, stored, tmp_path)[1]._.events[0].predicate == "sell"


def test_long_stored_tokens_are_parsed_in_parts(nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(long_texts, "_MAX_CHARACTERS", 50)
    stored = Doc(nlp.vocab, ["Ann Lee", "sold", "the", "farm", "."] * 6)
    _, doc = from_docbin(nlp, stored, tmp_path)
    assert [event.as_tuple() for event in doc._.events] == [("sell", "ann lee", "the farm")] * 6


def test_stored_tokens_and_coreference_are_kept_and_parsed(nlp, tmp_path):
    stored = Doc(nlp.vocab, ["Ann Lee", "left", ".", "The", "pilot", "slept", "."])
    stored.spans["coref_clusters_1"] = [stored[:1], stored[3:5]]
    _, doc = from_docbin(nlp, stored, tmp_path)
    [chain] = doc._.event_chains
    assert len(doc) == 7 and [event.predicate for event in chain.events] == ["leave", "sleep"]

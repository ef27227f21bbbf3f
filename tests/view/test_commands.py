import json

import pytest

from spacy_scripts.formats.annotated import read_annotated, to_record
from spacy_scripts.pipeline import assemble

from ..cli.commands import call, fail, read_jsonl, run, write_jsonl
from ..conftest import ROOT
from .pages import data_of, words_at

CHAPTERS = [
    {"id": "a1", "Title": "The Bike", "text": "Mina sold her bike 🚲. She wept."},
    {"id": "a2", "Title": "The Bike", "text": "Mina bought a horse. She smiled."},
    {"id": "b1", "Title": "The Fence", "text": "Tomas mended his fence. He slept."},
]


@pytest.fixture(autouse=True)
def _loaded_once(nlp, monkeypatch):
    load = assemble.load_pipeline
    monkeypatch.setattr(
        assemble, "load_pipeline", lambda *a, **kw: load(*a, **kw) if kw["aliases"] else nlp
    )


@pytest.fixture
def books(tmp_path):
    return write_jsonl(tmp_path / "books.jsonl", CHAPTERS)


def view(source, *options):
    output = source.parent / "out" / "page.html"
    assert run("view", source, "--output", output, *options) == ""
    return output.read_text("utf-8")


def test_view_offers_each_document_by_name(books):
    page = view(books)
    assert "<title>books.jsonl</title>" in page
    assert [d["pages"][0]["name"] for d in data_of(page)] == ["a1", "a2", "The Fence"]
    assert all(len(e["expected"]) == 3 for d in data_of(page) for e in d["events"])


def test_view_joins_the_chapters_of_one_book(books):
    page = view(books, "--where", "title=bike", "--join")
    (book,) = data_of(page)
    assert "<title>The Bike</title>" in page
    chapters = [words_at(book, part["range"]).strip() for part in book["pages"]]
    assert chapters == [chapter["text"] for chapter in CHAPTERS[:2]]
    assert (book["characters"][0]["name"], book["characters"][0]["events"]) == (
        "Mina",
        [0, 1, 2, 3],
    )


def test_view_says_when_it_leaves_documents_out(books):
    assert "Only the first" not in view(books, "--limit", 3)
    page = view(books, "--limit", 2)
    assert len(data_of(page)) == 2 and "Only the first 2 documents" in page


def test_view_reports_a_bad_record_and_shows_the_rest(books, tmp_path):
    books.write_text(books.read_text() + "{broken\n" + json.dumps({"text": "It rained."}) + "\n")
    status, _, err = call("view", books, "-o", tmp_path / "page.html")
    assert status == 1 and "books.jsonl, line 4" in err
    assert len(data_of((tmp_path / "page.html").read_text("utf-8"))) == 4


def test_view_refuses_bad_input_and_loses_nothing(books, tmp_path):
    page, empty, before = tmp_path / "page.html", tmp_path / "empty.txt", books.read_bytes()
    page.write_text("kept")
    empty.write_text(" \n")
    assert "absent.txt" in fail("view", tmp_path / "absent.txt", "-o", page)
    assert "empty.txt" in fail("view", empty, "-o", page)
    assert "no document matches" in fail("view", books, "-o", page, "--where", "title=emma")
    assert "COLUMN=TEXT" in fail("view", books, "-o", page, "--where", "emma")
    assert "is an input" in fail("view", books, "-o", books)
    assert "it is a folder" in fail("view", books, "-o", tmp_path)
    assert page.read_text() == "kept" and books.read_bytes() == before


def test_view_reads_the_corrections_that_a_page_saves(tmp_path):
    (story := tmp_path / "story.txt").write_text(
        "Ada Finch lit the stove. Ada wept. Tom fled. Noor shivered. Finch laughed."
    )
    (aliases := tmp_path / "aliases.json").write_text(
        json.dumps({"Ada Finch": [], "Finch": [], "Thomas": ["Tom", "Noor"]})
    )
    (book,) = data_of(view(story, "--aliases", aliases, "--max-expected", 0))
    deeds = {character["name"]: character["events"] for character in book["characters"]}
    assert deeds == {"Ada Finch": [0, 1], "Thomas": [2, 3], "Finch": [4]}


@pytest.fixture
def annotated(books, nlp):
    records = [to_record(nlp(one["text"]), one["id"], {"Title": one["Title"]}) for one in CHAPTERS]
    return write_jsonl(books.with_name("annotated.jsonl"), records)


def test_view_shows_stored_annotations_without_a_pipeline(books, annotated, monkeypatch):
    options = ("--where", "title=bike", "--max-expected", 0)
    fresh = data_of(view(books, *options))
    monkeypatch.setattr(assemble, "load_pipeline", None)
    assert data_of(view(annotated, *options)) == fresh


def test_view_reads_annotated_text_again_if_an_option_changes_the_reading(annotated):
    (book,) = data_of(view(annotated, "--where", "title=bike", "--join", "--max-expected", 0))
    assert book["characters"][0]["events"] == [0, 1, 2, 3]


def test_view_shows_a_folder_of_the_first_release(tmp_path):
    folder = ROOT / "tests" / "fixtures" / "v0_1" / "annotated"
    run("view", folder, "-o", tmp_path / "page.html", "--max-expected", 0)
    shown = data_of((tmp_path / "page.html").read_text("utf-8"))
    assert [one["text"] for one in shown] == [one["text"] for one in read_annotated([folder])]
    assert shown[0]["events"] and shown[0]["missing"] == ["incident_linker"]


@pytest.mark.parametrize(
    ("change", "remedy"),
    [({"text": None}, "--no-text"), ({"entities": []}, "damaged"), ({"date": "May"}, "damaged")],
)
def test_view_refuses_annotations_that_it_cannot_show(annotated, change, remedy):
    write_jsonl(annotated, [record | change for record in read_jsonl(annotated)])
    message = fail("view", annotated, "-o", annotated.with_name("page.html"))
    assert "annotated.jsonl" in message and remedy in message

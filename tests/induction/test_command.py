import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from spacy_scripts.visualize.branches import draw
from spacy_scripts.visualize.scripts import list_scripts, render_scripts

from ..cli.commands import fail, run, write_jsonl
from .corpus import HARVEST, TRIAL, planted, record

MARKUP = '<img src=x onerror="alert(1)"></summary>{{ 1 + 1 }} & \x1b[2JCo'
FIXTURE = Path(__file__).with_name("fixtures") / "scripts-v1.json"


@pytest.fixture(scope="module")
def records():
    return planted([TRIAL, HARVEST])


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, records):
    return write_jsonl(tmp_path_factory.mktemp("induction") / "annotated.jsonl", records)


@pytest.fixture(scope="module")
def result(corpus):
    return json.loads(run("induce", corpus, "--json", "--passages", 2))


def test_json_has_steps_roles_and_passages_that_point_into_the_text(result, records):
    assert (result["documents"], result["chains"], result["found"]) == (80, 80, 2)
    trial = result["scripts"][0]
    assert (trial["chains"], trial["documents"], trial["order_agreement"]) == (40, 40, 1)
    assert trial["protagonists"] == [{"text": "man", "chains": 40}]
    arrest = trial["steps"][0]
    assert arrest["participants"] == [{"text": "by officials", "chains": arrest["chains"]}]
    assert len(trial["passages"]) == 2
    texts = {one["id"]: one["text"] for one in records}
    for passage in trial["passages"]:
        assert len(passage["sentences"]) == 4
        for sentence in passage["sentences"]:
            assert texts[passage["document"]].startswith(sentence["text"], sentence["start"])
            (mark,) = sentence["marks"]
            assert TRIAL[mark["step"]].startswith(sentence["text"][mark["start"] : mark["end"]])


def test_the_format_is_that_of_version_1(result):
    def keys(value, path=()):
        if isinstance(value, dict):
            return {found for key, item in value.items() for found in keys(item, (*path, key))}
        return keys(value[0], path) if isinstance(value, list) else {path}

    stored = json.loads(FIXTURE.read_text())
    assert keys(result) >= keys(stored) and result["version"] == stored["version"]


def test_alternatives_are_branches_and_each_step_has_its_passages(tmp_path):
    ends = [["convict/object", "sentence/object"]] * 2 + [["acquit/object"]]
    records = [record(f"doc{i}", TRIAL[:2] + ends[i % 3]) for i in range(30)]
    corpus = write_jsonl(tmp_path / "trials.jsonl", records)
    printed = run("induce", corpus)
    assert "1. arrest X > charge X > convict X > sentence X\n" in printed
    assert "   branch: charge X > acquit X\n   30 chains" in printed
    result = json.loads(run("induce", corpus, "--json", "--examples", 2))
    (script,) = result["scripts"]
    places = {script["steps"][step]["label"]: at for step, at in draw(script).places.items()}
    assert places["acquit X"][1] == places["convict X"][1] > places["charge X"][1]
    assert places["acquit X"][0] > places["convict X"][0]
    for step in script["steps"]:
        verb = step["predicates"][0]["text"]
        assert [verb in p["sentences"][0]["text"] for p in step["passages"]] == [True, True]
    page = render_scripts(result)
    links = re.findall(r'href="#([^"]+)"', page)
    assert len(links) == 5 and all(f'id="{link}"' in page for link in links)
    assert "10 of 30 chains" in page


def test_aliases_name_the_protagonists(tmp_path, corpus):
    (aliases := tmp_path / "aliases.json").write_text('{"Bo Lind": ["the man"]}')
    assert "Bo Lind, in doc" in run("induce", corpus, "--aliases", aliases)


def test_text_of_records_that_lack_their_text(tmp_path, records):
    extras = ("text", "sentences", "meta")
    bare = [{key: value for key, value in one.items() if key not in extras} for one in records]
    printed = run("induce", write_jsonl(tmp_path / "bare.jsonl", bare), "--top", 1)
    assert "2 scripts in the 80 chains of 80 documents. These are the strongest 1." in printed
    assert "1. arrest X > charge X > X plead > convict X > sentence X\n" in printed
    assert "- officials [charge] the man\n" in printed and "harvest" not in printed


def test_markup_stays_text_in_the_page_and_the_terminal(tmp_path):
    corpus = write_jsonl(tmp_path / "a.jsonl", planted([TRIAL], each=12, name=MARKUP))
    assert run("induce", corpus, "-o", tmp_path / "page.html") == ""
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed((tmp_path / "page.html").read_text("utf-8"))
    assert "mark" in tags and not tags & {"img", "script", "link"}
    assert MARKUP in texts and f"· The case of {MARKUP}" in texts

    stored = json.loads(run("induce", corpus, "--json"))
    stored["scripts"][0]["passages"][0]["protagonist"] = MARKUP
    assert "<img" in list_scripts(stored) and "\x1b" not in list_scripts(stored)


@pytest.mark.parametrize("documents", [0, 1, 2])
def test_a_tiny_corpus_is_said_to_be_too_little(tmp_path, documents):
    corpus = write_jsonl(tmp_path / "a.jsonl", [record(f"d{i}", TRIAL) for i in range(documents)])
    assert "too little" in run("induce", corpus)


def test_a_page_without_scripts_says_why(result):
    assert "too little" in render_scripts(result | {"scripts": [], "found": 0})


def test_bad_input_names_the_file_and_the_remedy(tmp_path, corpus):
    (tmp_path / "story.txt").write_text("The man was arrested.\n")
    write_jsonl(tmp_path / "raw.jsonl", [{"text": "The man was arrested."}])
    write_jsonl(tmp_path / "damaged.jsonl", [record("doc", TRIAL) | {"events": []}])
    for name in ("story.txt", "raw.jsonl", "damaged.jsonl"):
        message = fail("induce", tmp_path / name)
        assert name in message and "spacy-scripts annotate" in message
    assert ".html" in fail("induce", corpus, "-o", tmp_path / "scripts.pdf")
    assert ".json" in fail("induce", corpus, "--json", "-o", tmp_path / "page.html")
    tiny = write_jsonl(tmp_path / "tiny.jsonl", [record("doc", TRIAL)])
    assert "too little" in fail("induce", tiny, "--evaluate")


def test_evaluation_credits_planted_scripts_on_held_out_documents(tmp_path, corpus):
    run("induce", corpus, "--evaluate", "-o", tmp_path / "figures.json")
    guesses, orders = json.loads((tmp_path / "figures.json").read_text()).values()
    ours, commonest, _ = (float(row["right, %"].split()[0]) for row in guesses)
    # Of the 9 actions in a trial and a harvest, 2 are unrelated.
    assert ours == pytest.approx(100 * 7 / 9, abs=0.1) and commonest < 50
    assert orders[0]["questions"] == 80 and orders[0]["right, %"].startswith("100.0")

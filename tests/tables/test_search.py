import json

import pytest

from spacy_scripts import ScriptsError
from spacy_scripts.analysis.tables import event_tables as tables_module
from spacy_scripts.analysis.tables.event_tables import EventTables
from spacy_scripts.visualize.answers import list_matches

from ..cli.commands import call, run
from .reading import record, rows, with_implicit


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("police detain protester", "Officers arrested a demonstrator."),
        ("demonstrators arrested", "Officers arrested a demonstrator."),
        ("a protester was arrested by the police", "Officers arrested a demonstrator."),
        ("police didn’t arrest protesters", "Police did not arrest the protesters."),
        ("demonstrators attack officers", "Protesters attacked police."),
        ("resign", "She resigned because she was ill."),
        ("Resignation", "She resigned because she was ill."),
        ("minister resigns", "She resigned because she was ill."),
        ("the resignation of a mayor", "The scandal led to the resignation of the mayor."),
        ("coach quits", "The coach stepped down after the team lost the final."),
        ("won't resign", "The chairman refused to resign."),
        ("Marsh weeps", "Ivo Marsh wept."),
        ("medal", "A judge gave a medal to Marsh."),
    ],
)
def test_the_best_match(tables, query, expected):
    assert tables.search(query)["sentence"][0].as_py() == expected


def test_what_did_not_happen_or_is_unrelated_is_left_out(tables):
    assert set(tables.search("resign")["predicate"].to_pylist()) == {
        "resign",
        "step_down",
        "lead_to",
    }
    assert "not_arrest" not in tables.search("police arrest protesters")["predicate"].to_pylist()
    assert len(tables.search("zzyzx")) == len(tables.search("volcano erupts")) == 0


def test_roles_and_names_count(tables):
    def best(query):
        return tables.search(query, min_score=0)["match"][0].as_py()

    assert best("protesters attack police") == 1 > 0.6 > best("police attack protesters")
    assert "lead_to" in tables.search("mayor resigns")["predicate"].to_pylist()
    assert best("Noor smiles") == 1 > 0.5 > best("smile at Marsh")


def test_reasons_and_results(tables):
    reasons = ["she was ill", "The scandal"]
    assert tables.search("resign", "reason")["cause"].to_pylist() == reasons
    found = tables.search("resign", "reason", hints=True)
    assert set(found["cause"].to_pylist()) == {*reasons, "the team lost the final"}
    assert rows(tables.search("storms", "result"), "effect outlet") == [("a flood", "Post")]
    assert len(tables.search("storms", "reason")) == 0


def test_an_implicit_reason_is_marked_and_ranked_by_its_score():
    sense = "Contingency.Cause.Result"
    found = [
        with_implicit(record(who), sense, score) for who, score in (("A\x1bl", 0.4), ("Cy", 0.9))
    ]
    first, second = list_matches(EventTables(found).search("laugh", "reason"), "reason")
    assert "Cy fell  [implicit]" in first and "A l fell" in second


def test_where_and_k(tables):
    assert rows(tables.search("arrest", where={"outlet": "Post"}), "modality") == [
        ("hypothetical",)
    ]
    assert len(tables.search("arrest", k=2)) == 2 < len(tables.search("arrest", k=None))
    where = {"subject": "minister"}
    assert rows(tables.search("resign", "reason", where=where), "cause") == [("she was ill",)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query": " ?"}, "no words"),
        ({"query": "go " * 40}, "over 16 words"),
        ({"query": "go", "relation": "next"}, "reason or result"),
        ({"query": "go", "hints": True}, "go with a relation"),
        ({"query": "go", "k": -1}, "whole number"),
    ],
)
def test_bad_queries_are_refused(tables, arguments, message):
    with pytest.raises(ScriptsError, match=message):
        tables.search(**arguments)


def test_the_command_reuses_the_index(tables, annotated, shared_cache, monkeypatch):
    tables.search("anything")
    monkeypatch.setenv("SPACY_SCRIPTS_CACHE", str(shared_cache))
    monkeypatch.setattr(tables_module, "write_index", lambda *_: pytest.fail("indexed again"))
    status, printed, summary = call(
        "search", "minister resigns", annotated, "-r", "reason", "-k", 1
    )
    assert status == 0 and [line.strip() for line in printed.strip().splitlines()] == [
        '1.00  she was ill  ["because"]',
        "reason for: She resigned",
        "She resigned because she was ill.",
        "-- story-2 | Herald | 2021-04-01",
    ]
    assert summary.startswith("1 of ")
    assert json.loads(run("search", "weep", annotated, "--json"))["subject"] == "Ivo Marsh"
    assert "--hints adds 1" in call("search", "coach resigns", annotated, "-r", "reason")[2]
    assert "--min-score 0.4" in call("search", "never smile", annotated)[2]

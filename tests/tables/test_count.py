import csv
import json

import pytest

from spacy_scripts import ScriptsError
from spacy_scripts.aliases import read_aliases
from spacy_scripts.analysis.tables.event_tables import EventTables

from ..cli.commands import call, fail, run
from .reading import record, rows


def test_each_group_has_its_denominators_even_with_no_match(tables):
    counts = tables.count(["outlet", "date:month"], predicate="arrest")
    assert rows(counts, "outlet date:month events of_events documents of_documents") == [
        ("Herald", "2021-03", 2, 4, 2, 2),
        ("Herald", "2021-04", 0, 3, 0, 1),
        ("Post", "(not a date)", 0, 2, 0, 1),
        ("Post", "2021-03", 0, 2, 0, 1),
        ("Post", "2021-04", 0, 3, 0, 2),
        ("Post", None, 1, 2, 1, 1),
        ("Wire", "2021-05", 0, 2, 0, 1),
        ("Wire", "2021-06", 0, 0, 0, 1),
    ]
    assert rows(counts, "percent")[0] == (50,) and rows(counts, "percent")[-1] == (None,)
    sentences = [[e["sentence"] for e in found] for found in counts["examples"].to_pylist()]
    assert sentences[5:] == [["Police might arrest Marsh."], [], []]


def test_with_nothing_chosen_a_group_is_a_share_of_all(tables):
    counts = tables.count("predicate", examples=0)
    assert rows(counts, "predicate events of_events examples")[0] == ("arrest", 3, 18, [])
    assert sum(counts["percent"].to_pylist()) == pytest.approx(100)


def test_names_are_one_whatever_their_case_and_article(tables):
    counts = tables.count("subject", predicate="arrest")
    assert rows(counts, "events of_events") == [(2, 4), (1, 1)]
    assert counts["subject"][0].as_py().lower().endswith("police")


def test_entities_and_roles(tables):
    by_role = tables.count(["entity", "role"], where={"entity": "Ivo Marsh"})
    assert {("Ivo Marsh", "subject", 1), ("Ivo Marsh", "object", 1)} < {
        *rows(by_role, "entity role events")
    }
    assert rows(tables.count("recipient"), "recipient events") == [("Marsh", 1)]
    assert rows(tables.count("predicate", entity="noor"), "predicate") == [("lift",), ("smile",)]


def test_where_narrows_the_denominator_too(tables):
    where = {"modality": "asserted", "outlet": ["post", "Herald"], "date:year": 2021}
    counts = tables.count(predicate="arrest", where=where)
    assert rows(counts, "events of_events of_documents") == [(2, 12, 6)]
    assert rows(tables.count("predicate", where={"negated": True}), "predicate") == [
        ("not_arrest",)
    ]


@pytest.mark.parametrize(
    ("date", "period", "expected"),
    [
        ("2021-01-03 10:00", "week", "2020-W53"),
        ("9 March 2021", "day", "2021-03-09"),
        (20210309, "quarter", "2021-Q1"),
        ("2021-11", "month", "2021-11"),
        (1871, "year", "1871"),
    ],
)
def test_periods(date, period, expected):
    assert EventTables(record(date=date)).count(f"date:{period}")[0].to_pylist() == [expected]


@pytest.mark.parametrize("date", ["03/04/2020", "03/04/20", "2020"])
def test_a_month_is_never_guessed(date):
    with pytest.raises(ScriptsError, match=f"values such as '{date}'"):
        EventTables(record(date=date)).count("date:month")


def test_quotes_in_names_and_values_are_data():
    odd = "O'Hara\" $v0 {x}; --"
    tables = EventTables([record(odd, **{odd: odd, "events": "x"}), record()])
    counts = tables.count([odd, "events"], entity=odd, predicate=["fall", odd], where={odd: odd})
    assert counts.column_names[:3] == [odd, "meta_events", "events"]
    assert [column[0].as_py() for column in counts.columns[:4]] == [odd, "x", 1, 2]


def test_aliases_join_names_in_every_table(records):
    tables = EventTables(records, aliases={"I. Marsh": ["ivo marsh", "Marsh"]})
    counts = tables.count("entity", entity="Marsh")
    assert rows(counts, "entity events documents")[0] == ("I. Marsh", 4, 2)
    assert ("I. Marsh", "Marsh") in rows(tables["events"], "object object_text")
    assert "(weep, i. marsh, -)" in tables.triples("next")[:, 2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "# people\nAnn Lee, Ann, the Doctor\n\n"),
        ("a.csv", "alias;name\r\nAnn;Ann Lee\r\nDoctor;Ann Lee\r\n"),
        ("a.tsv", "Ann Lee\tAnn\tDoctor\t\n"),
        ("a.json", '{"Ann Lee": ["Ann"], "doctor": "Ann Lee"}'),
    ],
)
def test_alias_files(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8-sig")
    assert read_aliases(tmp_path / name) == dict.fromkeys(["ann lee", "ann", "doctor"], "Ann Lee")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Ann Lee,Lee\nBo Lee,lee\n", "line 2: 'lee' stands for both"),
        ("a.csv", "Ann Lee = Ann\n", "line 1: expected a name and its aliases"),
        ("a.json", '{"Ann": 3}', "expected {"),
        ("a.json", "{", "not JSON"),
    ],
)
def test_bad_alias_files(annotated, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    assert message in fail("count", annotated, "--aliases", tmp_path / name)


def test_the_command_prints_text_json_and_csv(annotated):
    command = ["count", annotated, "--by", "outlet,date:month", "--predicate", "arrest", "-k", 1]
    header, first, example = run(*command).splitlines()
    assert header.split() == ["outlet", "date:month", "events", "of", "%", "documents", "of"]
    assert first.split() == ["Herald", "2021-03", "2", "4", "50.00", "2", "2"]
    assert "arrested" in example and "story-" in example
    assert json.loads(run(*command, "--json"))["of_events"] == 4
    [row] = csv.DictReader(run(*command, "--csv").splitlines())
    assert (row["events"], row["example_1"]) == ("2", example.strip())
    assert "A predicate is a lemma" in call("count", annotated, "--predicate", "arrested")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "outlets"], "Did you mean 'outlet'?"),
        (["--by", "date:fortnight"], "Unknown period"),
        (["--where", "outlet"], "COLUMN=VALUE"),
        (["--json", "--csv"], "not both"),
    ],
)
def test_bad_options_are_refused(annotated, options, message):
    assert message in fail("count", annotated, *options)

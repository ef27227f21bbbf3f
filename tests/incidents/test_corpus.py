"""Incidents in the tables, and in `why`, `count` and `search`."""

import csv
import subprocess
import sys

import pytest

from spacy_scripts import EventTables, ScriptsError
from spacy_scripts.formats.annotated import to_record

from ..cli.commands import call, run, write_jsonl
from ..tables.reading import record, rows

NEWS = [
    (
        "2021-03-09",
        "An Andes Air plane crashed near Cusco on Monday. Bad weather caused the crash.",
    ),
    (
        "2021-03-10",
        "The Andes Air plane crashed near Cusco on Monday. Police said that the crash may have "
        "been caused by bad weather. They ruled out sabotage as the cause of the crash.",
    ),
    ("2021-04-02", "A jet crashed in Oslo yesterday. The crash was caused by bad weather."),
    ("2021-04-06", "A plane crashed in Perth on Monday. The crash was caused by pilot error."),
    ("2021-04-07", "A bus crashed in Leeds on Monday. The crash was caused by a drunk driver."),
    ("2021-06-08", "An Andes Air plane crashed near Cusco on Monday."),
    (None, "After the explosion, nothing."),
]


@pytest.fixture(scope="module")
def annotated(rules, tmp_path_factory):
    records = []
    for i, (day, text) in enumerate(NEWS):
        doc = rules(text)
        doc._.date = day
        records.append(to_record(doc, f"story-{i}", {"date": day, "salience": "high"}))
    folder = tmp_path_factory.mktemp("incidents")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPACY_SCRIPTS_CACHE", str(folder / "cache"))
        yield write_jsonl(folder / "news.jsonl", records)


@pytest.fixture(scope="module")
def tables(annotated):
    return EventTables(annotated, cache=True)


def test_reports_of_one_crash_are_joined_and_a_later_crash_is_not(tables):
    found = tables["incidents"].to_pandas().query("salience == 1")
    assert found.groupby("joined_id").document_id.agg(list).tolist()[:5] == [
        [0, 1],
        [2],
        [3],
        [4],
        [5],
    ]
    assert (found.joined_date.iloc[1], found.joined_place.iloc[1]) == ("2021-03-08", "Cusco")
    assert set(found.meta_salience) == set(tables["events"]["salience"].to_pylist()) == {"high"}


def test_a_query_for_crashes_takes_in_derailments_but_not_the_reverse(rules):
    texts = [
        "A train derailed in Oslo. The derailment was caused by a landslide.",
        "A train crashed in Lima. The crash was caused by fog.",
    ]
    found = EventTables(map(rules, texts))
    assert set(found.why("train crash")["cause"].to_pylist()) == {"a landslide", "fog"}
    assert found.why("train derailment", min_score=0.8)["cause"].to_pylist() == ["a landslide"]


def test_why_groups_causes_and_counts_each_incident_once(tables):
    assert rows(tables.why("plane crash"), "incidents cause status source document") == [
        (2, "Bad weather", "stated", None, "story-0"),
        (2, "bad weather", "stated", None, "story-2"),
        (2, "bad weather", "suspected", "Police", "story-1"),
        (1, "pilot error", "stated", None, "story-3"),
        (1, "sabotage", "denied", "Police", "story-1"),
    ]
    assert rows(tables.why("bus crashes"), "cause") == [("a drunk driver",)]
    assert rows(tables.why("crash", where={"place": "perth"}), "cause") == [("pilot error",)]


@pytest.mark.parametrize("query", ["train derailment", "derailments", "train derails"])
def test_a_noun_finds_what_its_verb_finds(rules, query):
    tables = EventTables(rules("A train derailed because a rail had cracked."))
    assert rows(tables.why(query), "cause") == [("a rail had cracked",)]
    assert tables.search(query)["predicate"][0].as_py() == "derail"


def test_the_why_command(annotated):
    _, printed, summary = call("why", "plane crash", annotated, "--top", 1)
    assert printed.splitlines()[1].split() == ["2", "stated,", "suspected", "Bad", "weather"]
    assert '"Bad weather caused the crash."' in printed and "3 of 4 matching incidents" in summary
    found = list(csv.DictReader(run("why", "plane crash", annotated, "--csv").splitlines()))
    assert (len(found), found[0]["joined_place"]) == (5, "Cusco")
    assert "No incident matches" in call("why", "wedding", annotated)[2]


def test_incidents_are_counted_by_their_own_date_and_place(tables, annotated):
    counts = tables.count("date:month", predicate="crash", incidents=True)
    assert rows(counts, "date:month incidents documents") == [
        ("2021-03", 1, 2),
        ("2021-04", 3, 3),
        ("2021-06", 1, 1),
        (None, 0, 0),
    ]
    printed = run("count", annotated, "--query", "plane crash", "--by", "place", "--examples", 0)
    assert [line.split()[:2] for line in printed.splitlines()] == [
        ["place", "incidents"],
        ["Cusco", "2"],
        ["Oslo", "1"],
        ["Perth", "1"],
    ]


def test_search_finds_nouns_and_else_shows_the_nearest(tables, annotated):
    assert rows(tables.search("explosion"), "predicate event_id")[0] == ("explosion", None)
    _, printed, summary = call("search", "ship crashes", annotated, "--min-score", 0.99)
    assert not printed and "Nothing matches" in summary and "crashed" in summary


def test_characters_and_quotations_have_tables(rules):
    tables = EventTables(rules('"I sold the farm," said Maria Lund. Maria wept.'))
    assert rows(tables["characters"], "name n_quotes") == [("Maria Lund", 1)]
    [(speaker, quote, cue)] = rows(tables["quotes"], "speaker quote cue")
    assert (speaker, quote.rstrip(","), cue) == ("Maria Lund", "I sold the farm", "said")


def test_exported_incidents_are_read_back(tables, tmp_path):
    tables.export(tmp_path, "parquet")
    assert EventTables(tmp_path)["incidents"] == tables["incidents"]


def test_annotations_without_incidents_say_what_to_do():
    with pytest.raises(ScriptsError, match="no incidents"):
        EventTables(record()).why("crash")


def test_chapters_are_counted_in_their_order():
    chapters = [{"title": "Two", "start": 0, "end": 9}, {"title": "One", "start": 10, "end": 21}]
    counts = EventTables(record() | {"chapters": chapters}).count("chapter", predicate="laugh")
    assert rows(counts, "chapter events of_events") == [("Two", 0, 1), ("One", 1, 1)]


def test_count_and_export_import_neither_spacy_nor_torch(annotated, tmp_path):
    script = f"""if True:
        import sys
        from spacy_scripts.cli.app import app
        for command in ["count", "--incidents"], ["export", "-o", {str(tmp_path)!r}]:
            app([*command, {str(annotated)!r}], standalone_mode=False)
        sys.exit(bool({{"spacy", "thinc", "torch"}} & sys.modules.keys()))"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0

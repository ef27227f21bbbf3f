import shutil
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

from spacy_scripts import ScriptsError
from spacy_scripts.analysis.tables.event_tables import EventTables
from spacy_scripts.formats.tables import store
from spacy_scripts.formats.tables.schema import SCHEMAS

from ..cli.commands import fail, read_jsonl, write_jsonl
from ..conftest import ROOT
from .reading import record, rows, with_implicit

FIXTURE = Path(__file__).parent / "fixtures" / "tables_v1"


def test_an_event_has_resolved_names_its_sentence_and_the_carried_columns(tables):
    events = tables["events"].to_pandas().set_index("predicate")
    assert events["event_id"].tolist() == list(range(len(events)))
    found = events.loc["resign"]
    assert (found.subject, found.subject_text) == ("The minister", "She")
    assert found.sentence == "She resigned because she was ill."
    assert (found.document, found.outlet, found.date) == ("story-2", "Herald", "2021-04-01")
    assert tables["entities"]["name"][int(found.subject_id)].as_py() == "The minister"
    assert events.loc["not_arrest"].negated


def test_relations_point_at_their_events(tables, records):
    predicates = tables["events"]["predicate"].to_pylist()
    found = rows(tables["relations"], "head_id tail_id head_predicate tail_predicate relation")
    assert len(found) == sum(len(r["relations"]) for r in records)
    assert all((predicates[h], predicates[t]) == (head, tail) for h, t, head, tail, _ in found)
    assert ("resign", "ill", "reason") in [row[2:] for row in found]


def test_a_cause_may_be_a_clause_or_a_phrase(tables):
    predicates = dict(rows(tables["events"], "event_id predicate"))
    found = rows(tables["causes"], "cause cue effect effect_event_id")
    assert [(*row[:3], predicates.get(row[3])) for row in found] == [
        ("she was ill", "because", "She resigned", "resign"),
        ("The scandal", "led to", "the resignation of the mayor", None),
        ("The storm", "caused", "a flood", None),
    ]
    assert rows(tables["hints"], "cause cue") == [("the team lost the final", "after")]


@pytest.mark.parametrize(
    ("sense", "expected"),
    [
        ("Contingency.Cause.Result", [("Ann fell", None, "implicit", 0.6, 0, 1)]),
        ("Contingency.Cause+Belief.Reason+Belief", [("Bo laughed", None, "implicit", 0.6, 1, 0)]),
        ("Expansion.Conjunction", []),
    ],
)
def test_implicit_relations_give_causes(sense, expected):
    causes = EventTables(with_implicit(record(), sense))["causes"]
    assert rows(causes, "cause cue kind score cause_event_id effect_event_id") == expected
    assert set(causes["sentence"].to_pylist()) <= {"Ann fell. Bo laughed."}


def test_docs_records_and_files_give_the_same_tables(docs, records, tables):
    pairs = ((doc, {"id": r["id"], **r["meta"]}) for doc, r in zip(docs, records))
    for other in (EventTables(pairs), EventTables(records)):
        assert all(other[name] == tables[name] for name in SCHEMAS)
    assert len(EventTables(docs[0])["events"]) == len(docs[0]._.events)
    assert EventTables((docs[0], {"n": np.int64(3)}))["documents"]["n"].to_pylist() == [3]


def test_the_size_of_a_batch_changes_nothing(records, tables, monkeypatch):
    monkeypatch.setattr(store, "_PENDING_ROWS", 20)
    monkeypatch.setattr(store, "_BATCH_ROWS", 2)
    small = EventTables(records)
    assert all(small[name] == tables[name] for name in SCHEMAS)
    assert small.count("outlet", examples=9) == tables.count("outlet", examples=9)


def test_carried_columns_keep_their_values_whatever_their_names_and_types():
    first = record(Sentence="life", n=1, x=1, mixed=1, Tag="a", tag="b", big=2**70, ok=True)
    second = record(sentence="fine", n=2, x=0.5, mixed=["é"], TAG="c", half="\ud83d", **{"": 0})
    events = EventTables([first, second])["events"]
    carried = events.drop_columns(SCHEMAS["events"].names).take([0, 2])
    assert events["sentence"][0].as_py() == "Ann fell."
    assert carried.to_pydict() == {
        "meta_Sentence": ["life", "fine"],
        "n": [1, 2],
        "x": [1.0, 0.5],
        "mixed": ["1", '["é"]'],
        "Tag": ["a", "c"],
        "meta_tag": ["b", None],
        "big": [str(2**70), None],
        "ok": [True, None],
        "half": [None, "\ufffd"],
        "meta_": [None, 0],
    }


def test_an_endless_sentence_is_cut_around_the_event():
    [sentence, _] = EventTables(record("Ann, " * 2000))["events"]["sentence"].to_pylist()
    assert sentence.startswith("…") and sentence.endswith("fell.") and len(sentence) < 700


def test_no_documents_give_empty_tables(tmp_path):
    empty = EventTables([])
    assert [len(empty[name]) for name in SCHEMAS] == [0] * len(SCHEMAS)
    assert len(empty.search("resign")) == len(empty.search("resign", "reason", hints=True)) == 0
    assert empty.count()["events"].to_pylist() == [0] and len(empty.count("subject")) == 0
    empty.export(tmp_path, "all")
    assert np.load(tmp_path / "vectors.npy").shape == (0, 256)


def test_records_without_text_are_read():
    released = read_jsonl(ROOT / "tests" / "fixtures" / "annotations_v1.jsonl")
    events = EventTables(released)["events"]
    assert rows(events, "predicate subject reported_by sentence")[3] == (
        "not_see",
        "Noor",
        "Noor",
        None,
    )


def test_version_1_is_read_and_is_what_we_write():
    stored, fresh = EventTables(FIXTURE), EventTables(FIXTURE.with_suffix(".jsonl"))
    assert all(len(stored[name]) and stored[name] == fresh[name] for name in SCHEMAS)
    assert rows(stored.count("outlet", predicate="resign"), "outlet events") == [
        ("Herald", 1),
        ("Post", 0),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.replace_schema_metadata({"spacy_scripts.tables": "2"}), "Upgrade"),
        (lambda t: t.drop_columns("modality"), "not as `spacy-scripts export` wrote it"),
        (lambda t: t[1:], "rows were added, moved or removed"),
        (None, "events.parquet: cannot be read"),
    ],
)
def test_changed_tables_are_refused(tmp_path, change, message):
    path = shutil.copytree(FIXTURE, tmp_path / "tables") / "events.parquet"
    if change:
        pq.write_table(change(pq.read_table(path)), path)
    else:
        path.write_bytes(path.read_bytes()[:100])
    assert message in fail("count", path.parent)


@pytest.mark.parametrize(
    "damage",
    [
        {"events": [{}]},
        {"relations": [{"head": 0, "tail": 9, "relation": "next", "kind": "order", "score": 1}]},
        {"relations": [{"head": 0, "tail": 1, "relation": "next", "kind": "order", "score": "x"}]},
    ],
)
def test_a_damaged_record_is_named(tmp_path, damage):
    message = fail("count", write_jsonl(tmp_path / "bad.jsonl", [record() | damage]))
    assert "bad.jsonl" in message and "damaged" in message


@pytest.mark.parametrize("source", [3, [None], [record(), "a.jsonl"], ["a.jsonl", record()]])
def test_other_sources_are_refused(source):
    with pytest.raises(ScriptsError, match="Expected annotated Docs"):
        EventTables(source)


def test_a_doc_without_events_says_what_to_add(host):
    with pytest.raises(ScriptsError, match="event_extractor"):
        EventTables(host("Ann fell."))

import csv
import io

import networkx
import numpy as np
import pandas
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_scripts.analysis.tables import export
from spacy_scripts.analysis.tables.event_tables import EventTables
from spacy_scripts.formats.spreadsheet import write_csv
from spacy_scripts.formats.tables.schema import SCHEMAS

from ..cli.commands import contents, fail, run, write_jsonl
from .reading import record

MARKUP = "=\"<b>&amp;</b>\", 'x' ]]>"


@pytest.fixture(scope="module")
def exported(annotated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    printed = run("export", annotated, "-o", folder, "--format", "all")
    assert {*printed.split(), str(folder / "tables.json")} == set(map(str, folder.iterdir()))
    return folder


@pytest.mark.parametrize("name", SCHEMAS)
def test_csv_and_parquet_have_the_table(exported, tables, name):
    expected = tables[name].to_pandas()
    pandas.testing.assert_frame_equal(pandas.read_parquet(exported / f"{name}.parquet"), expected)
    found = pandas.read_csv(exported / f"{name}.csv")
    assert list(found) == list(expected) and found["document"].equals(expected["document"])


def test_vectors_are_in_the_order_of_the_events(exported, docs):
    expected = np.concatenate([doc._.event_vectors for doc in docs])
    np.testing.assert_allclose(np.load(exported / "vectors.npy"), expected, atol=1e-4)
    np.testing.assert_array_equal(EventTables(docs).vectors(), expected)


def test_the_records_own_vectors_are_used_if_all_have_them():
    own = record()
    own["events"] = [event | {"vector": [i, 0.5]} for i, event in enumerate(own["events"])]
    assert EventTables(own, aliases={"Ann": "Anne"}).vectors().tolist() == [[0, 0.5], [1, 0.5]]
    assert EventTables([own, record()]).vectors().shape == (4, 256)


def test_the_graph_file_is_the_graph(exported, tables):
    found = networkx.read_graphml(exported / "events.graphml", int, force_multigraph=True)
    graph = tables.graph()
    assert dict(found.nodes(data=True)) == dict(graph.nodes(data=True))
    assert list(found.edges(data=True)) == list(graph.edges(data=True))
    [(head, tail)] = tables.graph("reason").edges()
    assert graph.nodes[head]["label"] == "(resign, The minister, -)"
    assert graph.nodes[tail]["predicate"] == "ill"


def test_triples_are_read_as_pykeen_reads_them(exported, tables):
    found = pandas.read_csv(exported / "triples.tsv", sep="\t", header=None, dtype=str)
    assert found.to_numpy().tolist() == tables.triples().tolist()
    assert tables.triples("reason").tolist() == [
        ["(resign, the minister, -)", "reason", "(ill, the minister, -)"]
    ]


def test_relations_are_chosen_by_name_or_kind(annotated, tmp_path):
    run("export", annotated, "-o", tmp_path, "-r", "explicit,coref_next")
    assert set(pandas.read_csv(tmp_path / "relations.csv")["kind"]) == {"explicit", "coreference"}


def test_users_text_stays_text(tmp_path):
    meta = {MARKUP: "@SUM(A1)", "note": "a\x00\x0b\r\nb", "change": "-1.5"}
    EventTables(record(MARKUP, id="+1+1", **meta)).export(tmp_path, ["csv", "graphml", "triples"])
    with (tmp_path / "events.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["subject"], row["document"]) == (f"'{MARKUP}", "'+1+1")
    assert (row[f"'{MARKUP}"], row["change"]) == ("'@SUM(A1)", "-1.5")
    node = networkx.read_graphml(tmp_path / "events.graphml").nodes["0"]
    assert (node["subject"], node[MARKUP]) == (MARKUP, "@SUM(A1)")
    assert node["note"] == "a\ufffd\ufffd\r\nb"
    [triple] = pandas.read_csv(tmp_path / "triples.tsv", sep="\t", header=None).to_numpy()
    assert triple.tolist() == [f"(fall, {MARKUP}, -)", "next", "(laugh, bo, -)"]


@given(st.text("=+-@ \t\r\n\"',a", min_size=1))
def test_no_cell_starts_a_formula(text):
    table, file = pa.table({"cell": [text]}), io.BytesIO()
    write_csv(file, table.schema, [table], mark=False)
    _, [cell] = csv.reader(io.StringIO(file.getvalue().decode(), newline=""))
    assert cell in (text, f"'{text}") and not cell.lstrip().startswith(tuple("=+-@"))


def test_a_failed_export_leaves_the_earlier_one(tables, tmp_path, monkeypatch):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    tables.export(tmp_path, ["csv", "triples"])
    before = contents(tmp_path)
    monkeypatch.setattr(export, "write_triples", full_disk)
    with pytest.raises(ValueError, match="No space left"):
        EventTables(record()).export(tmp_path, ["csv", "triples"])
    assert contents(tmp_path) == before


def test_files_of_other_data_are_not_left_beside_new_ones(annotated, tmp_path):
    folder, other = tmp_path / "out", write_jsonl(tmp_path / "other.jsonl", [record()])
    run("export", annotated, "-o", folder, "-f", "graphml")
    run("export", annotated, "-o", folder)
    assert "events.graphml: this was exported from other data" in fail(
        "export", other, "-o", folder
    )
    run("export", other, "-o", folder, "-f", "csv", "-f", "graphml")
    assert len(pandas.read_csv(folder / "events.csv")) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [(["-f", "xlsx"], "Unknown format 'xlsx'"), (["-r", "why"], "Unknown relation 'why'")],
)
def test_bad_options_are_refused(annotated, tmp_path, options, message):
    assert message in fail("export", annotated, "-o", tmp_path, *options)
    assert not contents(tmp_path)


@pytest.mark.parametrize("name", ["documents.csv", "tables.json"])
def test_the_users_own_files_are_not_overwritten(tmp_path, name):
    tables = EventTables(record())
    (tmp_path / name).write_text("id,text\n1,Ann left.\n")
    if name == "documents.csv":
        tables.export(tmp_path, ["parquet"])
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=f"{name}: this would be overwritten"):
        tables.export(tmp_path, ["csv"])
    assert contents(tmp_path) == before


def test_an_export_is_replaced_unless_it_was_edited(tmp_path):
    tables = EventTables(record())
    tables.export(tmp_path, ["csv"])
    (tmp_path / "tables.json").write_text('{"version": 1, "data": "0"}')
    for formats in (["csv"], ["triples"], ["csv"]):
        tables.export(tmp_path, formats)
    (tmp_path / "events.csv").write_text("my labels")
    with pytest.raises(ValueError, match=r"events\.csv: this would be overwritten"):
        tables.export(tmp_path, ["csv"])

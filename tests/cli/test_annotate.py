import bz2
import gzip
import io
import json
import lzma
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_scripts.cli.app import main
from spacy_scripts.pipeline import long_texts

from .commands import call, run, write_jsonl

TEXT = "Zoë opened the café because she needed money.\n\nShe sold “fresh” bread, but nobody paid.\n"


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "story.txt"
    path.write_bytes(TEXT.encode())
    return path


def annotate(*arguments):
    return [json.loads(line) for line in run("annotate", *arguments).splitlines()]


def spans(value):
    if isinstance(value, dict):
        return [value] if "start" in value else spans(list(value.values()))
    return [span for item in value for span in spans(item)] if isinstance(value, list) else []


def assert_true_offsets(record, text):
    assert (found := spans(record))
    assert [text[span["start"] : span["end"]] for span in found] == [s["text"] for s in found]


def test_a_document_is_a_line_of_json(story):
    [record] = annotate(story)
    assert record["id"] == str(story)
    assert record["events"][0]["tuple"] == ["open", "zoë", "the café"]
    assert record["chains"] and "reason" in {link["relation"] for link in record["relations"]}
    assert [TEXT[start:end] for start, end in record["sentences"]] == TEXT.strip().split("\n\n")
    assert record["meta"] == {"file": str(story)}
    assert "vector" not in record["events"][0]
    assert_true_offsets(record, TEXT)


def test_the_text_can_be_left_out(story):
    [whole], [lean] = annotate(story), annotate(story, "--no-text")
    assert whole.pop("text") == TEXT and lean == whole


def test_vectors(story, trained):
    [record] = annotate(story, "--vectors", "--model", trained)
    assert {len(event["vector"]) for event in record["events"]} == {16}


SAVED = {
    "bom.txt": TEXT.encode("utf-8-sig"),
    "utf16.txt": TEXT.encode("utf-16"),
    "utf16-no-mark.txt": TEXT.encode("utf-16-be"),
    "windows.txt": TEXT.encode("cp1252"),
    "crlf.txt": TEXT.replace("\n", "\r\n").encode(),
    "no-suffix": TEXT.encode(),
    "a.TXT.gz": gzip.compress(TEXT.encode("utf-16")),
    "a.txt.bz2": bz2.compress(TEXT.encode()),
    "a.jsonl.xz": lzma.compress(json.dumps({"text": TEXT}).encode()),
    "windows.jsonl": f"{json.dumps({'Text': TEXT}, ensure_ascii=False)}\r\n".encode("cp1252"),
    "a.json": json.dumps({"text": TEXT}).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_a_text_is_saved_the_result_is_the_same(story, name):
    story.with_name(name).write_bytes(SAVED[name])
    plain, other = annotate(story, story.with_name(name))
    assert other | {"id": "", "meta": {}} == plain | {"id": "", "meta": {}}


def test_ids_and_order_in_a_collection(tmp_path):
    texts = ["Ann left.\r\nBo \U0001f600 stayed.", "Cy slept.", "Di ran."]
    records = [{"id": "b", "text": texts[0]}, {"id": 0, "text": texts[1]}, {"text": texts[2]}]
    path = write_jsonl(tmp_path / "a.jsonl", records)
    found = annotate(tmp_path)
    assert [record["id"] for record in found] == ["b", "0", f"{path}:3"]
    for record, text in zip(found, texts):
        assert_true_offsets(record, text)


def test_bad_records_and_files_are_reported_and_the_rest_go_on(tmp_path):
    texts = ["Ann left.", None, "Bo ran. " * 20, "Cy slept."]
    write_jsonl(tmp_path / "b.jsonl", [{"body": text} for text in texts])
    (tmp_path / "a.txt").write_bytes(b"\0\1\2")
    status, out, err = call("annotate", tmp_path, "--text-column", "Body", "--max-characters", 99)
    assert [json.loads(line)["text"] for line in out.splitlines()] == ["Ann left.", "Cy slept."]
    for part in ("a.txt: this is a binary", "b.jsonl, line 2", "line 3: longer", "Skipped 3 bad"):
        assert part in err
    assert status == 1


@pytest.mark.parametrize("text", ["", " \n\n"])
def test_an_empty_text_has_no_events_and_an_empty_collection_no_documents(tmp_path, text):
    for name in ("a.txt", "b.jsonl"):
        (tmp_path / name).write_text(text)
    [record] = annotate(tmp_path)
    assert record["events"] == record["chains"] == record["relations"] == []
    assert "Events\n  none" in run("annotate", tmp_path, "--readable")


def test_a_long_text_is_parsed_in_parts_and_annotated_as_one(story, monkeypatch):
    text = TEXT * 3 + " " * 300 + TEXT
    story.write_bytes(text.encode())
    monkeypatch.setattr(long_texts, "_MAX_CHARACTERS", 100)
    [record] = annotate(story, "--vectors")
    assert_true_offsets(record, text)
    assert [event["predicate"] for event in record["events"]].count("open") == 4
    mentions = max((entity["mentions"] for entity in record["entities"]), key=len)
    assert mentions[-1]["start"] - mentions[0]["start"] > 100


@given(st.text("ab .\n", max_size=80), st.integers(1, 20))
def test_parts_are_short_and_join_into_the_text(text, limit):
    parts = list(long_texts.cut_text(text, limit))
    assert "".join(parts) == text and max(map(len, parts)) <= limit


def test_readable_output_on_a_terminal_that_lacks_a_character(story, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setattr(sys, "argv", ["spacy-scripts", "annotate", str(story), "--readable"])
    with pytest.raises(SystemExit) as exit_:
        main()
    printed = terminal.buffer.getvalue().decode()
    assert not exit_.value.code
    assert "Zo? opened the caf? because" in printed and "reason: (open" in printed


def test_a_closed_pipe_ends_the_command_quietly(story, trained):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "spacy_scripts", "annotate", story, "--model", trained]
    with os.fdopen(writer, "wb") as closed:
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, timeout=300)
    assert (done.returncode, done.stderr) == (1, b"")

"""Shards on other file systems, and `parse` on bad input."""

import io
import json
import sys
from uuid import uuid4

import fsspec
import pytest

from spacy_scripts.annotations.story import Story
from spacy_scripts.corpus import parse
from spacy_scripts.corpus.shards import read_manifest
from spacy_scripts.models import vocabulary

from ..cli.commands import SAMPLE, call, contents, fail, run, training

PARSE = ("parse", SAMPLE, "--shard-words", 500, "--n-process", 1)


@pytest.fixture(params=["file", "memory"])
def url(request, tmp_path, monkeypatch):
    """A folder's URL. Nothing may turn up in the working directory instead."""
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    yield f"{request.param}://{tmp_path.as_posix()}/{uuid4().hex}"
    assert not any((tmp_path / "cwd").iterdir())


def test_every_stage_works_on_a_url(url, parsed, stories, tmp_path, monkeypatch):
    run(*PARSE, "-o", f"{url}/parsed")
    run("extract", f"{url}/parsed", "-o", f"{url}/stories", "--n-process", 1)
    for name, local in {"parsed": parsed, "stories": stories}.items():
        expected = {path.as_posix(): data for path, data in contents(local).items()}
        assert dict(fsspec.get_mapper(f"{url}/{name}")) == expected
    run(*training(f"{url}/stories", tmp_path / "out"))
    assert (tmp_path / "out" / "model-best" / "meta.json").exists()

    monkeypatch.setattr(parse, "_parse_shard", lambda job: pytest.fail("parsed again"))
    run(*PARSE, "-o", f"{url}/parsed")
    shards = fsspec.get_mapper(f"{url}/stories/dev")
    del shards[name := min(shards)]
    assert f"{name}: no such file" in fail(*training(f"{url}/stories", tmp_path / "out"))


def test_annotate_resumes_and_sets_old_shards_aside_on_a_url(url, tmp_path):
    for text, resumed in (("Ann left.", 0), ("Bo came.", 0), ("Ann left.", 1)):
        (tmp_path / "a.txt").write_text(text)
        printed = run("annotate", tmp_path / "a.txt", "-o", url)
        assert f"From an earlier run: {resumed}." in printed
        files = fsspec.get_mapper(url)
        [name] = json.loads(files["manifest.json"])["shards"]
        assert json.loads(files[name])["text"] == text
        assert {file for file in files if not file.startswith(".")} == {name, "manifest.json"}


def test_an_unknown_file_system_is_named():
    assert "absent://a/b: cannot be reached" in fail(*PARSE, "-o", "absent://a/b")


def test_shards_that_stay_with_their_worker_are_not_counted_as_done(tmp_path, monkeypatch):
    monkeypatch.setattr(parse, "_parse_shard", lambda job: (job.path, 1))
    assert "that all workers share" in fail(*PARSE, "-o", tmp_path)
    assert not (tmp_path / "manifest.json").exists()


def test_parse_tells_of_a_bad_record_once_and_goes_on(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"body": "Ann left."}\n{oops\n{"body": "Bo came back."}\n')
    options = ("-o", tmp_path / "out", "--text-column", "body", "--n-process", 1)
    status, _, err = call("parse", tmp_path / "*.jsonl", *options)
    assert status == 1 and err.count("a.jsonl, line 2") == 1
    assert read_manifest(tmp_path / "out", "parse")["words"] == 5


def test_parse_reads_standard_input(tmp_path, monkeypatch):
    stream = io.BufferedReader(io.BytesIO(b"Ann left early."))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert "Parsed 3 words" in run("parse", "-", "-o", tmp_path, "--n-process", 1)


def test_a_full_census_keeps_common_words_whatever_their_order(monkeypatch):
    monkeypatch.setattr(vocabulary, "_MAX_COUNTED", 20)
    stories = [
        Story([("go", None, None), *((f"rare{i}x{j}", None, None) for j in range(30))], work=str(i))
        for i in range(3)
    ]
    common = [Story([("go", None, None)], work=work) for work in "ab"]
    assert vocabulary.Census([*common, *stories]).vocabulary().predicates == ["go"]

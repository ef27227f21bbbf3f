import os
import threading

import pytest

from spacy_scripts.analysis.cache import Cache

from ..cli.commands import run, write_jsonl
from .reading import record


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").write_text("one")
    return tmp_path / "source"


@pytest.fixture
def fetch(source):
    """Reads `source` through a new cache. `builds` has what was read each time it built."""

    def build(folder):
        fetch.builds.append(source.read_text())
        (folder / "copy").write_text(fetch.builds[-1])
        fetch.meanwhile()

    def fetch(*settings):
        cache = Cache(lasting=True)
        return (cache.folder(build, [source], *settings) / "copy").read_text()

    fetch.builds, fetch.meanwhile = [], lambda: None
    return fetch


def test_any_change_builds_afresh(fetch, source, monkeypatch):
    assert [fetch(), fetch(), fetch.builds] == ["one", "one", ["one"]]
    before = source.stat()
    source.write_text("two")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert fetch() == fetch("another setting") == "two"
    monkeypatch.setattr("spacy_scripts.fingerprint._package", lambda: "other code or weights")
    assert fetch() == "two" and len(fetch.builds) == 4


def test_a_file_that_changes_while_it_is_read_is_not_kept(fetch, source, cache_folder):
    fetch.meanwhile = lambda: source.write_text("two")
    assert fetch() == "one" and list(cache_folder.iterdir()) == []


def test_a_damaged_entry_is_built_again(fetch, cache_folder):
    fetch()
    next(cache_folder.glob("*/copy")).write_text("eno")
    assert fetch() == "one"


def test_old_entries_go(fetch, cache_folder):
    for setting in range(12):
        fetch(str(setting))
    assert len(list(cache_folder.iterdir())) == 8


def test_an_unusable_cache_folder_is_no_error(fetch, source, monkeypatch):
    monkeypatch.setenv("SPACY_SCRIPTS_CACHE", str(source))
    assert fetch() == "one"


def test_no_cache_leaves_nothing(annotated, cache_folder):
    assert "18" in run("count", annotated, "--no-cache") and not cache_folder.exists()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=write_jsonl, args=(pipe, [record()]), daemon=True).start()
    assert "Ann fell." in run("count", pipe, "--predicate", "fall")

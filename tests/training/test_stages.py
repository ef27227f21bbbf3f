"""`parse` and `extract`"""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from spacy_scripts.corpus import parse
from spacy_scripts.corpus.extract import SPLITS
from spacy_scripts.corpus.shards import read_manifest, run_jobs
from spacy_scripts.errors import ScriptsError
from spacy_scripts.formats.documents import find_files, read_documents
from spacy_scripts.training.corpus import counted_vocabulary, read_split

from ..cli.commands import SAMPLE, contents, fail, run, write_jsonl

TEXTS = [document.text for file in find_files([SAMPLE]) for document in read_documents(file)]

KILLED_IN_SECOND_SHARD = """
import itertools, os, signal
from spacy_scripts.cli.app import main
writes = itertools.count()
os.fsync = lambda file: next(writes) and os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def parsed_docs(folder, vocab):
    names = read_manifest(folder, "parse")["shards"]
    return [doc for name in names for doc in parse.read_parsed(folder / name, vocab)]


def analysis(doc):
    return [(t.text, t.tag_, t.pos_, str(t.morph), t.lemma_, t.dep_, t.head.i) for t in doc]


def inodes(folder, pattern):
    """A file that is written again gets a new inode, as it replaces the old by renaming."""
    return {file: file.stat().st_ino for file in folder.glob(pattern)}


def test_shards_hold_the_hosts_own_analysis(parsed, host):
    docs = parsed_docs(parsed, host.vocab)
    assert list(map(analysis, docs)) == list(map(analysis, host.pipe(TEXTS, disable=["ner"])))
    assert docs[0].user_data == {"id": "diner-1", "source": "sample", "work": "diner-1"}


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_killed_parse_keeps_its_shards_and_ends_the_same(parsed, host, tmp_path):
    command = ["parse", str(SAMPLE), "-o", str(tmp_path), "--shard-words=500", "--n-process=1"]
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_IN_SECOND_SHARD, *command], capture_output=True, timeout=300
    )
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    finished = inodes(tmp_path, "*.spacy")
    assert len(finished) == 1
    assert "parse` to its end" in fail("extract", tmp_path, "-o", tmp_path / "stories")

    run(*command)
    assert finished.items() < inodes(tmp_path, "*.spacy").items()
    assert read_manifest(tmp_path, "parse") == read_manifest(parsed, "parse")
    resumed, whole = (list(map(analysis, parsed_docs(f, host.vocab))) for f in (tmp_path, parsed))
    assert resumed == whole


def test_only_changed_input_is_parsed_again(tmp_path, host):
    corpus, output = tmp_path / "corpus", tmp_path / "parsed"
    corpus.mkdir()
    write_jsonl(corpus / "a.jsonl", [{"text": "Ann left."}])
    write_jsonl(corpus / "b.jsonl", [{"text": "Bo left."}])
    run("parse", corpus, "-o", output, "--n-process", 1)
    before = inodes(output, "*.spacy")
    write_jsonl(corpus / "a.jsonl", [{"text": "Ann stayed.", "id": "half \ud83d"}])
    run("parse", corpus, "-o", output, "--n-process", 1)
    assert len(inodes(output, "*.spacy").items() - before.items()) == 1
    assert [doc.text for doc in parsed_docs(output, host.vocab)] == ["Ann stayed.", "Bo left."]


def test_the_parts_of_a_book_are_one_work(tmp_path, host, monkeypatch):
    monkeypatch.setattr(parse, "_MAX_CHARACTERS", 200)
    (tmp_path / "book.txt").write_text(text := "\n\n".join(TEXTS[:2]), encoding="utf-8")
    run("parse", tmp_path / "book.txt", "-o", tmp_path / "parsed", "--n-process", 1)
    docs = parsed_docs(tmp_path / "parsed", host.vocab)
    assert len(docs) > 2 and "".join(doc.text for doc in docs) == text
    assert len({doc.user_data["work"] for doc in docs}) == 1


def test_a_worker_with_a_full_vocabulary_parses_the_same_and_keeps_no_more(
    parsed, tmp_path, monkeypatch
):
    monkeypatch.setattr(parse, "_MAX_STRINGS", 0)
    nlp = parse._load_parser.__wrapped__("en_core_web_sm", -1)
    monkeypatch.setattr(parse, "_load_parser", lambda *_: nlp)
    run("parse", SAMPLE, "-o", tmp_path, "--shard-words", 500, "--n-process", 1)
    assert contents(tmp_path) == contents(parsed)
    (tmp_path / "new.txt").write_text("Zyxwa left.")
    run("parse", tmp_path / "new.txt", "-o", tmp_path / "new", "--n-process", 1)
    assert "Zyxwa" not in nlp.vocab.strings


def test_extract_resumes(parsed, stories, tmp_path):
    copy = shutil.copytree(stories, tmp_path / "stories")
    lost, cut, kept = sorted((copy / "train").iterdir())
    lost.unlink()
    cut.write_bytes(cut.read_bytes()[:-9])
    (copy / "manifest.json").unlink()
    before = inodes(copy, f"*/{kept.name}")
    run("extract", parsed, "-o", copy, "--n-process", 1)
    assert inodes(copy, f"*/{kept.name}") == before
    assert contents(copy) == contents(stories)


def test_own_chains_are_split_by_work_and_only_training_words_are_counted(tmp_path):
    chains = [
        {"work": i % 40, "events": [[f"verb{i % 40}", "Ann", None], ["Go Into", None, "Ann"]]}
        for i in range(120)
    ]
    output = tmp_path / "stories"
    printed = run("extract", write_jsonl(tmp_path / "a.jsonl", chains), "-o", output)
    splits = {split: list(read_split(output, split)) for split in SPLITS}
    works = {split: {story.work for story in found} for split, found in splits.items()}
    assert all(works.values()) and sum(map(len, works.values())) == 40
    assert sum(map(len, splits.values())) == 120
    assert f"{2 * len(splits['train'])} train" in printed
    predicates = {"go_into", *(f"verb{work}" for work in works["train"])}
    assert set(counted_vocabulary(output).predicates) == predicates


def test_a_corpus_that_would_all_be_held_out_is_trained_on(tmp_path):
    for work in range(8):
        chain = {"work": work, "events": [["go", "ann", None], ["eat", "ann", None]]}
        path = write_jsonl(tmp_path / "a.jsonl", [chain])
        run("extract", path, "-o", tmp_path / "stories", "--held-out", 0.45)
        manifest = json.loads((tmp_path / "stories" / "manifest.json").read_text())
        assert manifest["events"] == {"train": 2, "dev": 0, "test": 0}


def test_workers_keep_the_order_of_their_jobs():
    assert list(run_jobs(abs, range(0, -20, -1), 2)) == list(range(20))


def test_a_worker_that_dies_is_reported():
    with pytest.raises(ScriptsError, match="Finished shards are kept"):
        list(run_jobs(os._exit, [1], 2))

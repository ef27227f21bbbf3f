import json
import pickle
import shutil
from pathlib import Path

import pytest

from spacy_scripts.corpus import annotate as stage
from spacy_scripts.errors import InputError
from spacy_scripts.formats.annotated import annotated_files, read_annotated
from spacy_scripts.outputs import claim_folder

from ..cli.commands import call, contents, fail, run, write_jsonl

VERSION_1 = Path(__file__).parent / "annotated_v1"
RECORDS = [{"id": f"d{i}", "text": f"Ann sold {i} goats.", "day": i} for i in range(12)]
COMMAND = ("annotate", ".", "--output", "out", "--shard-words", 10)


@pytest.fixture(autouse=True)
def _corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_jsonl(Path("a.jsonl"), RECORDS)


@pytest.fixture
def annotated(monkeypatch):
    """The texts that have gone through the pipeline. The run is stopped at "Stop."."""
    seen, annotate_text = [], stage.annotate_text

    def watched(nlp, text, parsed, **options):
        if text == "Stop." and text not in seen:
            seen.append(text)
            raise KeyboardInterrupt
        seen.append(text)
        return annotate_text(nlp, text, parsed, **options)

    monkeypatch.setattr(stage, "annotate_text", watched)
    return seen


def ids():
    """By the manifest. The files that a shell would list must agree."""
    found = [record["id"] for record in read_annotated([Path("out")])]
    assert sorted(annotated_files([Path("out")])) == sorted(Path("out").glob("*.jsonl"))
    return found


def test_shards_hold_what_standard_output_gives():
    status, out, err = call(*COMMAND)
    assert status == 0 and "Documents in out: 12." in out and "100%" in err
    printed = [json.loads(line) for line in run("annotate", "a.jsonl").splitlines()]
    assert list(read_annotated([Path("out")])) == printed
    assert printed[3]["meta"] == {"day": 3, "file": "a.jsonl"}


def test_a_stopped_run_resumes(annotated):
    write_jsonl(Path("a.jsonl"), [*RECORDS, {"id": "last", "text": "Stop."}])
    assert call(*COMMAND)[0] != 0
    with pytest.raises(InputError, match="was stopped"):
        ids()
    run(*COMMAND)
    assert ids() == [*(record["id"] for record in RECORDS), "last"]
    assert annotated.count(RECORDS[0]["text"]) == 1


def test_changed_input_is_neither_lost_nor_doubled_and_little_is_redone(annotated):
    run(*COMMAND)
    first = contents(Path("out"))
    changed = [{"id": "new", "text": "Bo ran."}, *RECORDS[1:]]
    write_jsonl(Path("a.jsonl"), changed)
    run(*COMMAND)
    assert ids() == [record["id"] for record in changed]
    assert annotated.count(RECORDS[-1]["text"]) == 1
    annotated.clear()
    write_jsonl(Path("a.jsonl"), RECORDS)
    run(*COMMAND)
    assert not annotated and first.items() <= contents(Path("out")).items()


def test_other_settings_reuse_nothing():
    run(*COMMAND)
    assert "From an earlier run: 0." in run(*COMMAND, "--vectors")
    assert len(ids()) == len(RECORDS)


def test_aliases_join_names_and_a_changed_file_reuses_nothing():
    write_jsonl(Path("a.jsonl"), [{"text": "Jekyll bought a house. Hyde sold the house."}])
    command = ("annotate", "a.jsonl", "-o", "out", "--preset", "fast", "--aliases", "names.json")
    assert "names.json" in fail(*command)
    for names, count in ({"Jekyll": ["Hyde"]}, 1), ({"Jekyll": ["Henry"]}, 2):
        Path("names.json").write_text(json.dumps(names))
        run(*command)
        [record] = read_annotated([Path("out")])
        assert len({event["arguments"][0]["entity"] for event in record["events"]}) == count


def test_equal_records_are_all_kept():
    write_jsonl(Path("a.jsonl"), RECORDS[:1] * 3)
    run(*COMMAND, "--shard-words", 1)
    assert ids() == ["d0"] * 3


def test_a_cut_shard_is_written_again():
    run(*COMMAND)
    whole = contents(Path("out"))
    shard = annotated_files([Path("out")])[0]
    shard.write_bytes(shard.read_bytes()[:-20])
    run(*COMMAND)
    assert contents(Path("out")) == whole


def test_input_that_is_all_bad_leaves_the_output_alone():
    run(*COMMAND)
    whole = contents(Path("out"))
    assert '"body"' in fail(*COMMAND, "--text-column", "body")
    assert contents(Path("out")) == whole


@pytest.mark.parametrize("options", [[], ["--readable"]])
def test_jobs_can_travel_to_workers(options, monkeypatch):
    def run_copies(work, jobs, *_, **__):
        return (work(pickle.loads(pickle.dumps(job))) for job in jobs)

    alone = run("annotate", "a.jsonl", *options)
    monkeypatch.setattr(stage, "run_jobs", run_copies)
    assert run("annotate", "a.jsonl", *options, "--n-process", 2) == alone


def test_annotated_records_can_be_annotated_afresh():
    Path("b.jsonl").write_text(printed := run("annotate", "a.jsonl"))
    assert run("annotate", "b.jsonl") == printed


def test_version_1_opens_with_and_without_the_text():
    [record] = read_annotated([VERSION_1])
    assert record["events"][0]["tuple"] == ["leave", "ann", None]
    bare = {key: record[key] for key in record.keys() - {"text", "sentences", "meta"}}
    assert list(read_annotated([write_jsonl(Path("b.jsonl"), [bare])])) == [bare]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"schema_version": None}, "not an annotated document"),
        ({"schema_version": 2}, "Upgrade"),
        ({"events": None}, "damaged"),
    ],
)
def test_a_bad_record_is_named(change, cause):
    [record] = read_annotated([VERSION_1])
    with pytest.raises(InputError, match=f"b.jsonl, line 1: .*{cause}"):
        list(read_annotated([write_jsonl(Path("b.jsonl"), [record | change])]))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 2}, "Upgrade"), ({"shards": 1}, "damaged"), ({"shards": ["x"]}, "missing")],
)
def test_a_bad_manifest_is_named(change, cause):
    manifest = shutil.copytree(VERSION_1, Path("out")) / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        annotated_files([Path("out")])


@pytest.mark.parametrize("content", ['{"name": "my app", "version": 3}', "[1]", "not JSON"])
@pytest.mark.parametrize("command", ["annotate", "parse", "extract"])
def test_a_manifest_that_is_not_ours_is_left_alone(command, content):
    Path("out").mkdir()
    Path("out/manifest.json").write_text(content)
    assert "manifest.json: this would be overwritten" in fail(command, "a.jsonl", "-o", "out")
    assert contents(Path("out")) == {Path("manifest.json"): content.encode()}


def test_a_damaged_manifest_of_ours_is_written_again():
    run(*COMMAND)
    Path("out/manifest.json").write_text('{"vers')
    run(*COMMAND)
    assert len(ids()) == len(RECORDS)


@pytest.mark.parametrize("command", ["annotate", "parse", "extract"])
def test_a_second_run_into_a_busy_folder_is_refused(command):
    with claim_folder(Path("out"), [], bool):
        assert "another run is writing" in fail(command, "a.jsonl", "-o", "out")

"""Bad input gives a message that names it. `fail` lets any traceback through."""

import json
import shutil

import pytest

from .commands import (
    BRIEF,
    DEFAULT,
    MODEL,
    SAMPLE,
    SMALL,
    call,
    fail,
    overrides,
    run,
    spacy_main,
    training,
    write_jsonl,
)


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def damage(path, how):
    data = path.read_bytes()
    if how == "deleted":
        path.unlink()
    else:
        middle = len(data) // 2
        flipped = data[:middle] + bytes([data[middle] ^ 0xFF]) + data[middle + 1 :]
        path.write_bytes({"emptied": b"", "cut": data[:middle], "flipped": flipped}[how])
    return path.name


DAMAGE = pytest.mark.parametrize("how", ["deleted", "emptied", "cut", "flipped"])


@pytest.mark.parametrize(
    "line",
    [
        "annotate absent",
        "annotate . --model absent",
        "annotate . --code absent",
        "benchmark absent",
        "benchmark --training absent",
        "parse absent -o out",
        "parse . -o out --model absent",
        "extract absent -o out",
        "train absent . -o out",
        "export-weights absent -o out",
        "arrange-gold absent -o out",
        "evaluate --questions absent",
        "evaluate scripts --stories absent",
        "evaluate scripts --copa absent --model blank:en",
        "evaluate scripts --worlds --weights absent",
        "evaluate events --conllu absent",
        "evaluate coreference --conll absent",
        "evaluate discourse absent",
        "train-coreference out --conll absent",
        "train-connectives absent -o out",
    ],
)
def test_a_missing_input_is_named(line, tmp_path):
    (tmp_path / "a.txt").write_text("It rained.")
    assert "absent" in fail(*line.split())
    assert not (tmp_path / "out").exists()


def test_an_empty_corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    assert "corpus: this folder has no .txt" in fail("parse", "corpus", "-o", "out")
    (tmp_path / "corpus" / "a.txt").write_text(" \n")
    assert "corpus: the corpus has no text" in fail("parse", "corpus", "-o", "out")
    assert "corpus: there is no text" in fail("benchmark", "corpus")
    (tmp_path / "corpus" / "a.txt").write_text("Chapter 1")
    run("parse", "corpus", "-o", "out", "--n-process", 1)
    assert "out: the corpus has too few events" in fail("extract", "out", "-o", "stories")


@pytest.mark.parametrize("line", ["{oops", "[1]", '{"body": "It rained."}'])
@pytest.mark.parametrize(
    "command",
    ["parse {} -o out", "benchmark {}", "extract {} -o out", "evaluate --questions {}"],
)
def test_a_bad_line_is_named(command, line, tmp_path):
    (tmp_path / "in.jsonl").write_text(f"\n{line}\n")
    assert "in.jsonl, line 2: " in fail(*command.format("in.jsonl").split())


@DAMAGE
def test_a_damaged_parsed_shard_is_named_and_parse_repairs_it(parsed, how, tmp_path):
    copy = shutil.copytree(parsed, tmp_path / "parsed")
    name = damage(min(copy.glob("*.spacy")), how)
    extract = ("extract", copy, "-o", "out", "--n-process", 1)
    message = fail(*extract)
    assert name in message and "parse` again" in message
    run("parse", SAMPLE, "-o", copy, "--shard-words", 500, "--n-process", 1)
    assert "train" in run(*extract)


@DAMAGE
def test_a_damaged_story_shard_is_named_before_training_starts(stories, how, tmp_path):
    copy = shutil.copytree(stories, tmp_path / "stories")
    name = damage(min((copy / "dev").iterdir()), how)
    for command in (
        training(copy, "out"),
        ("evaluate", "scripts", "--stories", copy, "--split", "dev"),
    ):
        message = fail(*command)
        assert name in message and "extract` again" in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("{", "damaged"),
        ("[]", "damaged"),
        ({"shards": 3}, "damaged"),
        ({"shards": [3]}, "damaged"),
        ({"shards": []}, "damaged"),
        ({"events": None}, "damaged"),
        ({"version": 2}, "Upgrade"),
        ({"stage": "parse"}, "output of `parse`"),
    ],
)
def test_a_damaged_manifest(stories, change, cause, tmp_path):
    manifest = shutil.copytree(stories, tmp_path / "stories") / "manifest.json"
    if isinstance(change, dict):
        change = json.dumps(json.loads(manifest.read_text()) | change)
    manifest.write_text(change)
    message = fail(*training("stories", "out"))
    assert "manifest.json" in message and cause in message


@pytest.mark.parametrize("name", ["manifest.json", "vocabulary.json", "train/*"])
def test_plain_spacy_train_names_a_damaged_file(stories, name, tmp_path):
    copy = shutil.copytree(stories, tmp_path / "stories")
    name = damage(min(copy.glob(name)), "cut")
    settings = overrides(BRIEF | SMALL | {"paths.stories": "stories"})
    status, out, _ = call("train", DEFAULT, *settings, entry=spacy_main)
    assert status == 1 and name in out and "damaged" in out


@pytest.mark.parametrize("setting", ["paths.stories", "paths.host"])
def test_plain_spacy_train_names_a_missing_path(stories, setting):
    settings = BRIEF | SMALL | {"paths.stories": str(stories)} | {setting: "absent"}
    status, out, _ = call("train", DEFAULT, *overrides(settings), entry=spacy_main)
    assert status == 1 and "absent" in out


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[paths]", "paths"),
        ("[training]", "[nlp]"),
        ("[nlp]", "[other]"),
        ("${paths.host}", "${paths.absent}"),
        ("Bilinear.v1", "Bilinear.v9"),
        ("seed = ${system.seed}", ""),
        ('factory = "event_embedder"', 'factory = "absent"'),
        ("# The", "\0\0\0\1"),
    ],
)
def test_a_damaged_config(stories, old, new, tmp_path):
    config = tmp_path / "mine.cfg"
    config.write_text(DEFAULT.read_text().replace(old, new))
    assert "mine.cfg: " in fail(*training(stories, "out", config=config))


@pytest.mark.parametrize(
    ("name", "value", "named"),
    [
        ("epoch", 3, "--epoch"),
        ("paths.hots", "x", "paths.hots"),
        ("training.max_step", 1, "training.max_step"),
        ("trainig.max_steps", 1, "trainig.max_steps"),
        ("training.max_steps", "many", "training.max_steps"),
        ("training.eval_frequency", 0, "training.eval_frequency"),
        ("training.batcher.size", "big", "training.batcher.size"),
        ("corpora.train.passage_length", -1, "passage_length"),
        ("corpora.dev.split", "valid", "valid"),
        (f"{MODEL}.encoder.widht", 8, "widht"),
        (f"{MODEL}.encoder.width", "wide", "width"),
        (f"{MODEL}.energy.@architectures", "absent.v1", "absent.v1"),
        ("paths.host", "absent", "absent"),
        ("paths.word_vectors", "absent", "absent"),
    ],
)
def test_a_wrong_override(stories, name, value, named, tmp_path):
    assert named in fail(*training(stories, "out", {name: value}), "--epochs", 1)
    assert not (tmp_path / "out").exists()


@DAMAGE
def test_damaged_weights(trained, how, tmp_path):
    copy = shutil.copytree(trained / "event_embedder", tmp_path / "weights")
    name = damage(copy / "scripts.safetensors", how)
    assert name in fail("export-weights", copy, "-o", "out")
    assert name in fail("evaluate", "scripts", "--worlds", "--weights", copy)


@pytest.mark.parametrize("part", ["config.cfg", "tokenizer", "event_embedder/scripts.safetensors"])
def test_a_damaged_pipeline(trained, part, tmp_path):
    damage(shutil.copytree(trained, tmp_path / "mine") / part, "cut")
    assert "mine" in fail("annotate", SAMPLE, "--model", "mine")


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [
        ("mine.py", "x = 1\ndef (", "mine.py, line 2: invalid syntax"),
        ("mine.py", "x = 1\nimport absent", "mine.py, line 2: ModuleNotFoundError"),
        ("mine.py", "import json\njson.loads('')", "mine.py, line 2: JSONDecodeError"),
        ("mine.txt", "x = 1", "mine.txt: --code takes a .py file"),
    ],
)
def test_a_bad_code_file(name, code, message, tmp_path):
    (tmp_path / name).write_text(code)
    assert message in fail("annotate", SAMPLE, "--code", name)


@pytest.mark.parametrize(
    "line",
    [
        "benchmark --output folder",
        "benchmark --output file/figures.json",
        "evaluate events --conllu file --output folder",
        "evaluate scripts --worlds --output file",
        "parse file -o file",
        "extract file -o file/stories",
        "train file file -o file",
    ],
)
def test_an_output_that_cannot_be_written_is_refused_at_once(line, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").write_text("kept")
    assert f"{line.split()[-1].partition('/')[0]}: cannot be written" in fail(*line.split())
    assert (tmp_path / "file").read_text() == "kept"


def test_a_stage_does_not_overwrite_another(parsed, stories):
    assert "holds the output of `parse`" in fail("extract", parsed, "-o", parsed)
    assert "holds the output of `extract`" in fail("parse", SAMPLE, "-o", stories)


def test_extract_does_not_write_among_its_input(tmp_path):
    write_jsonl(tmp_path / "chains.jsonl", [{"events": [["go", "a", None], ["eat", "a", None]]}])
    assert "a rerun would read it" in fail("extract", ".", "-o", "stories")


def test_a_host_that_cannot_parse():
    assert "'blank:en' does not tag" in fail("parse", SAMPLE, "-o", "out", "--model", "blank:en")
    assert "needs a parser" in fail("annotate", SAMPLE, "--model", "blank:en")


@pytest.mark.parametrize("option", ["--baselines", "--experiments", "--split"])
def test_an_unknown_name(stories, option):
    assert "'absent'" in fail("evaluate", "scripts", "--stories", stories, option, "absent")

import os
import shutil

import pytest

from spacy_scripts import fingerprint as module
from spacy_scripts.corpus.extract import extracted_name
from spacy_scripts.fingerprint import PACKAGE, digest, fingerprint

from .cli.commands import read_jsonl, run
from .toys import run_python


def test_a_word_that_leaves_the_lexicon_leaves_the_annotations(tmp_path):
    def connectives():
        [record] = read_jsonl(*output.glob("*.jsonl"))
        found = [relation["connective"] for relation in record["discourse_relations"]]
        return "because" in str(found)

    text, output = tmp_path / "a.txt", tmp_path / "annotated"
    text.write_text("She left because it rained.")
    run("annotate", text, "-o", output)
    assert connectives()
    assert "From an earlier run: 1" in run("annotate", text, "-o", output)

    lexicon = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name) / "data/discourse/connectives.tsv"
    lines = lexicon.read_text("utf-8").splitlines(keepends=True)
    lexicon.write_text("".join(x for x in lines if not x.startswith("because\t")), "utf-8")
    main = "from spacy_scripts.cli.app import main; main()"
    printed = run_python(main, "annotate", text, "-o", output, cwd=tmp_path)
    assert "From an earlier run: 0" in printed and not connectives()


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A small folder in the package's place, read afresh each time."""
    for name in ("rules/a.py", "data/words.tsv", "data/weights.safetensors"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("one")
    monkeypatch.setattr(module, "PACKAGE", tmp_path)
    monkeypatch.setattr(module, "_package", module._package.__wrapped__)
    return tmp_path


@pytest.mark.parametrize("name", ["rules/a.py", "data/words.tsv", "data/weights.safetensors"])
def test_code_data_and_weights_count_though_size_and_time_stay(package, name):
    before, stat = (fingerprint(), extracted_name("shard")), (package / name).stat()
    (package / name).write_text("two")
    os.utime(package / name, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert not {fingerprint(), extracted_name("shard")} & set(before)


def test_bytecode_and_the_place_of_a_folder_do_not_count(package, tmp_path_factory):
    before = fingerprint()
    (package / "__pycache__").mkdir()
    (package / "__pycache__" / "a.pyc").write_text("compiled")
    assert fingerprint() == before
    assert digest(shutil.copytree(package, tmp_path_factory.mktemp("moved") / "a")) == digest(
        package
    )


def test_settings_count_one_by_one():
    settings = [(), ("",), ("ab", "c"), ("a", "bc"), (0.1,), (0.2,), (None,), ("\udcff",)]
    assert len({fingerprint(*each) for each in settings}) == len(settings)

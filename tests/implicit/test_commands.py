"""train-implicit, evaluate implicit and conll2016."""

import json

import pytest
import spacy

from spacy_scripts.formats.relation_files import read_relations
from spacy_scripts.linguistics.discourse.senses import SENSES, conll_sense
from spacy_scripts.models.implicit.checkpoint import read_network
from spacy_scripts.training.implicit.config import read_config

from ..cli.commands import CONFIGS, SAMPLE, fail, overrides, read_jsonl, run, spacy_main
from .toys import LATER, REASON, write_conll2016, write_disrpt, write_pdtb

NAME = "implicit_relation_classifier"
DEFAULT, SURFACE = (CONFIGS / "implicit" / f"{name}.cfg" for name in ("default", "surface"))


def senses(host, weights):
    nlp = spacy.blank("en", vocab=host.vocab)
    classifier = nlp.add_pipe(NAME, config={"weights": str(weights)})
    texts = ["Julia left. She was hungry.", "Julia left. She opened the door."]
    return [r.sense for r in classifier.classify([tuple(host(text).sents) for text in texts])]


@pytest.mark.parametrize(
    ("write", "types", "expected"),
    [
        (write_pdtb, "Implicit", [REASON, LATER]),
        (write_disrpt, "Implicit", [REASON, LATER]),
        (write_conll2016, "Implicit,EntRel", ["Motive", "EntRel"]),
    ],
)
def test_each_format_trains_with_its_own_labels(
    write, types, expected, shared_host, host, tmp_path
):
    gold, output = write(tmp_path / "gold"), tmp_path / "weights"
    run("train-implicit", SURFACE, gold, "-o", output, "--types", types)
    assert senses(host, output) == expected
    report = tmp_path / "report.json"
    run("evaluate", "implicit", gold, "--weights", output, "--types", types, "--output", report)
    (classifier, majority), found, _ = json.loads(report.read_text()).values()
    assert (classifier["level 2"][0], majority["level 2"][0]) == (100, 50)
    assert majority["macro F1"][0] == pytest.approx(100 / 3)
    assert found[0]["relations"] == "implicit" and found[0]["recall"][0] == 100


def test_the_default_recipe_pretrains_and_distils(host, toy_files, tmp_path):
    run("parse", SAMPLE / "stories.jsonl", "-o", tmp_path / "parsed", "--n-process", 1)
    corpus = ["--corpus", tmp_path / "parsed", "--teacher", "bundled", "--teacher-pairs", 20]
    run("train-implicit", DEFAULT, toy_files, "--dev", toy_files, "-o", tmp_path / "out", *corpus)
    assert senses(host, tmp_path / "out") == [REASON, LATER]


def test_spacy_train_and_load(host, toy_files, tmp_path):
    settings = {"paths.train": str(toy_files), "paths.dev": str(toy_files)}
    settings |= {"training.max_steps": 20, "training.eval_frequency": 20}
    config = CONFIGS / "implicit" / "spacy_train.cfg"
    run("train", config, "-o", tmp_path, *overrides(settings), entry=spacy_main)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["implicit_acc"] == 1
    assert read_network(tmp_path / "model-best").platt.tolist() != [1, 0], "not calibrated"
    [relation] = nlp("Julia left. She was hungry.")._.discourse_relations
    assert relation.sense == REASON
    assert senses(host, tmp_path / "model-best") == [REASON, LATER]


@pytest.mark.parametrize("name", ["default", "accurate", "disco2", "attention", "surface"])
def test_the_configs_are_valid(name):
    assert read_config(CONFIGS / "implicit" / f"{name}.cfg")["stages"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[stages.main]", "[stages.other]", "a section for each of its members: main"),
        ("labelled =", "later =", "stages.main.later must be one of"),
        ('"epochs"', '"rounds"', "`epochs`, `batch_size` and `learn_rate`"),
        ("SurfacePairs", "NoSuchPairs", "NoSuchPairs"),
    ],
)
def test_a_bad_config_is_named(old, new, message, toy_files, tmp_path):
    (tmp_path / "bad.cfg").write_text(SURFACE.read_text().replace(old, new))
    error = fail("train-implicit", tmp_path / "bad.cfg", toy_files, "-o", tmp_path / "out")
    assert "bad.cfg" in error and message in error


def test_bad_input_is_refused_before_any_work(toy_files, tmp_path):
    command = ["train-implicit", SURFACE, toy_files, "-o", tmp_path / "out"]
    assert "found no altlex relations" in fail(*command, "--types", "AltLex")
    assert "no `distilled` stage" in fail(*command, "--teacher", "bundled")
    assert "no.safetensors: cannot be read" in fail(
        "evaluate", "implicit", toy_files, "--weights", tmp_path / "no.safetensors"
    )
    assert not (tmp_path / "out").exists()


def test_conll2016_output_counts_the_tasks_tokens_and_reads_back(tmp_path):
    text = "The well-known singer left because she was ill. She had caught a cold."
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw" / "doc1").write_text(text)
    words, at = [], 0
    for word in text.split():
        words.append([word, {"CharacterOffsetBegin": at, "CharacterOffsetEnd": at + len(word)}])
        at += len(word) + 1
    (tmp_path / "parses.json").write_text(json.dumps({"doc1": {"sentences": [{"words": words}]}}))
    run("conll2016", tmp_path, "-o", tmp_path / "relations.json")
    explicit, implicit = read_jsonl(tmp_path / "relations.json")
    assert (explicit["DocID"], explicit["Type"], explicit["Sense"]) == (
        "doc1",
        "Explicit",
        [REASON],
    )
    parts = [explicit[part]["TokenList"] for part in ("Arg1", "Connective", "Arg2")]
    assert parts == [[0, 1, 2, 3], [4], [5, 6, 7]]
    assert (implicit["Type"], implicit["Connective"]["TokenList"]) == ("Implicit", [])
    [document] = read_relations([tmp_path])
    assert [text[a:b] for a, b in document.relations[1].arg2] == ["She had caught a cold"]


def test_every_sense_maps_to_one_of_the_tasks_14():
    assert len({conll_sense(sense) for sense in SENSES}) == 14

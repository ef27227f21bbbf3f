"""`train-commonsense` and `evaluate predictions`, on a toy script model and a few toy rows."""

import shutil

import pytest

import spacy_scripts
from spacy_scripts.corpus.gold.commonsense import read_atomic
from spacy_scripts.training.commonsense import train

from ..cli.commands import CONFIGS, run
from .test_outside import write

ATOMIC = [
    ("John pays Tom", "xIntent", "to thank him", "John wanted to thank Tom."),
    ("John pays Tom", "oReact", "grateful", "Tom felt grateful."),
    ("John pays Tom", "xWant", "to not lose their receipt.", "John did not lose his receipt."),
    ("John does n't eat ", "xEffect", "PersonX gets thin", "John got thin."),
    ("John pays Tom", "xEffect", "thanked", None),
    ("John pays Tom", "xNeed", "money", None),
]
EVENTS = """John sailed the boat | John loved the sea | John got wet; The boat moved | John landed
The mast broke | The wind blew | It fell | Someone repaired it
"""
STEPS = ("composer", "chains", "pretraining", "energy")
JUDGEMENTS = """Ada sailed the boat.\tresult\tAda got wet.\t1
Ada sailed the boat.\tresult\tThe boat moved.\t0
"""


@pytest.fixture
def sets(tmp_path):
    rows = [{"event": e, "relation": r, "inference": i} for e, r, i, _ in ATOMIC]
    write(tmp_path / "atomic" / "dev.jsonl.xz", rows)
    write(tmp_path / "atomic" / "test.jsonl.xz", [])
    return tmp_path


def test_the_crowds_phrases_become_sentences(sets):
    pairs = [pair for split in ("train", "dev") for pair in read_atomic(sets, split)]
    assert {pair.tail for pair in pairs} == {tail for *_, tail in ATOMIC if tail}
    assert {pair.head for pair in pairs} == {"John paid Tom.", "John did not eat something."}


def test_a_trained_model_predicts_is_scored_and_is_not_trained_twice(
    sets, toy_corpus, weights, monkeypatch
):
    row = {"ask_for": "effect", "choices": ["The ice melted.", "Owls slept."], "answer_index": 0}
    write(
        sets / "ecare" / "train.jsonl.xz",
        [row | {"premise": f"{n} fires burned."} for n in range(20)],
    )
    synset = {"lemmas": ["sail", "row"], "sense_numbers": [1, 1], "category": "motion"}
    write(sets / "wordnet" / "verbs.jsonl.xz", [synset | {"antonyms": []}])
    (sets / "events").mkdir()
    (sets / "events" / "sailing.txt").write_text(EVENTS)
    (sets / "antonyms.txt").write_text("enter:leave")
    (sets / "similarity.txt").write_text("ada sail boat | ben row boat | ada eat it | ada pay it\n")
    (sets / "judgements.tsv").write_text(JUDGEMENTS)
    settings = {
        **{"paths.scripts": weights, "paths.stories": toy_corpus},
        **{"paths.commonsense": sets, "paths.labelled": sets},
        **{f"training.{step}.max_steps": 2 for step in STEPS},
        **{"training.chains.questions": 16, "training.mixer.questions": 6},
        **{"training.pretraining.corpus_pairs": 10, "components.energy.width": 32},
    }
    overrides = [item for key, value in settings.items() for item in (f"--{key}", value)]
    command = ("train-commonsense", CONFIGS / "commonsense.cfg", "-o", sets / "out", *overrides)
    assert "calibrated on 2 judged" in run(*command)
    [(event, _)] = spacy_scripts.load(sets / "out").predict(["The mast broke."], "reason", k=1)
    assert event == ("blow", "the wind", None)
    judged = ("--judgements", sets / "judgements.tsv", "--weights", sets / "out")
    assert "| any | 2 |" in run("evaluate", "predictions", *judged)
    monkeypatch.setattr(train, "fit", None)
    run(*command)
    trained = []
    monkeypatch.setattr(train, "fit", lambda *_, name, **__: trained.append(name))
    run(*command, "--paths.stories", shutil.copytree(toy_corpus, sets / "other"))
    assert trained == list(STEPS)

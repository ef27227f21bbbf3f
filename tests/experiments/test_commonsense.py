"""COPA and hard similarity, on samples written for these tests and on the published files."""

import pytest

from spacy_scripts import Relation
from spacy_scripts.errors import InputError
from spacy_scripts.evaluation.question_sets import copa_questions, similarity_questions
from spacy_scripts.formats.commonsense import read_copa, read_hard_similarity

from ..cli.commands import fail, read_jsonl, run

COPA = """<?xml version="1.0" encoding="utf-8"?>
<copa-corpus>
  <item id="1" asks-for="cause" most-plausible-alternative="2">
    <p>The baker closed the shop.</p>
    <a1>She smiled and waved.</a1><a2>She lost the flour.</a2>
  </item>
  <item id="2" asks-for="effect" most-plausible-alternative="1">
    <p>The ferry hit a rock.</p><a1>It sank.</a1><a2>Silence.</a2>
  </item>
</copa-corpus>
"""
HARD = """1 cook baked bread chef roasted meat 2
2 man runs race man runs firm 1

3 dog chased cat dog chased dream 1
4 Pilot flies plane captain steers ship 2
"""


@pytest.fixture
def copa(tmp_path):
    (tmp_path / "copa.xml").write_text(COPA)
    return tmp_path / "copa.xml"


@pytest.fixture
def hard(tmp_path):
    (tmp_path / "hard.txt").write_text(HARD)
    return tmp_path / "hard.txt"


def test_copa_sentences_become_groups_of_events(copa, host):
    cause, effect = copa_questions(copa, host)
    assert cause.context == [("close", "the baker", "the shop")]
    assert [event[0] for event in cause.candidates] == ["smile", "wave", "lose"]
    assert (cause.groups, cause.answer, cause.relation) == ((0, 0, 1), 1, Relation.REASON)
    assert (effect.groups, effect.answer, effect.relation) == ((0, 1), 0, Relation.RESULT)


def test_hard_similarity_follows_the_labels_and_lemmatises(hard, host):
    first, second = similarity_questions(hard, host)
    assert first.similar == (("bake", "cook", "bread"), ("roast", "chef", "meat"))
    assert second.similar == (("fly", "pilot", "plane"), ("steer", "captain", "ship"))


def test_both_are_scored(copa, hard, weights, tmp_path):
    command = ("evaluate", "scripts", "--hard-similarity", hard, "--weights", weights)
    printed = run(*command, "--copa", copa, "-o", tmp_path)
    assert "| system | copa | hard_similarity |" in printed and "| questions | 2 | 2 |" in printed
    assert len(read_jsonl(tmp_path / "predictions.jsonl")) == 4 * 3
    assert "lemmatizer" in fail(*command, "--model", "blank:en")


@pytest.mark.parametrize(
    "text", ["", "<copa/>", COPA[:200], COPA.replace('"effect"', '"why"'), COPA.replace("a2", "b")]
)
def test_a_bad_copa_file(copa, text):
    copa.write_text(text)
    with pytest.raises(InputError, match=r"copa\.xml: not a COPA file"):
        read_copa(copa)


@pytest.mark.parametrize("text", ["", HARD.partition("\n")[0], HARD.replace("firm 1", "firm")])
def test_a_bad_similarity_file(hard, text):
    hard.write_text(text)
    with pytest.raises(InputError, match=r"hard\.txt.*expected"):
        list(read_hard_similarity(hard))


def test_the_published_files(gold):
    assert len(read_copa(gold / "copa" / "copa-dev.xml")) == 500
    path = gold / "hard_similarity" / "hard_sim_dataset_test_final.txt"
    assert len(list(read_hard_similarity(path))) == 115

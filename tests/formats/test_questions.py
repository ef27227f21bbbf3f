from pathlib import Path

import pytest

from spacy_scripts import Relation
from spacy_scripts.errors import InputError
from spacy_scripts.formats.questions import read_questions, write_questions
from spacy_scripts.scoring.questions import ChoiceQuestion

from ..cli.commands import read_jsonl, write_jsonl

VERSION_1 = Path(__file__).parent / "fixtures" / "questions-v1.jsonl"
EVENT = ["go", "ann", None]
CHOICE = {"context": [EVENT], "candidates": [EVENT, EVENT], "answer": 1}


def test_version_1_opens():
    choice, sequence, triplet, similarity = read_questions(VERSION_1)
    assert (choice.work, choice.relation, choice.groups) == ("gazette", Relation.RESULT, (0, 0, 1))
    assert sequence.choices[1][sequence.answers[1]] == ("pay", "ann", None)
    assert (triplet.tail, triplet.true) == (("swim", "bo", None), False)
    assert similarity.dissimilar == (("run", "man", "race"), ("run", "man", "firm"))


def test_version_1_is_what_is_written(tmp_path):
    write_questions(tmp_path / "a.jsonl", read_questions(VERSION_1))
    assert read_jsonl(tmp_path / "a.jsonl") == read_jsonl(VERSION_1)


def test_absent_and_null_fields_take_their_defaults(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [CHOICE | {"work": None, "relation": None}])
    event = tuple(EVENT)
    assert read_questions(path) == [
        ChoiceQuestion(task="choice", id="1", context=[event], candidates=[event] * 2, answer=1)
    ]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (CHOICE | {"version": 2}, "newer"),
        (CHOICE | {"answer": 2}, "from 0 to 1"),
        (CHOICE | {"answer": "1"}, "from 0 to 1"),
        (CHOICE | {"answer": None}, "'answer' is missing"),
        (CHOICE | {"context": []}, "list of events"),
        (CHOICE | {"context": EVENT}, "predicate, subject, object"),
        (CHOICE | {"relation": "because"}, "because"),
        (CHOICE | {"groups": [1, 2]}, "groups"),
        (CHOICE | {"groups": [0.0, 1.0]}, "groups"),
        ({"start": EVENT, "choices": [[EVENT]], "answers": [0]}, "two steps"),
        ({"head": EVENT, "tail": EVENT, "relation": "next"}, "discourse relation"),
        ({"text": "Ann left."}, "none of"),
    ],
)
def test_a_bad_question(record, cause, tmp_path):
    with pytest.raises(InputError, match=f"a.jsonl, line 2: not a question .*{cause}"):
        read_questions(write_jsonl(tmp_path / "a.jsonl", [CHOICE, record]))


def test_a_file_without_questions(tmp_path):
    with pytest.raises(InputError, match="has no questions"):
        read_questions(write_jsonl(tmp_path / "a.jsonl", []))

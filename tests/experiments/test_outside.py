"""Outside models, sentences in questions, and the sets that people wrote."""

import json
import lzma

import pytest

from spacy_scripts.errors import InputError
from spacy_scripts.evaluation.written_sets import written_questions
from spacy_scripts.formats.questions import read_predictions, read_questions, write_questions

from ..cli.commands import fail, run

QUESTIONS = [
    {
        "id": "a",
        "context": ["Ann was hungry."],
        "candidates": ["She ran.", "She ate a pie."],
        "answer": 1,
    },
    {"id": "b", "before": ["cook", "ann", None], "after": "Ann ate the whole pie."},
    *(
        {"id": f"c{n}", "pair": ["Ann ran.", "Ann ran" + " far" * n], "rating": n}
        for n in range(1, 5)
    ),
]
PREDICTIONS = [
    {"task": "choice", "id": "a", "prediction": 0, "credit": 1.0},
    {"task": "order", "id": "b", "prediction": 0},
    *({"task": "rating", "id": f"c{n}", "prediction": -n} for n in range(1, 5)),
]
FUNCTIONS = """
def longest(story, candidates, relation):
    assert isinstance(relation, str)
    return [len(c) for c in candidates]

def broken(story, candidates, relation):
    return None
"""


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    data = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(lzma.compress(data) if path.suffix == ".xz" else data)
    return path


@pytest.fixture
def questions(tmp_path):
    return write(tmp_path / "questions.jsonl", QUESTIONS)


def test_a_function_and_a_file_stand_beside_a_model(questions, weights, tmp_path):
    (tmp_path / "mine.py").write_text(FUNCTIONS)
    command = ("evaluate", "--questions", questions, "--weights", weights)
    answers = write(tmp_path / "theirs.jsonl", PREDICTIONS)
    outside = ("--function", f"{tmp_path}/mine.py:longest", "--predictions", answers)
    run(*command, *outside, "-o", tmp_path / "out")
    [rows] = json.loads((tmp_path / "out" / "figures.json").read_text()).values()
    figures = {row.pop("system"): [str(v).split()[0] for v in row.values()] for row in rows}
    assert figures[f"{tmp_path}/mine.py:longest"] == ["100.0", "100.0", "100.0"]
    assert figures["theirs"] == ["0.0", "100.0", "-100.0"]
    again = read_predictions(tmp_path / "out" / "predictions.jsonl", read_questions(questions))
    assert len(again) == 5 and [a.credit for a in again["theirs"][:2]] == [0, 1]
    assert "expected 2 numbers" in fail(*command, "--function", f"{tmp_path}/mine.py:broken")
    assert "no such function" in fail(*command, "--function", f"{tmp_path}/mine.py:absent")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "leaves 6 of the 6"),
        (PREDICTIONS[1:], "leaves 1 of the 6 questions unanswered, such as 'a'"),
        ([PREDICTIONS[0] | {"prediction": 2}], "line 1.*2 is no choice prediction"),
        ([PREDICTIONS[0] | {"id": "z"}], "line 1.*no question 'z'"),
        ([{"task": "choice"}], "line 1.*'id' is missing"),
    ],
)
def test_a_bad_file_of_predictions(questions, tmp_path, rows, message):
    with pytest.raises(InputError, match=rf"theirs\.jsonl.*{message}"):
        read_predictions(write(tmp_path / "theirs.jsonl", rows), read_questions(questions))


def test_the_written_sets_become_questions_that_go_through_a_file(host, tmp_path):
    def story(scenario, verbs):
        text = " ".join(f"I {verb} it ." for verb in verbs.split())
        starts = [text.index(verb) for verb in verbs.split()]
        events = [{"start": start, "is_script_event": i != 1} for i, start in enumerate(starts)]
        return {"scenario": scenario, "text": text, "events": events}

    event = {"subject": "man", "verb": "shut", "object": "door"}
    sets = {
        "ecare/dev": [
            {"id": "1", "premise": "The ice melted.", "ask_for": "cause", "answer_index": 1}
            | {"choices": ["The owl slept.", "The sun shone."]}
        ],
        "proscript/dev": [
            {"steps": ["Drink the tea", "boil water"], "before_after_edges": [[1, 0]]}
        ],
        "inscript/eval": [
            story("cake", "mixed liked poured baked cooled sliced"),
            story("tree", "bought loved carried planted watered pruned"),
        ],
        "ks2014/test": [{"event1": event, "event2": event | {"verb": "close"}, "similarity": 6.5}],
    }
    for name, rows in sets.items():
        write(tmp_path / f"{name}.jsonl.xz", rows)
    found = list(written_questions(tmp_path, [name.split("/")[0] for name in sets], host, 100))
    cause, order, *steps, rating = found
    assert (cause.relation, cause.candidates[cause.answer].text) == ("reason", "The sun shone.")
    assert (order.before.text, order.after.text) == ("I boiled water.", "I drank the tea.")
    assert len(steps) == 8 and not {"like", "love"} & {e[0] for q in steps for e in q.events()}
    assert rating.pair[1] == ("close", "man", "door") and rating.rating == 6.5
    write_questions(tmp_path / "all.jsonl", found)
    assert read_questions(tmp_path / "all.jsonl") == found
    write(tmp_path / "ks2014/test.jsonl.xz", [{}])
    with pytest.raises(InputError, match=r"test\.jsonl\.xz: not a file of ks2014"):
        list(written_questions(tmp_path, ["ks2014"], host, 100))

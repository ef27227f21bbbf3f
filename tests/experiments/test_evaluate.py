"""`evaluate scripts` and `evaluate --questions`"""

import json

import numpy as np

from spacy_scripts import Relation
from spacy_scripts.evaluation.experiments import load_scorer
from spacy_scripts.models.checkpoint import read_network
from spacy_scripts.reasoning.scorer import NetworkScorer

from ..cli.commands import fail, read_jsonl, run
from ..toys import toy_stories

TYPED = """
{"context": [["Order", "Ada", null], ["eat", "Ada", ""]], "answer": 1, "candidates": [["swim", "Ada", null], ["drink", "Ada", null]]}

{"task": "mine", "answer": 0, "context": [["hide", "ben", null]], "candidates": [["confess", "ben", null], ["sail", "ben", null]]}
"""  # noqa: E501


def test_every_experiment_runs_and_its_exported_questions_score_the_same(
    toy_corpus, weights, tmp_path
):
    first, second = tmp_path / "first", tmp_path / "second"
    systems = ("--weights", weights, "--baselines", "random,frequency,overlap,ppmi,bigram")
    common = ("--stories", toy_corpus, *systems)
    printed = run("evaluate", "scripts", *common, "--size", 12, "-o", first)
    figures = json.loads((first / "figures.json").read_text())
    counts = {column: n for rows in figures.values() for column, n in rows[0].items()}
    assert counts == {
        "system": "questions",
        **dict.fromkeys(["mcnc_paper", "mcnc_strict", "toy"], 12),
        **dict.fromkeys(["mcns_viterbi", "mcns_greedy", "mcns_skyline", "mcne_viterbi"], 2),
        **{f"next_event{ablation}": 12 for ablation in ("", "_wrong_relation", "_next_relation")},
        **dict.fromkeys(["relation_accuracy", "relation_mrr", "relation_recall_at_4"], 3),
        "triplet": 6,
    }
    assert all(len(rows) == 7 and f"## {title}" in printed for title, rows in figures.items())

    assert (
        run("evaluate", "--questions", first / "questions.jsonl", *common, "-o", second) == printed
    )
    for name in ("questions.jsonl", "predictions.jsonl"):
        assert read_jsonl(second / name) == read_jsonl(first / name)


def test_questions_typed_by_hand(weights, tmp_path):
    path = tmp_path / "mine.jsonl"
    path.write_text(TYPED, encoding="utf-8-sig", newline="\r\n")
    printed = run("evaluate", "--questions", path, "--weights", weights, "-o", tmp_path)
    assert f"| {weights} | 100.0 (100.0-100.0) | 100.0 (100.0-100.0) |" in printed
    assert read_jsonl(tmp_path / "predictions.jsonl")[0] == {
        "version": 1,
        "system": str(weights),
        "task": "choice",
        "id": "2",
        "measure": "choice",
        "prediction": 1,
        "credit": 1.0,
    }


def test_the_small_worlds_stand_beside_the_papers(weights, tmp_path):
    run("evaluate", "scripts", "--worlds", "--weights", weights, "-o", tmp_path)
    murder, market = json.loads((tmp_path / "figures.json").read_text()).values()
    for rows in (murder, market):
        assert [row["relation"] for row in rows] == ["contrast", "result", "reason", "asynchronous"]
        assert all(row[str(weights)].count("(") == 3 and row["the paper"] for row in rows)


def test_embedding_ahead_changes_no_score(weights):
    story, tails = (story.events for story in toy_stories(2))
    scorers = (
        load_scorer(str(weights), [*tails, *story], "cpu"),
        NetworkScorer(read_network(weights)),
    )
    for relation in Relation:
        ahead, direct = (scorer.story_scores(story, tails, relation) for scorer in scorers)
        np.testing.assert_allclose(ahead, direct, atol=1e-4)


def test_there_must_be_one_thing_to_score():
    assert "nothing to score" in fail("evaluate", "scripts")
    assert "either --questions" in fail("evaluate", "--questions", "a.jsonl", "scripts")

from dataclasses import replace

import numpy as np
import pytest

from spacy_scripts import Relation
from spacy_scripts.errors import InputError
from spacy_scripts.reasoning.scorer import Scorer
from spacy_scripts.scoring.answers import Answer, accuracy, answer_all, fit_thresholds
from spacy_scripts.scoring.questions import ChoiceQuestion, SequenceQuestion, TripletQuestion


class Table(Scorer):
    """Scores given as `head_tail` or `head_tail_relation`; any other is 0."""

    def __init__(self, **scores):
        self.scores = scores

    def pair_scores(self, heads, tails, relation):
        pairs = [[f"{head[0]}_{tail[0]}" for tail in tails] for head in heads]
        get = self.scores.get
        return np.array([[get(f"{p}_{relation}", get(p, 0.0)) for p in row] for row in pairs])


def events(letters):
    return [(letter, "ann", None) for letter in letters]


def choice(candidates, **fields):
    defaults = {"task": "choice", "id": "1", "answer": 0, "context": events("a")}
    return ChoiceQuestion(**defaults | fields, candidates=events(candidates))


def triplet(tail, relation, true, task="triplet"):
    head, tail = events(["a", tail])
    return TripletQuestion(task=task, id="1", head=head, tail=tail, relation=relation, true=true)


def credits(scorer, *questions):
    return {answer.measure: answer.credit for answer in answer_all(scorer, questions)}


def test_a_group_scores_the_mean_of_its_events():
    question = choice("bcd", groups=(0, 0, 1), answer=1)
    assert credits(Table(a_b=4, a_c=1, a_d=3), question) == {"choice": 1}


def test_only_copa_counts_the_converse_relation():
    scorer, question = Table(a_c_reason=1, b_a_result=2), choice("bc", relation=Relation.REASON)
    assert credits(scorer, question, replace(question, task="copa")) == {"choice": 0, "copa": 1}


def test_ties_score_at_chance():
    questions = [choice("bcdef", id=str(i)) for i in range(500)]
    assert 15 < accuracy(list(answer_all(Table(), questions))).value < 25


def test_each_way_of_decoding_a_sequence():
    steps = [events("bc"), events("de"), events("fg")]
    question = SequenceQuestion(
        task="sequence", id="1", start=events("a")[0], choices=steps, answers=[0, 0, 0]
    )
    # c tempts the first step; e leads to the best ending, which is the wrong one.
    scorer = Table(a_b=1, a_c=2, b_d=5, b_e=4, c_e=1, d_f=1, e_g=3)
    assert credits(scorer, question) == {
        "mcns_greedy": 0,
        "mcns_viterbi": 0.5,
        "mcns_skyline": 0.5,
        "mcne_viterbi": 1,
    }


def test_relations_are_ranked():
    scorer = Table(a_b_result=3, a_b_contrast=2, a_b_reason=1)
    assert credits(scorer, triplet("b", Relation.REASON, True)) == {
        "relation_accuracy": 0,
        "relation_mrr": 1 / 3,
        "relation_recall_at_4": 1,
    }


def test_each_relation_has_its_own_threshold_from_dev():
    scorer = Table(a_b=1, a_c=2, a_d=3, a_e=4, a_x=2.5)
    dev = [
        triplet(tail, relation, tail in true, "triplet_dev")
        for relation, true in ((Relation.REASON, "cde"), (Relation.RESULT, "e"))
        for tail in "bcde"
    ]
    assert fit_thresholds(scorer, dev) == {Relation.REASON: 1, Relation.RESULT: 3}
    test = [triplet("x", relation, False) for relation in (Relation.REASON, Relation.RESULT)]
    assert [answer.prediction for answer in answer_all(scorer, dev + test)] == [True, False]
    with pytest.raises(InputError, match="triplet_dev"):
        credits(scorer, *test)


def test_the_interval_is_wider_when_questions_share_works():
    apart, together = (
        accuracy([Answer(choice("bc", work=work(i)), "", 0, float(i < 100)) for i in range(200)])
        for work in (lambda i: "", lambda i: str(i // 50))
    )
    assert apart.value == together.value == 50
    assert together.low < 40 < apart.low < 50 < apart.high < 60 < together.high

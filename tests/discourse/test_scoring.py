import pytest

from spacy_scripts.annotations.records import DiscourseRecord
from spacy_scripts.linguistics.discourse.senses import level_two
from spacy_scripts.linguistics.parse import Parse
from spacy_scripts.scoring.discourse import GoldRelation, count_relations, summarise

from ..trees import tree

PARSE = Parse(
    tree(
        "Ann/NNP/nsubj/1 sang/VBD/ROOT/1 and/CC/cc/1 Bo/NNP/nsubj/4 danced/VBD/conj/1 "
        "while/IN/mark/7 we/PRP/nsubj/7 ate/VBD/advcl/4"
    )
)
WHILE = DiscourseRecord([(3, 5)], [(6, 8)], 4, 7, (5,), "Temporal.Synchronous", 1.0)


def figures(found, gold):
    summary = summarise([count_relations(PARSE, found, gold)])
    return {name: round(figure.estimate.value) for name, figure in summary.items()}


def test_a_missed_connective_costs_recall_only():
    gold = [
        GoldRelation((2,), ["Expansion.Conjunction"], [0, 1], [3, 4]),
        GoldRelation((5,), ["Temporal.Synchrony"], [2, 3, 4], [5, 6, 7]),
    ]
    result = figures([WHILE], gold)
    assert [result[f"connective {name}"] for name in ("precision", "recall", "F1")] == [100, 50, 67]
    assert result["level-2 sense"] == result["both heads"] == 100


def test_a_wrong_sense_and_a_wrong_head_are_counted():
    result = figures([WHILE], [GoldRelation((5,), ["Comparison.Contrast"], range(5), [6, 7])])
    assert (result["level-2 sense"], result["Arg1 head"], result["Arg2 head"]) == (0, 0, 100)
    assert (result["both heads"], result["both heads inside the arguments"]) == (0, 100)


def test_halves_count_apart_where_they_are_labelled_apart():
    gold = [GoldRelation((2,), (), (), ()), GoldRelation((5,), (), (), ())]
    assert figures([WHILE._replace(connective=(2, 5))], gold)["connective F1"] == 100


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Expansion.Restatement", "Expansion.Level-of-detail.Arg2-as-detail"),
        ("Expansion.Alternative", "Expansion.Disjunction"),
        ("Expansion.Alternative.Chosen alternative", "Expansion.Substitution.Arg2-as-subst"),
    ],
)
def test_senses_of_the_pdtb_2_compare_with_ours(old, new):
    assert level_two(old) == level_two(new)

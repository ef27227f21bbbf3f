"""Connectives and their arguments, on spelled-out trees."""

from ..trees import tree


def parts(doc):
    return [
        tuple(
            " ".join(t.text for t in part) for part in (r.arg1_tokens, r.connective, r.arg2_tokens)
        )
        for r in doc._.discourse_relations
    ]


def test_arg2_is_the_connectives_clause_wherever_it_stands(annotator):
    doc = tree(
        "Because/IN/mark/2 it/PRP/nsubj/2 rained/VBD/advcl/5 ,/,/punct/5 we/PRP/nsubj/5 "
        "left/VBD/ROOT/5 ././punct/5"
    )
    assert parts(annotator(doc)) == [("we left", "Because", "it rained")]
    (relation,) = doc._.discourse_relations
    assert (relation.kind, relation.sense) == ("explicit", "Contingency.Cause.Reason")
    assert relation.score == 1


def test_arg1_has_a_gap_where_arg2_interrupts_it(annotator):
    doc = tree(
        "Ann/NNP/nsubj/6 ,/,/punct/6 although/IN/mark/4 she/PRP/nsubj/4 limped/VBD/advcl/6 "
        ",/,/punct/6 won/VBD/ROOT/6"
    )
    assert parts(annotator(doc)) == [("Ann won", "although", "she limped")]


def test_an_adverbial_reaches_back_a_sentence_and_is_no_part_of_arg2(annotator):
    doc = tree(
        "Crops/NNS/nsubj/1 failed/VBD/ROOT/1 ././punct/1 "
        "Prices/NNS/nsubj/5 therefore/RB/advmod/5 rose/VBD/ROOT/5 ././punct/5"
    )
    assert parts(annotator(doc)) == [("Crops failed", "therefore", "Prices rose")]


def test_an_adverbial_with_nothing_before_it_relates_nothing(annotator):
    doc = tree("However/RB/advmod/3 ,/,/punct/3 prices/NNS/nsubj/3 rose/VBD/ROOT/3")
    assert parts(annotator(doc)) == []


def test_a_pair_is_one_connective(annotator):
    doc = tree(
        "Either/CC/preconj/2 you/PRP/nsubj/2 pay/VBP/ROOT/2 or/CC/cc/2 you/PRP/nsubj/5 "
        "leave/VBP/conj/2"
    )
    assert parts(annotator(doc)) == [("you pay", "Either or", "you leave")]


def test_a_main_clause_stops_before_the_next(annotator):
    doc = tree(
        "We/PRP/nsubj/1 left/VBD/ROOT/1 because/IN/mark/4 it/PRP/nsubj/4 rained/VBD/advcl/1 "
        ",/,/punct/1 but/CC/cc/1 Ann/NNP/nsubj/8 stayed/VBD/conj/1"
    )
    assert parts(annotator(doc)) == [
        ("We left", "because", "it rained"),
        ("We left because it rained", "but", "Ann stayed"),
    ]


def test_an_argument_stays_in_its_paragraph(annotator):
    doc = tree(
        "Weather/NN/dep/3 ¶/_SP/dep/0 We/PRP/nsubj/3 left/VBD/ROOT/3 because/IN/mark/6 "
        "it/PRP/nsubj/6 rained/VBD/advcl/3"
    )
    assert parts(annotator(doc)) == [("We left", "because", "it rained")]

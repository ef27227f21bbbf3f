import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_scripts.errors import InputError
from spacy_scripts.formats.conll_coref import CorefDocument, read_conll_coref
from spacy_scripts.scoring.coreference import (
    conll_f_score,
    count_gold_mentions,
    count_matches,
    count_resolved,
)


def test_the_three_metrics_on_a_worked_example():
    counts = count_matches(["abcd", "ef"], ["abc", "defx"])
    muc, b_cubed, ceaf = counts.reshape(3, 4)
    assert muc.tolist() == [3, 4, 3, 5]
    assert b_cubed == pytest.approx([10 / 4 + 2, 6, 3 + 5 / 4, 7])
    assert ceaf == pytest.approx([6 / 7 + 4 / 6, 2] * 2)
    assert count_gold_mentions(counts) == 6


@pytest.mark.parametrize(("gold", "system"), [([], []), (["ab"], []), ([], ["ab"])])
def test_nothing_scores_zero(gold, system):
    assert conll_f_score(count_matches(gold, system)) == 0


partitions = st.lists(st.integers(0, 2), min_size=4, max_size=12).map(
    lambda ids: [np.flatnonzero(np.array(ids) == n).tolist() for n in set(ids)]
)


@given(partitions, partitions)
def test_the_score_is_symmetric_and_perfect_for_the_truth(one, other):
    score = conll_f_score(count_matches(one, other))
    assert 0 <= score <= 1
    assert score == pytest.approx(conll_f_score(count_matches(other, one)))
    assert conll_f_score(count_matches(one, one)) == pytest.approx(1)


def test_a_pronoun_is_right_if_most_anchors_of_its_chain_are():
    gold = ["ABpq", "Cr", "st"]
    assert count_resolved(gold, ["ABCpr", "qst"], set("pqrst"), set("ABC")) == (1, 3)


def test_conll_2012(story):
    words = "Ada fed her goat . She loved it .".split()
    chains = [[(0, 1), (2, 3), (5, 6)], [(2, 4), (7, 8)]]
    assert list(read_conll_coref(story)) == [CorefDocument("story", words, chains)]


def test_each_part_is_a_document(story):
    story.write_text(story.read_text() + story.read_text().replace("part 000", "part 001"))
    assert [document.id for document in read_conll_coref(story)] == ["story", "story:1"]


def test_ontogum_joins_its_brackets(tmp_path):
    path = tmp_path / "gum.conll"
    path.write_text("# begin document \n0\ther\t(1(2)\n1\t\t_\n2\tgoat\t(3)1)\n# end document\n")
    (document,) = read_conll_coref(path)
    assert document == CorefDocument("gum", ["her", "", "goat"], [[(0, 1)], [(0, 3)], [(2, 3)]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Just some running text.", "line 1: expected the columns"),
        ("0\ta\t_\n1\tb\t4)", "line 2: `4\\)` closes no open mention"),
        ("0\ta\t(4\n1\tb\t_", "line 1: `\\(4` is never closed"),
    ],
)
def test_a_bad_file_is_an_error_that_names_the_line(tmp_path, content, cause):
    path = tmp_path / "bad.conll"
    path.write_text(content)
    with pytest.raises(InputError, match=f"bad.conll, {cause}"):
        list(read_conll_coref(path))

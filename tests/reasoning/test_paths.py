from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from spacy_scripts.reasoning.paths import greedy, viterbi


@st.composite
def lattices(draw):
    """Scores from one start through up to four steps. Small integers make ties common."""
    sizes = [1, *draw(st.lists(st.integers(1, 4), min_size=1, max_size=4))]
    return [draw(arrays(float, shape, elements=st.integers(-5, 5))) for shape in pairwise(sizes)]


def total(transitions, path):
    return sum(s[step] for s, step in zip(transitions, pairwise([0, *path]), strict=True))


@given(lattices())
def test_viterbi_is_as_good_as_trying_every_path(transitions):
    paths = product(*(range(scores.shape[1]) for scores in transitions))
    assert total(transitions, viterbi(transitions)) == max(total(transitions, p) for p in paths)


def test_greedy_takes_the_bait_that_viterbi_sees_through():
    transitions = [np.array([[1.0, 0.0]]), np.array([[0.0, 1.0], [5.0, 0.0]])]
    assert greedy(transitions) == [0, 1]
    assert viterbi(transitions) == [1, 0]

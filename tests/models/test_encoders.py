"""From events to vectors: vocabularies, encoders and word overlap."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_scripts import ScriptModel
from spacy_scripts.annotations.story import Story
from spacy_scripts.models.context import NO_EVENT
from spacy_scripts.models.vocabulary import PARTICIPANT, Census
from spacy_scripts.models.word_vectors import copy_word_vectors

from .parts import paper, untrained

EVENTS = [
    ("eat", "ada", None),
    ("not_go_into", "the owner of the old mill", "ben's favourite restaurant"),
    ("not", None, None),
    ("sail", None, " ".join(["very"] * 40)),
    ("_", "!", "🙂"),
    ("eat", "ada", "ada"),
]
ARGUMENTS = st.none() | st.sampled_from(["ada", "of ben", ","]) | st.text(max_size=12)


@pytest.fixture(scope="module", params=["composed", "gru"])
def network(request):
    return untrained(**paper() if request.param == "gru" else {}).requires_grad_(False)


def test_an_event_has_one_vector_alone_and_in_a_batch(network):
    alone = torch.cat([network([event]) for event in EVENTS])
    torch.testing.assert_close(network(EVENTS), alone)
    assert network([]).shape == (0, alone.shape[1])


@given(st.tuples(st.text(min_size=1, max_size=12), ARGUMENTS, ARGUMENTS))
def test_any_words_give_a_vector_of_their_own_event(network, event):
    torch.testing.assert_close(network([*EVENTS, event])[-1], network([event])[0])


def test_each_part_of_an_event_counts(network):
    events = [
        ("eat", "ada", "ben"),
        ("pay", "ada", "ben"),
        ("eat", "ben", "ada"),
        ("eat", "ada", None),
    ]
    assert torch.pdist(network(events)).min() > 1e-3


def test_unseen_words_get_distinct_vectors():
    words = ["zorble", "quaff", "not_quaff", "quaff_down"]
    events = [(word, "ada", None) for word in words] + [("eat", "ada", word) for word in words]
    assert torch.pdist(untrained()(events)).min() > 1e-3


@pytest.mark.parametrize("width", [5, 30])
def test_the_width_need_not_be_a_multiple_of_the_attention_heads(width):
    encoder = {"width": width, "word_width": 8, "hidden": 8, "n_affixes": 8}
    model = ScriptModel(untrained(model={"encoder": encoder}))
    assert model.embed(EVENTS).shape == (len(EVENTS), width)
    assert len({score for _, score in model.rank(EVENTS[:2], EVENTS[2:])}) == 4


@torch.no_grad()
def test_padding_does_not_change_a_context():
    network = untrained()
    vectors = network(EVENTS)
    padded = network.context(vectors, torch.tensor([[2, 1, NO_EVENT, NO_EVENT], [3, 2, 1, 0]]))
    torch.testing.assert_close(padded[:1], network.context(vectors, torch.tensor([[2, 1]])))


@torch.no_grad()
def test_overlap_is_its_formula():
    network = untrained()
    network.overlap.by_class.fill_(0.1)
    story = [("eat", "old ada", None), ("pay", "ada", "ada")]
    tails = [("sail", "ben", "ada"), ("pay", "old ada", "cleo"), ("row", "ben", "cleo")]
    terms = network.encode(story + tails).terms
    found = network.overlap(terms, torch.tensor([[1, 0, NO_EVENT]]), torch.tensor([2, 3, 4]), 0)
    ada, once = math.log2(3), 1
    # "ada" and the whole object; "ada", "old", the whole subject and the predicate; nothing.
    assert found[0].tolist() == pytest.approx([ada + once, ada + 3 * once, 0])


@torch.no_grad()
def test_an_energy_does_not_depend_on_the_rest_of_the_batch():
    network = untrained()
    for parameter in network.overlap.parameters():
        torch.nn.init.normal_(parameter, std=0.1)
    encoded, first, second = network.encode(EVENTS), torch.tensor([0]), torch.tensor([1])
    for heads, tails in (([0, 1], [2, 3, 4, 5]), ([2, 3, 4, 5], [0, 1])):
        alone = [
            network.energies(network.encode([EVENTS[h], EVENTS[t]]), first, second, "result")
            for h in heads
            for t in tails
        ]
        together = network.energies(encoded, torch.tensor(heads), torch.tensor(tails), "result")
        torch.testing.assert_close(together.flatten(), torch.cat(alone).flatten())


def test_the_census_counts_once_for_each_work():
    novel = [Story([("whale", "ahab", "him")] * 9, work="novel")] * 3
    notes = (Story([("go_out", "she", None)]) for _ in range(2))
    census = Census(novel)
    census.add(Census(notes))
    vocabulary = census.vocabulary()
    assert vocabulary.predicates == ["go_out", "whale"]
    assert vocabulary.templates == [
        (("go_out", PARTICIPANT, None), 2),
        (("whale", "ahab", PARTICIPANT), 1),
    ]
    assert vocabulary.limit(4, 1).word_ids == {"<none>": 1, "go": 2, "out": 3, "she": 4}


@pytest.mark.parametrize("width", [4, 40])
def test_pretrained_vectors_of_any_width_keep_their_neighbours(width):
    network, vocab = untrained(), Vocab()
    food, water = np.random.default_rng(0).normal(size=(2, width)).astype("float32")
    for word, vector in {"eat": food, "Drink": food * 2, "sail": water, "row": water}.items():
        vocab.set_vector(word, vector)
    ids, table = network.vocabulary.word_ids, network.encoder.words.weight
    before = table[ids["plead"]].clone()
    copy_word_vectors(network, vocab)
    eat, drink, sail = (table[ids[word], :4] for word in ("eat", "drink", "sail"))
    torch.testing.assert_close(eat, drink)
    assert eat @ sail < 0
    assert torch.equal(table[ids["plead"]], before)

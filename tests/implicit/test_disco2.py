import pytest
import torch
from spacy.tokens import Doc

from spacy_scripts.linguistics.implicit.pairs import Argument, Pair
from spacy_scripts.linguistics.implicit.trees import binarise
from spacy_scripts.models.implicit.losses import hinge
from spacy_scripts.models.implicit.registry import disco2
from spacy_scripts.models.implicit.scorer import Labels

from ..trees import VOCAB
from .toys import reading, sentence_pair

TEXTS = [
    "Bob gave Tina the burger. She was hungry.",
    "Bob gave Tina the burger. He was hungry.",
    "Anna opened the door that Mary had closed. She was tired of the window and of Mary.",
    "Stop. Prices vary by region.",
]


@pytest.fixture(scope="module")
def pairs(host):
    return [sentence_pair(doc) for doc in host.pipe(TEXTS)]


def scorer_for(pairs, vectors, **settings):
    torch.manual_seed(0)
    scorer = disco2(width=6, **settings).attrs["members"]["main"](Labels(["a", "b", "c"], []))
    scorer.start(pairs, lambda: vectors)
    for weights in scorer.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    return scorer


def naive(scorer, pair):
    """The slides' formulas, one node at a time and with whole matrices."""

    def compose(argument):
        tree = binarise(pair.parse, argument)
        leaves = scorer.words(torch.tensor(scorer.words.read(pair.parse, tree.tokens)))
        children = dict(enumerate(tree.branches, start=len(leaves)))
        family = {c: (node, sum(both) - c) for node, both in children.items() for c in both}

        def up(node):
            if node not in children:
                return leaves[node]
            return torch.tanh(scorer.up.T @ torch.cat([up(child) for child in children[node]]))

        def down(node):
            if node not in family:
                return up(node)
            parent, sibling = family[node]
            return torch.tanh(scorer.down.T @ torch.cat([down(parent), up(sibling)]))

        return up(len(leaves) + len(children) - 1), lambda token: down(tree.phrases[token])

    def matrix(form, y):
        return torch.outer(form.left[:, y], form.right[:, y]) + torch.diag(form.diagonal[:, y])

    (m, down_m), (n, down_n) = map(compose, pair.arguments)
    return scorer.bias + torch.stack(
        [
            m @ matrix(scorer.of_arguments, y) @ n
            + sum(
                down_m(i) @ matrix(scorer.of_entities, y) @ down_n(j) for i, j in pair.coreferent()
            )
            for y in range(3)
        ]
    )


def test_batching_by_level_gives_the_recursions_scores_and_gradients(pairs, vectors):
    scorer = scorer_for(pairs, vectors)
    results = [
        scorer(list(map(scorer.read, pairs))),
        torch.stack([naive(scorer, p) for p in pairs]),
    ]
    torch.testing.assert_close(*results)
    gradients = [torch.autograd.grad(r.square().sum(), list(scorer.parameters())) for r in results]
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-4)
    assert all(gradient.any() for gradient in gradients[0])


def test_she_and_he_reach_the_scorer_as_different_entity_pairs(pairs, vectors):
    scorer = scorer_for(pairs, vectors)
    found = []
    for pair in pairs[:2]:
        forest = scorer.read(pair)
        words = {row: word for word, row in scorer.words.rows.items()}
        found.append([[words[forest.words[node]] for node in row] for row in forest.entities])
    assert found == [[["tina", "she"]], [["bob", "he"]]]


def test_all_noun_phrases_can_stand_in_for_coreference(pairs, vectors):
    counts = {
        entities: len(scorer_for(pairs, vectors, entities=entities).read(pairs[0]).entities)
        for entities in ("none", "coreferent", "nouns")
    }
    assert counts == {"none": 0, "coreferent": 1, "nouns": 3}


def test_additive_composition_is_the_sum_of_the_words(pairs, vectors):
    scorer, pair = scorer_for(pairs, vectors, composition="additive", entities="none"), pairs[0]
    rows = (torch.tensor(scorer.words.read(pair.parse, a.tokens)) for a in pair.arguments)
    sums = [scorer.words(ids).sum(0, keepdim=True) for ids in rows]
    torch.testing.assert_close(
        scorer([scorer.read(pair)]), scorer.of_arguments(*sums) + scorer.bias
    )


def test_word_vectors_are_frozen(pairs, vectors):
    assert not list(scorer_for(pairs, vectors).words.parameters())


def test_a_tree_1200_deep(vectors):
    size = 1200
    labels = {"tags": ["NNP"] * size, "pos": ["PROPN"] * size, "lemmas": ["bob"] * size}
    heads, deps = [0, *range(size - 1)], ["ROOT"] + ["conj"] * (size - 1)
    found = reading(Doc(VOCAB, words=["Bob"] * size, heads=heads, deps=deps, **labels))
    arguments = (Argument.of(found.parse, part) for part in (range(size - 1), [size - 1]))
    pair = Pair.of(found, *arguments)
    scorer = scorer_for([pair], vectors)
    assert scorer([scorer.read(pair)]).isfinite().all()


def test_the_hinge_loss_adds_up_each_wrong_label():
    scores, targets = torch.tensor([[2.0, 1.5, 0.0, 3.0]]), torch.tensor([[1.0, 0, 0, 0]])
    assert hinge(scores, targets).tolist() == [0.5 + 0 + 2.0]

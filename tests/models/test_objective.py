"""Triplets, samplers and losses."""

import math
from dataclasses import replace

import pytest
import torch

from spacy_scripts import Relation, ScriptsError
from spacy_scripts.annotations.labels import DISCOURSE_RELATIONS, RELATIONS, WINDOW
from spacy_scripts.annotations.story import OBJECT, SUBJECT, Story
from spacy_scripts.models import registry, samplers
from spacy_scripts.models.context import NO_EVENT
from spacy_scripts.models.losses import EXCLUDED, MarginLoss, Ranking, SoftmaxLoss
from spacy_scripts.models.samplers import CorruptSampler, InBatchSampler, corrupt, stack_triplets
from spacy_scripts.models.triplets import make_triplets

from ..toys import toy_stories
from .parts import untrained

CPU = torch.device("cpu")
CONTEST = Ranking(
    "next",
    positives=torch.tensor([1.0, 3.0, -1.0]),
    negatives=torch.tensor([[1.5, 4.0, EXCLUDED], [0.0, EXCLUDED, EXCLUDED]]),
    groups=torch.tensor([0, 1, 0]),
)
NEGATIVES = [(1.0, [1.5, 4.0]), (3.0, [0.0]), (-1.0, [1.5, 4.0])]
ARREST = Story(
    events=[
        ("rob", "ada", "a bank"),
        ("say", "she", None),
        ("ring", "it", None),
        ("jail", None, "her"),
    ],
    chains=[[(0, SUBJECT), (1, SUBJECT), (3, OBJECT)]],
    links=[(3, 0, Relation.REASON)],
)


@pytest.fixture(scope="module")
def network():
    return untrained().requires_grad_(False)


def pairs(triplets, relation):
    return {*map(tuple, triplets.pairs[relation].T.tolist())}


def one_energy(network, encoded, head, tail, relation):
    return network.energies(encoded, torch.tensor([head]), torch.tensor([tail]), relation).item()


@pytest.mark.parametrize("margin", [1.0, 2.5])
def test_margin_loss_is_its_formula(margin):
    expected = sum(
        max(0, margin + true - false) for true, negatives in NEGATIVES for false in negatives
    )
    assert MarginLoss(margin)(CONTEST).item() == pytest.approx(expected)


def test_softmax_loss_is_its_formula():
    expected = sum(
        true + math.log(sum(math.exp(-energy) for energy in (true, *negatives)))
        for true, negatives in NEGATIVES
    )
    assert SoftmaxLoss()(CONTEST).item() == pytest.approx(expected)


@pytest.mark.parametrize("loss", [MarginLoss(1.0), SoftmaxLoss()])
def test_a_triplet_without_negatives_costs_nothing(loss):
    assert loss(CONTEST._replace(negatives=torch.full((2, 3), EXCLUDED))).item() == 0


def test_triplets_stay_within_their_story_and_skip_light_verbs():
    triplets = make_triplets([ARREST, ARREST], CPU)
    assert pairs(triplets, Relation.NEXT) == {
        (i, j) for i in range(8) for j in range(i + 1, 8) if i // 4 == j // 4
    }
    assert pairs(triplets, Relation.COREF_NEXT) == {(0, 3), (4, 7)}
    assert pairs(triplets, Relation.REASON) == {(3, 0), (7, 4)}
    assert len(triplets) == 16


def test_a_context_is_the_last_eight_events_latest_first():
    triplets = make_triplets(toy_stories(1), CPU)
    assert triplets.continuations.tolist() == list(range(1, 10))
    assert triplets.contexts[1].tolist() == [1, 0, *[NO_EVENT] * 6]
    assert triplets.contexts[-1].tolist() == [8, 7, 6, 5, 4, 3, 2, 1]
    assert max(j - i for i, j in pairs(triplets, Relation.COREF_NEXT)) == WINDOW


def test_masking_replaces_only_the_protagonist():
    events = make_triplets([ARREST], CPU, "bo").events
    assert events == [("rob", "bo", "a bank"), *ARREST.events[1:3], ("jail", None, "bo")]


def test_corrupting_changes_one_part_and_each_equally_often():
    torch.manual_seed(0)
    true = torch.tensor([[0], [3], [10]]).repeat(1, 9000)
    false = corrupt(true, n_events=4)
    changed = false != true
    assert changed.sum(0).tolist() == [1] * 9000
    assert changed.sum(1).tolist() == pytest.approx([3000] * 3, rel=0.05)
    for part, size in enumerate((4, 4, len(RELATIONS))):
        counts = false[part, changed[part]].bincount(minlength=size).tolist()
        assert counts.pop(true[part, 0]) == 0
        assert counts == pytest.approx([3000 / (size - 1)] * (size - 1), rel=0.2)


def test_the_corrupt_sampler_pairs_each_triplet_with_its_own_corruption(network):
    triplets = make_triplets([ARREST, *toy_stories(1)], CPU)
    encoded, true = network.encode(triplets.events), stack_triplets(triplets)
    torch.manual_seed(0)
    false = corrupt(true, len(triplets.events))
    torch.manual_seed(0)
    rankings = list(CorruptSampler()(network, encoded, triplets))
    assert {ranking.name for ranking in rankings} == set(triplets.pairs)
    for ranking in rankings:
        rows = true[2] == RELATIONS.index(ranking.name)
        for ours, stacked in (
            (ranking.positives, true),
            (ranking.negatives[ranking.groups], false),
        ):
            expected = [
                one_energy(network, encoded, h, t, RELATIONS[r])
                for h, t, r in stacked[:, rows].T.tolist()
            ]
            assert ours.flatten().tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_in_batch_sampler_scores_true_triplets_against_false_ones(network, seed):
    triplets = make_triplets(toy_stories(3), CPU)
    encoded = network.encode(triplets.events)
    torch.manual_seed(seed)
    rankings = {c.name: c for c in InBatchSampler()(network, encoded, triplets)}
    assert set(rankings) == {*triplets.pairs, "context", "relation"}
    for relation, found in triplets.pairs.items():
        expected = network.energies(encoded, *found, relation).diagonal()
        torch.testing.assert_close(rankings[relation].positives, expected)
    n_negatives = {
        name: set((c.negatives != EXCLUDED).sum(1).tolist()) for name, c in rankings.items()
    }
    # Each of the two other works has nine events that can be a head, and nine a tail.
    assert n_negatives["next"] == n_negatives["coref_next"] == n_negatives["context"] == {18}
    assert n_negatives["result"] == {len(triplets.events) - 2}
    assert n_negatives["relation"] == {len(DISCOURSE_RELATIONS) - 1}


def test_a_large_batch_scores_a_sample_of_its_queries(network, monkeypatch):
    monkeypatch.setattr(samplers, "_MAX_QUERIES", 5)
    triplets = make_triplets(toy_stories(3), CPU)
    encoded = network.encode(triplets.events)
    ranking = next(iter(InBatchSampler()(network, encoded, triplets)))
    true = network.energies(encoded, *triplets.pairs[ranking.name], ranking.name).diagonal()
    assert len(ranking.negatives) == 5 and set(ranking.groups.tolist()) == set(range(5))
    assert (ranking.positives[:, None] - true).abs().amin(1).max() < 1e-5


def test_passages_of_one_work_are_no_negatives_unless_there_is_no_other():
    stories = [replace(story, work=work) for story, work in zip(toy_stories(3), "aab")]
    assert make_triplets(stories, CPU).origin[::10].tolist() == [0, 0, 1]
    assert make_triplets(stories[:2], CPU).origin[::10].tolist() == [0, 1]


def test_the_objective_weights_rankings_by_name_and_averages_over_events(network):
    def loss(weights):
        objective = registry.objective(MarginLoss(1.0), lambda *_: [CONTEST], weights, 0.0, False)
        return objective(network, [ARREST]).item()

    assert loss({}) == loss({"reason": 0.0}) == pytest.approx(MarginLoss(1.0)(CONTEST).item() / 4)
    assert loss({"next": 0.5}) == loss({}) / 2


def test_a_weight_for_an_unknown_ranking_is_refused():
    with pytest.raises(ScriptsError, match="resutl"):
        registry.objective(SoftmaxLoss(), InBatchSampler(), {"resutl": 1.0}, 0.0, False)

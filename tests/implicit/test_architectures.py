"""What every architecture does, through the one training function."""

import shutil

import pytest
import torch

from spacy_scripts import ScriptsError
from spacy_scripts.evaluation.implicit import classify
from spacy_scripts.models.implicit import checkpoint, network
from spacy_scripts.models.implicit.adapters import Adapted
from spacy_scripts.models.implicit.network import choose_senses
from spacy_scripts.training.implicit.train import SoftLabels, TrainingData, train_classifier

from ..conftest import ROOT
from .toys import LATER, REASON

EMBEDDER = ROOT / "tests" / "fixtures" / "weights_v1.safetensors"
SURFACE = {"@architectures": "spacy_scripts.SurfacePairs.v1"}
COMPACT = {"@architectures": "spacy_scripts.CompactPairs.v1", "width": 16, "word_width": 8}
ATTENTION = {"@architectures": "spacy_scripts.AttentionPairs.v1", "name": None}
PROMPTED = {"@architectures": "spacy_scripts.PromptedPairs.v1", "name": None, "n_layers": 1}
ENCODED = {"@architectures": "spacy_scripts.EncodedPairs.v1", "width": 8, "hidden": 16}
MODELS = {
    "surface": SURFACE,
    "compact": COMPACT,
    "disco2": {"@architectures": "spacy_scripts.Disco2.v1", "width": 8, "surface": SURFACE},
    "attention": ATTENTION | {"embedder": None},
    "attention with events": ATTENTION | {"embedder": str(EMBEDDER)},
    "prompted": PROMPTED,
    "encoded": {
        "@architectures": "spacy_scripts.PairEnsemble.v1",
        "members": {"main": ENCODED},
        "detector": ENCODED,
    },
}
BRIEF = {"epochs": 8, "batch_size": 12, "learn_rate": 0.02}


@pytest.fixture(autouse=True)
def _toy_vectors(monkeypatch, vectors):
    monkeypatch.setattr(network, "word_vectors", lambda vocab: vectors)


def train(model, data, stage="labelled"):
    config = {
        "model": model,
        "objective": {"@misc": "spacy_scripts.PairObjective.v1"},
        "optimizer": {"@misc": "spacy_scripts.Adam.v1"},
        "stages": {name: {stage: BRIEF} for name in model.get("members", ["main"])},
    }
    return train_classifier(config, data)


def pairs_of(doc):
    return [example.pair for example in doc.labelled]


@pytest.mark.parametrize("name", MODELS)
def test_an_architecture_learns_batches_and_saves(name, toy_docs, request):
    model = MODELS[name]
    if "name" in model:
        model = model | {"name": str(request.getfixturevalue("masked_model"))}
    trained = train(model, TrainingData(toy_docs[:2], toy_docs[2:3]))
    unseen = toy_docs[3]
    assert classify(trained, unseen.labelled) == [e.senses[0] for e in unseen.labelled]
    assert [chance > 0.5 for chance in trained.related(unseen.proposed)] == unseen.related
    pairs = pairs_of(unseen)
    with torch.no_grad():
        together = trained(pairs)
        alone = torch.cat([trained([pair]) for pair in pairs])
        torch.testing.assert_close(alone, together, atol=1e-3, rtol=1e-3)
        loaded = checkpoint.network_from_bytes(checkpoint.network_to_bytes(trained), "test")
        assert torch.equal(loaded(pairs), together)
        assert loaded([]).shape == (0, 2)


def test_an_ensemble_weighs_its_members(toy_docs):
    members = {"surface": SURFACE, "words": COMPACT}
    model = {"@architectures": "spacy_scripts.PairEnsemble.v1", "members": members}
    trained, pairs = train(model, TrainingData(toy_docs[:2], toy_docs[2:])), pairs_of(toy_docs[3])
    first, second = trained.member_scores(pairs)
    torch.testing.assert_close(trained(pairs), trained.mix[0] * first + trained.mix[1] * second)
    assert trained.mix.tolist() != [0.5, 0.5]


def test_pretraining_alone_teaches_senses(toy_docs):
    trained = train(COMPACT, TrainingData(toy_docs[:1], mined=toy_docs[1].labelled * 3), "mined")
    assert classify(trained, toy_docs[3].labelled) == [e.senses[0] for e in toy_docs[3].labelled]
    assert set(trained.labels.connectives) == {"because", "then"}


def test_a_student_follows_its_teacher_even_against_a_few_labels(toy_docs):
    labelled = toy_docs[1].labelled * 4
    contrary = torch.tensor([[e.senses[0] == s for s in (REASON, LATER)] for e in labelled])
    soft_labels = SoftLabels([e.pair for e in labelled], [LATER, REASON], contrary.float())
    trained = train(COMPACT, TrainingData(toy_docs[:1], soft_labels=soft_labels), "distilled")
    found = classify(trained, toy_docs[1].labelled)
    assert not any(sense in e.senses for sense, e in zip(found, toy_docs[1].labelled))


def test_a_classifier_keeps_its_own_embedder(toy_docs, masked_model, tmp_path):
    shutil.copy(EMBEDDER, tmp_path / "embedder.safetensors")
    settings = {"name": str(masked_model), "embedder": str(tmp_path / "embedder.safetensors")}
    trained, pairs = train(ATTENTION | settings, TrainingData(toy_docs[:1])), pairs_of(toy_docs[3])
    data = checkpoint.network_to_bytes(trained)
    (tmp_path / "embedder.safetensors").unlink()
    assert torch.equal(checkpoint.network_from_bytes(data, "test")(pairs), trained(pairs))
    assert trained.scorers["main"].read(pairs[0])[1][0].any()


def test_only_adapters_are_saved_and_another_transformer_is_refused(
    toy_docs, masked_model, tmp_path
):
    from transformers import AutoModelForMaskedLM

    folder = shutil.copytree(masked_model, tmp_path / "model")
    trained = train(PROMPTED | {"name": str(folder)}, TrainingData(toy_docs[:1]))
    data = checkpoint.network_to_bytes(trained)
    assert b".up" in data and b"word_embeddings" not in data and b"frozen" not in data
    other = AutoModelForMaskedLM.from_pretrained(masked_model)
    other.get_input_embeddings().weight.data.add_(1)
    other.save_pretrained(folder)
    with pytest.raises(ScriptsError, match="not the one that this classifier was trained with"):
        checkpoint.network_from_bytes(data, "test")


def test_an_adapter_is_the_sum_of_its_matrices():
    torch.manual_seed(0)
    layer, x = Adapted(torch.nn.Linear(5, 4).requires_grad_(False), 2), torch.randn(2, 3, 5)
    torch.nn.init.normal_(layer.up)
    whole = layer.frozen.weight + 2 * layer.up @ layer.down.weight
    results = [layer(x.requires_grad_()), x @ whole.T + layer.frozen.bias]
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(r.square().sum(), x) for r in results))


def test_the_level_two_sense_is_chosen_first():
    senses = [REASON, "Contingency.Cause.Result", "Expansion.Conjunction"]
    [(sense, score)] = choose_senses(senses, torch.tensor([[0.25, 0.35, 0.4]]).log())
    assert (sense, score) == ("Contingency.Cause.Result", pytest.approx(0.35))

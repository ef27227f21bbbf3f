"""Every set of parts learns the toy corpus, and is the same after saving."""

import shutil
from itertools import permutations

import numpy as np
import pytest
import spacy
import torch
from spacy.util import load_config, registry

import spacy_scripts
from spacy_scripts import ScriptModel, ScriptsError
from spacy_scripts.models import checkpoint
from spacy_scripts.pipeline.event_embedder import DEFAULTS

from ..conftest import ROOT
from ..toys import NAMES, SCRIPTS, TINY, train_toy
from .parts import TRANSR, network_of, paper, untrained

EVENTS = [("eat", "ada", None), ("not_sail", "ben", "an unheard-of boat")]
PARTS = {"default": {}, "transe": paper(), "transr": paper(TRANSR)}


def accuracy(model):
    """How often a script's next step beats the same step of another, with the same name."""
    right = []
    for ours, other in permutations(SCRIPTS.values(), 2):
        for step in range(1, len(ours)):
            *story, true, false = ((p, "eve", None) for p in (*ours[: step + 1], other[step]))
            right.append(model.rank(story[-3:], [false, true])[0][0] == true)
    return np.mean(right)


def behaviour(model):
    return model.embed(EVENTS).tolist(), model.rank(EVENTS, EVENTS), model.relation(*EVENTS)


@pytest.fixture(scope="module", params=PARTS)
def nlp(request):
    return train_toy(steps=150, **PARTS[request.param])


def test_the_toy_scripts_are_learned(nlp):
    assert accuracy(nlp.get_pipe("event_embedder").scripts) > 0.9


def test_the_toy_relations_are_learned(nlp):
    model = nlp.get_pipe("event_embedder").scripts
    for script in SCRIPTS.values():
        for head, tail, relation in ((0, 1, "result"), (3, 2, "reason"), (5, 6, "conjunction")):
            found = model.relation((script[head], "eve", None), (script[tail], "eve", None))
            assert relation in list(found)[:2]


def test_an_untrained_model_does_not_know_the_toy_scripts():
    assert accuracy(ScriptModel(untrained())) < 0.75


def test_saving_changes_nothing(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    expected = behaviour(nlp.get_pipe("event_embedder").scripts)
    assert behaviour(spacy.load(tmp_path).get_pipe("event_embedder").scripts) == expected
    folder = tmp_path / "event_embedder"
    for path in (tmp_path, str(folder), folder / checkpoint.FILE_NAME):
        assert behaviour(spacy_scripts.load(path)) == expected


def test_half_precision_is_close_and_stays_small(nlp):
    network = network_of(nlp)
    data = checkpoint.network_to_bytes(network, half=True)
    halved = checkpoint.network_from_bytes(data, "half")
    torch.testing.assert_close(halved(EVENTS), network(EVENTS), atol=0.02, rtol=0)
    assert len(data) < 0.6 * len(checkpoint.network_to_bytes(network))
    assert checkpoint.network_to_bytes(halved) == data


def test_the_same_seed_trains_the_same_model():
    assert len({train_toy(steps=3).get_pipe("event_embedder").to_bytes() for _ in range(2)}) == 1


def test_loading_leaves_the_random_state_alone():
    data = checkpoint.network_to_bytes(untrained())
    state = torch.get_rng_state()
    checkpoint.network_from_bytes(data, "toy")
    assert torch.equal(torch.get_rng_state(), state)


def test_a_newer_format_asks_for_an_upgrade(monkeypatch):
    data = checkpoint.network_to_bytes(untrained())
    monkeypatch.setattr(checkpoint, "FORMAT_VERSION", 0)
    with pytest.raises(ScriptsError, match=r"^future: .*Upgrade spacy-scripts"):
        checkpoint.network_from_bytes(data, "future")


class DistMult(torch.nn.Module):
    def __init__(self, width, n_relations):
        super().__init__()
        self.diagonals = torch.nn.Parameter(torch.full((n_relations, width), 0.1))

    def forward(self, heads, tails, relation):
        return -(heads * self.diagonals[relation]) @ tails.T


@registry.architectures("tests.DistMult.v1")
def dist_mult():
    return DistMult


def test_a_users_own_energy_trains_loads_and_predicts(tmp_path):
    nlp = train_toy(steps=30, model=TINY | {"energy": {"@architectures": "tests.DistMult.v1"}})
    nlp.to_disk(tmp_path)
    model = spacy_scripts.load(tmp_path)
    assert accuracy(model) > 0.9
    assert behaviour(model) == behaviour(nlp.get_pipe("event_embedder").scripts)


@pytest.mark.parametrize(
    ("energy", "advice"),
    [("tests.Forgotten.v1", "not registered.*--code"), ("tests.DistMult.v1", "do not fit")],
)
def test_weights_whose_code_is_gone_or_changed_are_explained(energy, advice):
    network = untrained()
    network.config["energy"] = {"@architectures": energy}
    with pytest.raises(ScriptsError, match=f"^theirs: .*{advice}"):
        checkpoint.network_from_bytes(checkpoint.network_to_bytes(network), "theirs")


def test_the_default_config_has_the_components_defaults():
    block = load_config(ROOT / "configs" / "default.cfg")["components"]["event_embedder"]
    assert block == {**DEFAULTS, "factory": "event_embedder", "weights": None}


@pytest.fixture
def bert(tmp_path):
    """The folder of a tiny BERT with random weights."""
    pytest.importorskip("spacy_transformers")
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *NAMES]
    words += [verb for script in SCRIPTS.values() for verb in script]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    torch.manual_seed(0)
    folder = tmp_path / "bert"
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(folder)
    return folder


def with_transformer(folder):
    encoder = {"@architectures": "spacy_scripts.TransformerEncoder.v1", "width": 16}
    return TINY | {"encoder": encoder | {"name": str(folder)}}


def test_a_transformer_learns_and_loads_without_its_folder(bert, tmp_path):
    nlp = train_toy(steps=50, model=with_transformer(bert))
    model = nlp.get_pipe("event_embedder").scripts
    assert accuracy(model) > 0.9
    alone = [model.embed([event])[0] for event in EVENTS]
    np.testing.assert_allclose(model.embed(EVENTS), alone, atol=1e-5)
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(bert)
    loaded = spacy.load(tmp_path / "saved").get_pipe("event_embedder").scripts
    assert behaviour(loaded) == behaviour(model)


def test_a_folder_without_a_transformer_is_named(tmp_path):
    pytest.importorskip("spacy_transformers")
    with pytest.raises(ScriptsError, match=f"Cannot load the transformer .*{tmp_path.name}"):
        untrained(model=with_transformer(tmp_path))

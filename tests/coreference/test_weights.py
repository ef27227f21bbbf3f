import json
import shutil

import numpy as np
import pytest
import spacy
from safetensors.numpy import load_file, save_file

from spacy_scripts.data import DATA
from spacy_scripts.errors import InputError
from spacy_scripts.models.heads import heads_from_bytes, heads_to_bytes
from spacy_scripts.pipeline.entity_chains import EntityChains

from ..trees import tree
from .chains import linked

WEIGHTS_FILE = "resolver.safetensors"
BUNDLED = DATA / "coreference" / WEIGHTS_FILE
SENTENCE = "Ada/NNP/nsubj/1 fed/VBD/ROOT/1 her/PRP$/poss/3 goat/NN/dobj/1"


@pytest.fixture
def weights(tmp_path):
    """A folder with the weights of a ranker that links nothing."""
    heads = heads_from_bytes(BUNDLED.read_bytes(), "bundled")
    heads["resolver"].output.bias.data.fill_(-99)
    folder = tmp_path / "weights"
    folder.mkdir()
    (folder / WEIGHTS_FILE).write_bytes(heads_to_bytes(heads))
    return folder


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_chains", config=config)
    return nlp


def test_the_bundled_weights_are_small_and_survive_a_round_trip():
    assert BUNDLED.stat().st_size <= 2_500_000
    saved = heads_to_bytes(heads_from_bytes(BUNDLED.read_bytes(), "bundled"))
    assert heads_to_bytes(heads_from_bytes(saved, "saved")) == saved


def test_weights_are_a_folder_or_a_file(weights):
    assert linked(EntityChains()(tree(SENTENCE))) == ["Ada | her"]
    for path in (weights, weights / WEIGHTS_FILE):
        assert linked(EntityChains(weights=str(path))(tree(SENTENCE))) == []


def test_a_saved_pipeline_does_not_need_the_folder_of_weights(weights, tmp_path):
    nlp = pipeline(weights=str(weights))
    nlp.to_disk(tmp_path / "saved")
    content = nlp.to_bytes()
    shutil.rmtree(weights)
    assert linked(spacy.load(tmp_path / "saved")(tree(SENTENCE))) == []
    assert linked(pipeline(weights=str(weights)).from_bytes(content)(tree(SENTENCE))) == []


def test_the_bundled_weights_are_not_copied(tmp_path):
    pipeline().to_disk(tmp_path)
    assert not list(tmp_path.rglob(WEIGHTS_FILE))
    assert linked(spacy.load(tmp_path)(tree(SENTENCE))) == ["Ada | her"]


def test_weights_may_be_chosen_when_a_pipeline_is_loaded(weights, tmp_path):
    pipeline().to_disk(tmp_path / "saved")
    nlp = spacy.load(tmp_path / "saved", config={"components.entity_chains.weights": str(weights)})
    assert linked(nlp(tree(SENTENCE))) == []


def rewrite(file, **tensors):
    save_file(load_file(BUNDLED) | tensors, file)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "cannot be read"),
        (lambda file: file.write_bytes(file.read_bytes()[:5000]), "damaged"),
        (lambda file: save_file({"other": np.zeros(2)}, file), "not those of `entity_chains`"),
        (
            lambda file: rewrite(
                file, header=np.frombuffer(json.dumps({"version": 0}).encode(), np.uint8)
            ),
            "have format 0",
        ),
    ],
)
def test_bad_weights_are_an_error_that_names_the_file(weights, spoil, cause):
    spoil(weights / WEIGHTS_FILE)
    with pytest.raises(InputError, match=f"{WEIGHTS_FILE}: .*{cause}"):
        EntityChains(weights=str(weights))(tree(SENTENCE))

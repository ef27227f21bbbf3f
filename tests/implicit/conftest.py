import numpy as np
import pytest
import spacy
import torch

from spacy_scripts.formats.relation_files import read_relations
from spacy_scripts.training.implicit.readers import read_labelled

from .toys import NAMES, story, write_pdtb

WORDS = sorted({w for name in NAMES for w in story(name)[0].lower().replace(".", " . ").split()})


@pytest.fixture(scope="session")
def toy_files(tmp_path_factory):
    return write_pdtb(tmp_path_factory.mktemp("pdtb"))


@pytest.fixture(scope="session")
def toy_docs(host, toy_files):
    return read_labelled(host, read_relations([toy_files], ["Implicit"]))


@pytest.fixture(scope="session")
def vectors():
    """Random vectors for the toy corpus's words and a few more."""
    random = np.random.default_rng(0)
    words = [*WORDS, "bob", "tina", "give", "burger", "he"]
    return {word: random.normal(size=16).astype("float32") for word in words}


@pytest.fixture(scope="session")
def masked_model(tmp_path_factory):
    """The folder of a tiny masked language model with random weights."""
    pytest.importorskip("spacy_transformers")
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ",", "because", "then", *WORDS]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(words), num_hidden_layers=2, initializer_range=0.3, **sizes)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("masked")
    BertForMaskedLM(config).save_pretrained(folder)
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(folder)
    return folder


@pytest.fixture
def blank(host):
    """An empty pipeline, for Docs that `host` has parsed."""
    return spacy.blank("en", vocab=host.vocab)


@pytest.fixture
def shared_host(host, monkeypatch):
    """Commands use the host that is already loaded."""
    monkeypatch.setattr("spacy_scripts.pipeline.host.load_host", lambda *_, **__: host)

"""Small networks of every kind, built as a config builds them."""

import copy

import spacy
from spacy.util import fix_random_seed

from spacy_scripts.models.wrapper import get_network

from ..toys import TINY, examples, toy_stories

GRU = {
    "@architectures": "spacy_scripts.GRUEncoder.v1",
    "width": 16,
    "word_width": 8,
    "part_width": 16,
    "hidden": 32,
}
TRANSE = {"@architectures": "spacy_scripts.TransE.v1"}
TRANSR = {"@architectures": "spacy_scripts.TransR.v1", "relation_width": 12}


def paper(energy=TRANSE):
    """The settings of the paper's model, at a toy's sizes."""
    return {
        "model": {"encoder": GRU, "energy": energy, "context": None, "overlap": False},
        "objective": {
            "loss": {"@misc": "spacy_scripts.MarginLoss.v1"},
            "sampler": {"@misc": "spacy_scripts.CorruptSampler.v1"},
            "weights": {"next": 1.0, "coref_next": 1.0},
            "masking": 0.0,
        },
        "optimizer": {"@misc": "spacy_scripts.Adagrad.v1"},
    }


def network_of(nlp):
    return get_network(nlp.get_pipe("event_embedder").model)


def untrained(**config):
    """A new network that knows the toy corpus's words."""
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("event_embedder", config=copy.deepcopy({"weights": None, "model": TINY} | config))
    nlp.initialize(lambda: examples(nlp, toy_stories()))
    return network_of(nlp)

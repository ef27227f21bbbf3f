import json
import os

import numpy as np
import pytest
import spacy
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

from spacy_scripts.models.wrapper import get_network

from .toys import TINY_TEXT, run_python, train_toy

pytestmark = pytest.mark.skipif(not (has_cupy_gpu and has_torch_cuda_gpu), reason="needs a GPU")

LOAD = """
import json, sys, spacy, torch
assert not torch.cuda.is_available()
print(json.dumps(spacy.load(sys.argv[1])(sys.argv[2])._.event_vectors.tolist()))
"""


@pytest.fixture
def on_gpu():
    spacy.require_gpu()
    yield
    spacy.require_cpu()


def test_train_on_a_gpu_and_load_without_one(on_gpu, tmp_path):
    nlp = train_toy(spacy.load("en_core_web_sm"))
    embedder = nlp.get_pipe("event_embedder")
    assert get_network(embedder.model).device.type == "cuda"
    doc = nlp(TINY_TEXT)
    assert type(doc._.event_vectors) is type(doc._.events[0].vector) is np.ndarray
    choices = [("sail", "ada", None), ("eat", "ada", None)]
    assert embedder.scripts.rank([("order", "ada", None)], choices)[0][0] == choices[1]

    nlp.to_disk(tmp_path)
    printed = run_python(LOAD, tmp_path, TINY_TEXT, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    np.testing.assert_allclose(json.loads(printed), doc._.event_vectors, atol=1e-3)

"""What only a new process can show. Starting one is slow, so each serves several tests."""

import json
import os
import subprocess
import sys
import zipfile

import pytest
from spacy.cli.package import package
from spacy.tokens import DocBin

from ..toys import run_python
from .reading import STORY, everything

STORY_TUPLES = [("order", "ada", None), ("wait", "ada", None)]
CANDIDATES = [("eat", "ada", None), ("sail", "ada", None), ("plead", "ben", "the case")]

BYSTANDER = """
import json, sys, warnings
from importlib.metadata import distribution
import spacy
from spacy.tokens import Doc, DocBin, Span

opened, network = [], []
def audit(event, args):
    if event == "open":
        opened.append(str(args[0]))
    elif event in ("socket.connect", "socket.getaddrinfo"):
        network.append(event)
sys.addaudithook(audit)

found, modules = {}, set(sys.modules)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    points = [p for p in distribution("spacy-scripts").entry_points if p.group.startswith("spacy_")]
    found["entry_points"] = [p.name for p in points if callable(p.load())]
    found["imported"] = sorted({name.partition(".")[0] for name in set(sys.modules) - modules})
    found["extensions"] = [*spacy.tokens.underscore.Underscore.doc_extensions]
    found["extensions"] += [*spacy.tokens.underscore.Underscore.span_extensions]
found["warnings"] = [str(warning.message) for warning in caught]
with warnings.catch_warnings(record=True) as caught:
    nlp = spacy.blank("de")
    doc = nlp("Hallo")
found["warnings"] += [str(warning.message) for warning in caught]
found["data"] = [path for path in opened if path.endswith((".safetensors", ".tsv"))]
found["network"] = network
Doc.set_extension("events", default="theirs")
found["their_events"] = doc._.events
Doc.remove_extension("events")

import spacy_scripts
spacy_scripts.register_extensions()
(doc,) = DocBin().from_disk(sys.argv[1]).get_docs(spacy.vocab.Vocab())
found["stored"] = spacy_scripts.to_dict(doc, vectors=True)
found["predicates"] = [event.predicate for event in doc._.events]
print(json.dumps(found))
"""

CUSTOMER = """
import json, sys
import spacy

found = {}
story, candidates = json.loads(sys.argv[2])
for name in sys.argv[3:]:
    nlp = spacy.load(name)
    found[name] = {
        "vectors": nlp(sys.argv[1])._.event_vectors.tolist(),
        "scores": [s for _, s in nlp.get_pipe("event_embedder").scripts.rank(story, candidates)],
    }
print(json.dumps(found))
"""

PARENT = """
import json, multiprocessing, sys
import spacy, torch
from spacy_scripts import to_dict

torch.set_num_threads(2)
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("event_embedder")
texts = sys.argv[1:]
found = {"serial": [to_dict(nlp(text), vectors=True) for text in texts]}
for method in {"fork", "spawn"}.intersection(multiprocessing.get_all_start_methods()):
    multiprocessing.set_start_method(method, force=True)
    docs = nlp.pipe(texts, n_process=2, batch_size=1)
    found[method] = [to_dict(doc, vectors=True) for doc in docs]
found["threads"] = torch.get_num_threads()
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def bystander(trained, tmp_path_factory):
    """A process that has the plugin installed, and at last reads a stored Doc."""
    file = tmp_path_factory.mktemp("stored") / "docs.spacy"
    DocBin(docs=[trained(STORY)], store_user_data=True).to_disk(file)
    return json.loads(run_python(BYSTANDER, file))


@pytest.fixture(scope="module")
def saved(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    trained.to_disk(folder)
    return folder


@pytest.fixture(scope="module")
def wheel(saved, tmp_path_factory):
    output = tmp_path_factory.mktemp("package")
    package(saved, output, name="toy", version="1.0.0", create_sdist=False)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", output]
    subprocess.run(build, cwd=output / "en_toy-1.0.0", check=True, capture_output=True)
    return next(output.glob("*.whl"))


@pytest.fixture(scope="module")
def customer(saved, wheel, tmp_path_factory):
    """A process in another folder that imports only spaCy, and loads what was trained."""
    site, elsewhere = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("elsewhere")
    install = [sys.executable, "-m", "pip", "--isolated", "install", "--disable-pip-version-check"]
    options = ["--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, *options, wheel], check=True, capture_output=True)
    arguments = (STORY, json.dumps([STORY_TUPLES, CANDIDATES]), "en_toy", saved)
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), os.getenv("PYTHONPATH", "")])}
    return json.loads(run_python(CUSTOMER, *arguments, cwd=elsewhere, env=env))


@pytest.fixture(scope="module")
def expected(trained):
    ranked = trained.get_pipe("event_embedder").scripts.rank(STORY_TUPLES, CANDIDATES)
    # The number of threads may change the order of a sum.
    return {
        "vectors": [pytest.approx(v, abs=1e-4) for v in trained(STORY)._.event_vectors.tolist()],
        "scores": pytest.approx([score for _, score in ranked], abs=1e-3),
    }


@pytest.fixture(scope="module")
def parent():
    # The long text makes torch start its threads before the fork, and want them after it.
    return json.loads(run_python(PARENT, STORY * 30, "", STORY * 30, "Mina sold her bike."))


def test_the_entry_points_register_and_load_nothing(bystander):
    assert {"event_embedder", "spacy_scripts.TransE.v1"} <= set(bystander["entry_points"])
    assert bystander["extensions"] == bystander["data"] == []
    heavy = {"transformers", "spacy_transformers", "ray", "coreferee", "scipy", "gensim"}
    assert not heavy.intersection(bystander["imported"])


def test_other_pipelines_and_plugins_are_not_disturbed(bystander):
    assert bystander["warnings"] == bystander["network"] == []
    assert bystander["their_events"] == "theirs"


def test_a_docbin_is_read_without_a_pipeline(bystander, trained):
    doc = trained(STORY)
    assert bystander["stored"] == everything(doc)
    assert bystander["predicates"] == [event.predicate for event in doc._.events]


def test_a_model_of_another_width_loads_without_its_corpus(customer, saved, expected):
    assert len(customer[str(saved)]["vectors"][0]) == 24
    assert customer[str(saved)] == expected


def test_a_packaged_pipeline_loads_by_name(customer, expected):
    assert customer["en_toy"] == expected


def test_a_packaged_pipeline_requires_the_plugin(wheel):
    metadata = zipfile.Path(wheel, "en_toy-1.0.0.dist-info/METADATA").read_text(encoding="utf-8")
    assert "Requires-Dist: spacy-scripts" in metadata.replace("_", "-")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_give_the_serial_results(parent, method):
    if method not in parent:
        pytest.skip(f"this system cannot {method}")
    for ours, serial in zip(parent[method], parent["serial"], strict=True):
        assert ours | {"events": None} == serial | {"events": None}
        # The number of threads may change the order of a sum.
        assert ours["events"] == [
            event | {"vector": pytest.approx(event["vector"], abs=1e-4)}
            for event in serial["events"]
        ]


def test_the_users_thread_count_is_left_alone(parent):
    assert parent["threads"] == 2

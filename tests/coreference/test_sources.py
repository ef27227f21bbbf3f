import json
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_scripts.cli.evaluate_coreference import coreference
from spacy_scripts.errors import PipelineError
from spacy_scripts.pipeline.entity_chains import EntityChains

from .chains import linked

pytestmark = pytest.mark.filterwarnings(r"ignore:\[W007\]")  # coreferee, without word vectors


@pytest.fixture
def doc(host):
    """A Doc whose span groups disagree with the built-in resolver."""
    doc = host("The old nurse met Ada. She smiled.")
    doc.spans["coref_clusters_1"] = [doc[1:3], doc[4:5]]
    return doc


@pytest.mark.parametrize("source", ["auto", "spans"])
def test_span_groups_are_taken_as_they_are(doc, source):
    EntityChains(source=source)(doc)
    assert linked(doc) == ["old nurse | Ada"]
    assert [chain.name for chain in doc._.entity_chains] == ["Ada", "She"]


def test_builtin_ignores_span_groups(doc):
    (chain,) = linked(EntityChains(source="builtin")(doc))
    assert chain.endswith("| She")


def test_span_prefix(doc):
    doc.spans["mine"] = [doc[3:4], doc[6:7], doc[6:7], doc[0:0]]
    assert linked(EntityChains(span_prefix="mine")(doc)) == ["met | She"]


def test_a_span_component_may_find_nothing(host):
    nlp = spacy.blank("en")
    nlp.add_pipe("span_ruler")
    pipe = nlp.add_pipe("entity_chains", config={"source": "spans"})
    assert [chain.name for chain in pipe(host("Ada fed the goat."))._.entity_chains] == [
        "Ada",
        "the goat",
    ]


@pytest.mark.parametrize(
    ("source", "advice"), [("spans", "span_prefix"), ("coreferee", r'add_pipe\("coreferee"\)')]
)
def test_a_forced_source_that_is_absent_is_an_error(host, source, advice):
    with pytest.raises(PipelineError, match=advice):
        EntityChains(source=source)(host("Ada fed her goat."))


def test_an_unknown_source_is_an_error():
    with pytest.raises(PipelineError, match="auto, builtin, coreferee, spans"):
        spacy.blank("en").add_pipe("entity_chains", config={"source": "neural"})


@pytest.fixture(scope="module")
def coreferee(pytestconfig, gold):
    """en_core_web_sm with a real coreferee pipe, which is trained once."""
    pytest.importorskip("coreferee", reason="coreferee is not installed")
    brat = gold / "litbank" / "brat"
    if not brat.is_dir():
        pytest.skip("LitBank's brat files are absent")
    folder = pytestconfig.rootpath / ".pytest_cache" / "d" / "coreferee"
    if not (folder / "coreferee_model_en").is_dir():
        command = [sys.executable, "-m", f"{__package__}.train_coreferee", brat, folder]
        subprocess.run(command, cwd=pytestconfig.rootpath, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        nlp = spacy.load("en_core_web_sm")
        nlp.add_pipe("coreferee")
        yield nlp


TEXT = "The old farmer sold his horse. Noor and Felix bought it, and they rode home."


@pytest.mark.parametrize("source", ["auto", "coreferee"])
def test_coreferee_heads_become_phrases(coreferee, source):
    doc = coreferee(TEXT)
    doc.spans["coref_clusters_1"] = [doc[0:3], doc[7:8]]
    EntityChains(source=source)(doc)
    assert {"The old farmer | his", "Noor and Felix | they"} <= set(linked(doc))
    assert {"Noor", "Felix"} <= {chain.name for chain in doc._.entity_chains}
    assert len(linked(doc)) == len(doc._.coref_chains)


def test_coreferee_finding_nothing_is_not_overruled(coreferee):
    text = "I sold my horse."
    assert linked(EntityChains()(coreferee(text))) == []
    assert linked(EntityChains(source="builtin")(coreferee(text))) == ["I | my"]


def test_coreferee_chains_are_read_after_serialisation(coreferee):
    doc = coreferee(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (restored,) = DocBin(store_user_data=True).from_bytes(stored).get_docs(coreferee.vocab)
    pipe = EntityChains(source="coreferee")
    expected = linked(pipe(doc))
    assert linked(pipe(restored)) == expected
    assert linked(Doc(coreferee.vocab).from_bytes(doc.to_bytes())) == expected


def test_coreferee_is_scored_beside_ours(coreferee, run, story, tmp_path):
    run(coreference, "--conll", story, "--coreferee", "--output", tmp_path / "scores.json")
    rows = json.loads((tmp_path / "scores.json").read_text())["Coreference"]
    assert {row["system"]: row["MUC"] for row in rows}["coreferee"] > 0

"""The component, with the weights that ship."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_scripts
from spacy_scripts import Relation, ScriptsError, to_dict
from spacy_scripts.annotations.story import Story
from spacy_scripts.data import DATA
from spacy_scripts.linguistics.discourse.senses import SENSES
from spacy_scripts.models.implicit.checkpoint import FILE_NAME, read_network
from spacy_scripts.pipeline.implicit_relation_classifier import DEFAULTS, NAME
from spacy_scripts.training.implicit.config import read_config

from ..cli.commands import CONFIGS
from ..plugin.test_scale import PAIR, lines_run, list_of_names
from .toys import REASON, sentence_pair

MISSED = "Priya missed the train. Her alarm had failed."
STORY = f"{MISSED} She ran to the road because she was late. A bus stopped. She got on."
FIXTURES = Path(__file__).parent / "fixtures"


def pipeline(host, **config):
    nlp = spacy.blank("en", vocab=host.vocab)
    nlp.add_pipe(NAME, config=config)
    return lambda text: nlp(host(text) if isinstance(text, str) else text), nlp


@pytest.fixture(scope="module")
def annotate(host):
    return pipeline(host)[0]


@pytest.fixture(scope="module")
def classifier(host):
    return pipeline(host)[1].get_pipe(NAME)


def implicit(doc):
    return [r for r in doc._.discourse_relations if r.kind == "implicit"]


def test_a_reason_without_a_connective(annotate):
    doc = annotate(MISSED)
    [relation] = doc._.discourse_relations
    assert (relation.kind, relation.sense, relation.connective) == ("implicit", REASON, [])
    assert [relation.arg1, relation.arg2] == list(doc.sents)
    [link] = (link for link in doc._.event_relations if link.kind == "implicit")
    assert (link.head.predicate, link.relation, link.tail.predicate) == (
        "miss",
        Relation.REASON,
        "fail",
    )
    assert link.score == relation.score


def test_a_sure_reason_between_sentences_is_a_cause(annotate):
    doc = annotate(MISSED)
    [found], [relation] = doc._.causes, implicit(doc)
    assert (found.cause.text, found.effect.text) == (
        "Her alarm had failed",
        "Priya missed the train",
    )
    assert (found.cue.text, found.status, found.score) == ("", "stated", relation.score)
    assert to_dict(doc)["causes"][0]["cue"] == {"text": "", "start": 24, "end": 24}
    assert annotate("He opened the door. He walked in.")._.causes == []


def test_alone_it_fills_every_layer(annotate, host):
    five = spacy_scripts.add_pipes(spacy.blank("en", vocab=host.vocab))
    five.remove_pipe("incident_linker")
    assert to_dict(annotate(STORY), vectors=True) == to_dict(five(host(STORY)), vectors=True)


def test_odd_texts_in_a_batch_are_as_they_are_alone(annotate, classifier, host):
    texts = ["", STORY, " \n", "Hush", "?", "! ? . Go. \n\n ... Stop."]
    assert [to_dict(d) for d in classifier.pipe(host.pipe(texts))] == [
        to_dict(annotate(text)) for text in texts
    ]


def test_the_threshold_only_filters(host):
    found = {t: implicit(pipeline(host, threshold=t)[0](STORY)) for t in (0, 0.15, 1)}
    assert len(found[0]) == 4 and found[1] == []
    assert [r.arg2.text for r in found[0.15]] == [r.arg2.text for r in found[0] if r.score >= 0.15]
    with pytest.raises(ScriptsError, match="threshold is a probability"):
        pipeline(host, threshold=2)


@pytest.mark.parametrize("component", ["entity_chains", "event_extractor", "discourse_annotator"])
def test_rerunning_an_earlier_component_drops_the_layer(annotate, blank, component):
    blank.add_pipe(component)
    assert implicit(annotate(STORY)) and not implicit(blank(annotate(STORY)))


def test_the_users_embedder_changes_nothing(annotate, host, blank):
    weights = Path(__file__).parent.parent / "fixtures" / "weights_v1.safetensors"
    blank.add_pipe("event_embedder", config={"weights": str(weights)})
    doc = blank(host(STORY))
    vectors = doc._.event_vectors
    assert to_dict(annotate(doc)) == to_dict(annotate(STORY))
    assert (doc._.event_vectors == vectors).all()


def test_scripts_are_learned_from_explicit_relations_only(annotate):
    assert implicit(annotate(MISSED)) and not Story.from_doc(annotate(MISSED)).links


def test_classify_labels_every_pair_and_stores_nothing(annotate, classifier, host):
    doc, other = annotate(STORY), host("Prices vary.\n\nThe cat is grey. ")
    before, sentences = to_dict(doc), list(doc.sents)
    pairs = [(sentences[0], sentences[1]), (sentences[4], sentences[0]), (other[:4], other[4:])]
    found = classifier.classify(pairs)
    assert [(r.arg1, r.arg2) for r in found] == pairs
    assert found[0].sense == REASON and found[0].score > implicit(doc)[0].score
    assert all(r.sense in SENSES and r.kind == "implicit" and 0 < r.score <= 1 for r in found)
    assert to_dict(doc) == before and classifier.classify([]) == []


def test_classify_explains_bad_pairs(classifier, host):
    doc = host(MISSED)
    for bad in [("a", "b"), doc[:2], (doc[:2], host(MISSED)[2:])]:
        with pytest.raises(ScriptsError, match="two Spans of one Doc"):
            classifier.classify([bad])
    with pytest.raises(ScriptsError, match="an argument has no words"):
        classifier.classify([(doc[:0], doc[:3])])


def test_relations_survive_a_docbin_and_notice_retokenizing(annotate, host):
    doc = annotate(STORY)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [loaded] = DocBin().from_bytes(data).get_docs(host.vocab)
    assert to_dict(loaded) == to_dict(doc)
    relation = implicit(doc)[0]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    with pytest.raises(ScriptsError, match="Run the component again"):
        _ = relation.arg2


def test_a_pipeline_loads_after_its_weights_folder_is_gone(classifier, annotate, host, tmp_path):
    classifier.to_disk(tmp_path / "weights")
    pipeline(host, weights=str(tmp_path / "weights"))[1].to_disk(tmp_path / "saved")
    (tmp_path / "weights" / FILE_NAME).unlink()
    loaded = spacy.load(tmp_path / "saved", vocab=host.vocab)
    assert to_dict(loaded(host(STORY))) == to_dict(annotate(STORY))
    assert loaded.pipe_labels[NAME] == list(classifier.labels) and REASON in classifier.labels


def test_other_weights_are_refused(host):
    annotate, _ = pipeline(host, weights=str(DATA / "scripts" / "scripts.safetensors"))
    with pytest.raises(ScriptsError, match="not those of an implicit relation classifier"):
        annotate(MISSED)


def test_an_annotated_doc_is_an_example(annotate, classifier, host):
    examples = [Example(host.make_doc(STORY), annotate(STORY))]
    assert classifier.score(examples) == {"implicit_acc": 1}
    assert classifier.score([Example(host.make_doc("Hi."), host("Hi."))]) == {"implicit_acc": None}


def test_cost_is_linear(annotate, host):
    annotate(STORY)
    short, long = (lines_run(annotate, Doc.from_docs([host(PAIR)] * n)) for n in (20, 80))
    assert long < 4.6 * short
    assert not implicit(annotate(list_of_names(host.vocab, 1200, 50)))


def test_the_defaults_describe_the_bundled_weights():
    recipe = read_config(CONFIGS / "implicit" / "default.cfg")["model"]
    assert read_network("fast").config == DEFAULTS["model"] == recipe
    recipe = read_config(CONFIGS / "implicit" / "encoder.cfg")["model"]
    assert read_network("bundled").config == recipe


def test_all_weights_fit_in_60_megabytes():
    assert sum(file.stat().st_size for file in DATA.rglob("*.safetensors")) <= 60_000_000


def test_the_accurate_model_is_one_setting_away(host):
    pytest.importorskip("spacy_transformers")
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download("FacebookAI/roberta-base", "config.json")
    except OSError as error:
        pytest.skip(f"huggingface.co is out of reach: {error}")
    annotate, nlp = pipeline(host, weights="accurate")
    assert [r.sense for r in implicit(annotate(MISSED))] == [REASON]
    masked = host("She typed <mask> twice. The </s> key had failed.")
    assert len(nlp.get_pipe(NAME).classify([tuple(masked.sents)])) == 1


def test_version_1_weights_give_the_numbers_that_they_gave(host):
    expected = json.loads((FIXTURES / "weights_v1.json").read_text())
    network = read_network(FIXTURES / "weights_v1.safetensors")
    pairs = [sentence_pair(host(text)) for text in expected["texts"]]
    assert network(pairs).flatten().tolist() == pytest.approx(expected["logits"], abs=1e-3)
    assert network.related(pairs) == pytest.approx(expected["related"], abs=1e-3)


def test_version_1_annotations_read_as_they_did(host):
    [doc] = DocBin().from_disk(FIXTURES / "annotations_v1.spacy").get_docs(host.vocab)
    assert [(r.sense, r.arg2.text) for r in implicit(doc)] == [(REASON, "Her alarm had failed.")]

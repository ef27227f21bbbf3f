"""`event_embedder` as a trainable spaCy component, and its `weights` setting."""

import copy
import pickle
import random
import re
import shutil

import numpy as np
import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

import spacy_scripts
from spacy_scripts import ScriptsError
from spacy_scripts.models import checkpoint

from ..toys import TINY, examples, toy_stories, train_toy
from .reading import STORY, everything

EVENTS = [("order", "ada", None), ("sell", "mina", "her bike")]
TEXTS = [
    "Mina {}. " + " ".join(f"She {verb}." for verb in verbs.split())
    for verbs in (
        "entered ordered waited ate drank paid smiled thanked left",
        "packed sailed drifted rowed swam landed camped waved returned",
    )
]


def embedder(nlp):
    return nlp.get_pipe("event_embedder")


def vectors(nlp):
    return embedder(nlp).scripts.embed(EVENTS).tolist()


def afresh(nlp):
    nlp.add_pipe("event_embedder", config={"weights": None, "model": copy.deepcopy(TINY)})
    return nlp


def with_weights(weights, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("event_embedder", config={"weights": str(weights), **config})
    return nlp


def parsed_examples(host):
    texts = [text.format(verb) for verb in ("arrived", "woke", "came") for text in TEXTS]
    return [Example(host.make_doc(doc.text), doc) for doc in host.pipe(texts)]


def test_initialize_and_update_learn_from_parsed_examples(host, blank):
    fix_random_seed(0)
    nlp, data = afresh(blank), parsed_examples(host)
    nlp.initialize(lambda: data)
    optimizer = Adam(0.01)
    losses = [nlp.update(data, sgd=optimizer)["event_embedder"] for _ in range(30)]
    assert sum(losses[-5:]) < 0.7 * sum(losses[:5])
    choices = [("row", "she", None), ("eat", "she", None)]
    assert embedder(nlp).scripts.rank([("order", "she", None)], choices)[0][0] == choices[1]
    assert everything(nlp(host(STORY))) == everything(nlp(host(STORY)))


def test_examples_without_events_teach_nothing(host, weights):
    nlp = with_weights(weights)
    before = vectors(nlp)
    data = [Example(host.make_doc(text), host(text)) for text in ("", "The end", "Mina sang.")]
    assert nlp.update(data) == {"event_embedder": 0.0}
    assert vectors(nlp) == before


def test_examples_without_a_parse_are_explained(blank):
    data = [Example.from_dict(blank.make_doc(STORY), {})]
    with pytest.raises(ScriptsError, match=r"examples.*parsed"):
        afresh(blank).initialize(lambda: data)


def test_evaluate_scores_narrative_cloze(weights):
    nlp = with_weights(weights)
    scores = nlp.evaluate(examples(nlp, toy_stories(12, seed=1)))
    assert scores["mcnc_paper"] > 0.4 and scores["mcnc_strict"] > 0.4


@pytest.mark.parametrize("parsed", [True, False])
def test_evaluate_takes_ordinary_examples(trained, parsed):
    texts = [text.format(verb) for verb in ("arrived", "woke", "came") for text in TEXTS]
    reference = trained if parsed else trained.make_doc
    scores = trained.evaluate([Example(trained.make_doc(t), reference(t)) for t in texts])
    assert 0 <= scores["mcnc_paper"] <= 1 and 0 <= scores["mcnc_strict"] <= 1
    short = trained.evaluate([Example(trained.make_doc(STORY), reference(STORY))])
    assert short["mcnc_paper"] is short["mcnc_strict"] is None


def test_a_pipeline_goes_through_bytes(weights):
    nlp = with_weights(weights)
    data, expected = nlp.to_bytes(), vectors(nlp)
    shutil.rmtree(weights)
    assert vectors(spacy.blank("en").from_config(nlp.config).from_bytes(data)) == expected


def test_a_pipeline_goes_through_pickle_after_training_and_reasoning():
    nlp = train_toy(steps=2)
    embedder(nlp).scripts.predict(EVENTS)
    assert vectors(pickle.loads(pickle.dumps(nlp))) == vectors(nlp)


def test_the_thinc_model_goes_through_bytes(trained, blank):
    model = embedder(afresh(blank)).model
    model.from_bytes(embedder(trained).model.to_bytes())
    assert model.predict(EVENTS).tolist() == vectors(trained)


def test_the_thinc_model_backpropagates(weights):
    nlp = with_weights(weights)
    before = np.array(vectors(nlp))
    output, backprop = embedder(nlp).model.begin_update(EVENTS)
    backprop(np.ones_like(output))
    embedder(nlp).finish_update(Adam(0.01))
    assert np.sum(vectors(nlp)) < before.sum()
    assert vectors(nlp) == vectors(nlp)


def test_the_component_can_be_sourced(host, trained, tmp_path):
    nlp = spacy.blank("en", vocab=trained.vocab)
    nlp.add_pipe("event_embedder", source=trained)
    assert everything(nlp(host(STORY))) == everything(trained(STORY))
    nlp.to_disk(tmp_path)
    assert vectors(spacy.load(tmp_path)) == vectors(trained)


def test_the_component_can_be_sourced_in_a_config(weights, tmp_path):
    source = with_weights(weights)
    source.to_disk(tmp_path / "source")
    components = {"mine": {"source": str(tmp_path / "source"), "component": "event_embedder"}}
    config = {"nlp": {"lang": "en", "pipeline": ["mine"]}, "components": components}
    nlp = spacy.blank("en", config=config)
    assert nlp.get_pipe("mine").scripts.embed(EVENTS).tolist() == vectors(source)


def test_training_from_a_folder_does_not_depend_on_it(trained, weights, tmp_path):
    nlp = with_weights(weights)
    data = examples(nlp, toy_stories())
    optimizer = nlp.initialize(lambda: data)
    assert vectors(nlp) == vectors(trained)
    nlp.update(random.sample(data, 6), sgd=optimizer)
    assert vectors(nlp) != vectors(trained)
    nlp.to_disk(tmp_path / "tuned")
    shutil.rmtree(weights)
    assert vectors(spacy.load(tmp_path / "tuned")) == vectors(nlp)
    assert spacy_scripts.load(tmp_path / "tuned").embed(EVENTS).tolist() == vectors(nlp)


def test_a_model_setting_that_contradicts_the_weights_is_refused(weights):
    assert with_weights(weights, model=copy.deepcopy(TINY)).initialize()
    with pytest.raises(ScriptsError, match="set `weights` to null"):
        with_weights(weights, model={"encoder": {"width": 48}}).initialize()


def test_an_untrained_pipeline_saves_loads_and_asks_for_training(host, tmp_path):
    nlp = afresh(spacy.blank("en"))
    train_toy(steps=0).to_disk(tmp_path)
    nlp.to_disk(tmp_path)
    for untrained in (nlp, spacy.load(tmp_path), nlp.from_bytes(nlp.to_bytes())):
        with pytest.raises(ScriptsError, match="has no weights"):
            untrained(host(STORY))


DAMAGE = {
    "missing": None,
    "empty": lambda data: b"",
    "text": lambda data: b"version 1\nsize 12345\n",
    "truncated": lambda data: data[: len(data) // 2],
    "header": lambda data: data.replace(b"energy.shared", b"energy.sharks"),
    "a weight": lambda data: flip(data, len(data) // 2),
    "description": lambda data: flip(data, len(data) - 20),
}


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def damage(file, how):
    if DAMAGE[how] is None:
        file.unlink()
    else:
        file.write_bytes(DAMAGE[how](file.read_bytes()))
    return pytest.raises(ScriptsError, match=re.escape(str(file)))


@pytest.mark.parametrize("how", DAMAGE)
def test_bad_weights_are_named(host, weights, how):
    error = damage(weights / checkpoint.FILE_NAME, how)
    with error:
        spacy_scripts.load(weights)
    with pytest.raises(ScriptsError, match=re.escape(str(weights / checkpoint.FILE_NAME))):
        with_weights(weights)(host(STORY))


@pytest.mark.parametrize("how", ["missing", "empty", "truncated"])
def test_bad_weights_in_a_saved_pipeline_are_named(tmp_path, how):
    afresh(spacy.blank("en")).to_disk(tmp_path)
    train_toy(steps=0).to_disk(tmp_path)
    with damage(tmp_path / "event_embedder" / checkpoint.FILE_NAME, how):
        spacy.load(tmp_path)


def test_missing_bundled_weights_are_named(host, blank, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "DATA", tmp_path)
    blank.add_pipe("event_embedder")
    with pytest.raises(ScriptsError, match=re.escape(str(tmp_path / "scripts"))):
        blank(host(STORY))

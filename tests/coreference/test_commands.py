import json

import numpy as np
import pytest
import spacy

from spacy_scripts.cli.evaluate_coreference import coreference
from spacy_scripts.cli.train_coreference import train_coreference
from spacy_scripts.corpus.gold.coreference import Labelled, read_labelled
from spacy_scripts.corpus.gold.files import CONLL, find_litbank
from spacy_scripts.errors import InputError, PipelineError
from spacy_scripts.evaluation.coreference import as_system, evaluate_coreference
from spacy_scripts.evaluation.coreference_baseline import match_and_recency
from spacy_scripts.linguistics.parse import Parse
from spacy_scripts.models.heads import heads_to_bytes
from spacy_scripts.pipeline.entity_chains import EntityChains
from spacy_scripts.training.coreference.lexicon import build_lexicon, load_vectors

from .chains import linked

SYSTEMS = {"ours": as_system(EntityChains())}


def test_train_then_evaluate(run, story, tmp_path, host):
    weights, scores = tmp_path / "weights", tmp_path / "scores.json"
    run(train_coreference, weights, "--conll", story, "--epochs", 1)
    bundled = heads_to_bytes({"resolver": EntityChains(weights="fast").head("resolver")})
    assert (weights / "resolver.safetensors").read_bytes() != bundled
    doc = EntityChains(weights=str(weights))(host("Rosa thanked Karl because he had helped her."))
    assert linked(doc) == ["Rosa | her", "Karl | he"]

    printed = run(coreference, "--conll", tmp_path, "--weights", weights, "--output", scores)
    ours, baseline = json.loads(scores.read_text())["Coreference"]
    assert (ours["documents"], ours["mentions"]) == (1, 5)
    assert ours["CoNLL F1"][0] == 100
    assert baseline["system"] == "word match and recency"
    assert '"she" accuracy' in printed


def test_the_baseline_links_by_word_and_by_the_nearest_agreeing_mention(host):
    doc = host("Jim saw a dog. John fed the dog. He was kind.")
    chains = [
        [doc[m.start : m.end].text for m in e.mentions] for e in match_and_recency(Parse(doc))
    ]
    assert chains == [["Jim"], ["a dog", "the dog"], ["John", "He"]]


@pytest.mark.parametrize(("partial", "perfect"), [(True, True), (False, False)])
def test_partial_labels_do_not_count_unmarked_mentions_as_wrong(host, partial, perfect):
    document = Labelled(
        host("Mina sold her bike. It was old."), [[(0, False), (2, False)]], partial
    )
    (row,) = evaluate_coreference({"": [document]}, SYSTEMS)["Coreference"]
    assert (row["CoNLL F1"].value == 100) is perfect


def test_the_bundled_resolver_on_a_novel_that_it_was_not_trained_on(gold, host):
    files = find_litbank(gold / "litbank" / "coref", CONLL, "dev")[:1]
    documents = read_labelled(host, files, partial=True)
    (row,) = evaluate_coreference({"": documents}, SYSTEMS)["Coreference"]
    assert row["CoNLL F1"].value > 65


def test_the_lexicon_spreads_labels_to_words_with_similar_vectors(host, story):
    vocab = spacy.blank("en").vocab
    groups = ["woman queen duenna", "man king vizier", "road house culvert", "Anna Ada Zelda"]
    random = np.random.default_rng(0)
    for centre, group in zip(np.eye(32), [*groups, "Adam Bob Yorick", "Paris Rome Ghent"]):
        for word in group.split():
            vocab.set_vector(word, centre + random.normal(0, 0.01, 32))
    lexicon = build_lexicon(vocab, read_labelled(host, [story], partial=False))
    signs = dict(zip(lexicon.words, np.sign(lexicon.traits).tolist()))
    assert signs["duenna"] == signs["Zelda"] == [1, 1]
    assert signs["vizier"] == signs["Yorick"] == [1, -1]
    assert signs["culvert"][0] == signs["Ghent"][0] == -1


def test_a_lexicon_needs_vectors():
    with pytest.raises(PipelineError, match="no table of word vectors"):
        load_vectors("blank:en")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give --conll, --litbank or both"),
        (["--conll", "absent.conll"], "absent.conll: no such file"),
        (["--conll", "empty"], "empty: this folder has no .conll files"),
        (["--litbank", ".", "--split", "dev"], "too few files for a dev split"),
    ],
)
@pytest.mark.parametrize("command", [[coreference], [train_coreference, "out"]])
def test_bad_arguments(run, story, monkeypatch, command, arguments, cause):
    monkeypatch.chdir(story.parent)
    (story.parent / "empty").mkdir()
    with pytest.raises(InputError, match=cause):
        run(*command, *arguments)


def test_a_file_without_documents(host, story):
    story.write_text("# nothing\n")
    with pytest.raises(InputError, match=r"story\.conll: this file has no documents"):
        list(read_labelled(host, [story], partial=False))

"""Each baseline, on scripts that use different verbs."""

import numpy as np
import pytest
import spacy

from spacy_scripts import Relation
from spacy_scripts.annotations.story import OBJECT, SUBJECT, Story
from spacy_scripts.errors import InputError, PipelineError
from spacy_scripts.evaluation.baselines import Baselines, event_comp
from spacy_scripts.evaluation.baselines.counting import Bigram, ChainCounts, Frequency, Ppmi
from spacy_scripts.evaluation.baselines.roles import guess_slots
from spacy_scripts.evaluation.baselines.vectors import SkipGram

from ..toys import SCRIPTS, toy_stories

NEXT = Relation.COREF_NEXT
CONTEXTS = [[(verb, "ada", None) for verb in script[:8]] for script in SCRIPTS.values()]
ENDINGS = [(script[8], "ada", None) for script in SCRIPTS.values()]
UNSEEN = ("juggle", None, "six plates")


def build(name, stories=None, word_vectors="", sentence_encoder=""):
    events = [*ENDINGS, UNSEEN, *(event for context in CONTEXTS for event in context)]
    return Baselines(stories, word_vectors, sentence_encoder).select([name], events)[name]()


def assert_knows_the_scripts(scorer):
    scores = np.array([scorer.story_scores(context, ENDINGS, NEXT) for context in CONTEXTS])
    assert scores.argmax(axis=1).tolist() == [0, 1, 2]
    assert np.isfinite(scorer.pair_scores([UNSEEN], [UNSEEN], NEXT)).all()


def counts(*chains):
    return ChainCounts(
        Story([(verb, "ann", None) for verb in chain], [[(i, SUBJECT) for i in range(len(chain))]])
        for chain in chains
    )


def scores(scorer, head, tails):
    return scorer.pair_scores([(head, "ann", None)], [(t, "ann", None) for t in tails], NEXT)[0]


@pytest.mark.parametrize("name", ["ppmi", "bigram"])
def test_counting_learns_the_scripts(name, toy_corpus):
    assert_knows_the_scripts(build(name, toy_corpus))


def test_bigrams_look_three_ahead_within_a_chain():
    found = scores(Bigram(counts("abcde", "ab", "fa", "g" * 2)), "a", "bcdefg")
    assert found.tolist() == pytest.approx([2 / 5, 1 / 5, 1 / 5, 0, 0, 0])


def test_ppmi_ignores_order_and_discounts_common_events():
    ppmi = Ppmi(counts(*["ab", "ac"] * 5, *["cd"] * 5, *["ef"] * 20))
    rare, common, never = scores(ppmi, "a", "bcd")
    assert rare > common > never == 0 and scores(ppmi, "b", "a")[0] == pytest.approx(rare)


def test_frequency_ignores_the_context():
    frequency = Frequency(counts("ab", "ac"))
    for head in "ab":
        assert scores(frequency, head, "abz").tolist() == pytest.approx(np.log([3, 2, 1]))


def test_overlap_is_the_jaccard_index():
    tails = [("eat", "ann", "the cake"), ("run", "bo", None)]
    found = build("overlap").pair_scores([("bake", "ann", "the cake")], tails, NEXT)
    assert found.tolist() == [[3 / 5, 0]]


def test_random_is_seeded():
    first, second = (scores(build("random"), "a", "bcd").tolist() for _ in range(2))
    assert first == second and len(set(first)) == 3


def test_the_protagonists_slot_is_guessed_from_the_story():
    events = [("see", "bo", "ada"), ("see", "ada", "bo"), ("see", "bo", "cy"), UNSEEN]
    assert guess_slots(CONTEXTS[0], events) == [OBJECT, SUBJECT, SUBJECT, OBJECT]


def test_summed_word_vectors(tmp_path):
    nlp = spacy.blank("en")
    for vector, script in zip(np.eye(3, dtype="f"), SCRIPTS.values()):
        for verb in script:
            nlp.vocab.set_vector(verb, vector)
    nlp.to_disk(tmp_path)
    assert_knows_the_scripts(build("word-vectors", word_vectors=str(tmp_path)))
    with pytest.raises(PipelineError, match="no word vectors"):
        build("word-vectors", word_vectors="blank:en")


def test_skip_gram_and_event_comp_learn_the_scripts(monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.setattr("spacy_scripts.evaluation.baselines.vectors.available_cores", lambda: 1)
    monkeypatch.setattr(event_comp, "_BATCH_SIZE", 128)
    monkeypatch.setattr(event_comp, "_MAX_STEPS", 150)
    stories = toy_stories(6000)
    skip_gram = SkipGram(stories)
    assert_knows_the_scripts(skip_gram)
    assert_knows_the_scripts(event_comp.EventComp(skip_gram, stories, "cpu"))


def test_skip_gram_and_event_comp_take_a_corpus_too_small_to_learn():
    pytest.importorskip("gensim")
    skip_gram = SkipGram(toy_stories(1))
    for scorer in (skip_gram, event_comp.EventComp(skip_gram, [], "cpu")):
        assert np.isfinite(scorer.story_scores(CONTEXTS[0], ENDINGS, NEXT)).all()


def test_the_sentence_encoder_reads_a_local_model(tmp_path):
    pytest.importorskip("spacy_transformers")
    from transformers import BertConfig, BertModel, BertTokenizerFast

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "ada", *(e[0] for e in ENDINGS)]
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    BertTokenizerFast.from_pretrained(tmp_path).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)).save_pretrained(
        tmp_path
    )
    found = build("minilm", sentence_encoder=str(tmp_path)).pair_scores(ENDINGS, ENDINGS, NEXT)
    assert found.argmax(axis=1).tolist() == [0, 1, 2]
    np.testing.assert_allclose(found.diagonal(), 1, atol=1e-5)


def test_a_baseline_that_learns_needs_stories():
    with pytest.raises(InputError, match="--stories"):
        build("ppmi")

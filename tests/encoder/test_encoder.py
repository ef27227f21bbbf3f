import gc
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_scripts.errors import InputError, PipelineError
from spacy_scripts.models.encoder import quantised
from spacy_scripts.models.encoder.checkpoint import encoder_to_bytes, load_encoder
from spacy_scripts.models.encoder.pieces import split_windows
from spacy_scripts.models.encoder.pretrained import from_transformers
from spacy_scripts.pipeline import encoding
from spacy_scripts.pipeline.encoding import token_vectors
from spacy_scripts.training.encoder.batches import Labels, Links, make_batches
from spacy_scripts.training.encoder.probes import Probes

WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] ada met omar she he smiled don ' t ##s . \"".split()


def cosines(one, other):
    return torch.nn.functional.cosine_similarity(one.float(), other.float(), dim=-1)


@pytest.fixture(scope="module")
def bert():
    transformers = pytest.importorskip("transformers")
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_attention_heads": 4, "intermediate_size": 96}
    config = transformers.BertConfig(vocab_size=len(WORDS), num_hidden_layers=2, **sizes)
    tokenizer = transformers.BertTokenizer(vocab={word: n for n, word in enumerate(WORDS)})
    return transformers.BertModel(config).eval(), tokenizer


@pytest.fixture
def small(bert):
    return from_transformers(*bert)


@torch.no_grad()
def test_it_computes_what_the_model_that_it_starts_from_does(bert, small):
    model, tokenizer = bert
    texts = ["Ada met Omar. She smiled.", "He smiled.", "She smiled."]
    theirs = [model(**tokenizer(t, return_tensors="pt")).last_hidden_state[0] for t in texts]
    ours = small([small.pieces(text).ids for text in texts])
    assert cosines(ours, torch.cat(theirs)).min() > 0.99


def test_a_model_of_another_kind_is_refused(bert):
    model = deepcopy(bert[0])
    model.config.max_position_embeddings = 128
    with pytest.raises(PipelineError, match="BERT's architecture"):
        from_transformers(model, bert[1])


@pytest.mark.parametrize("integers", [True, False])
def test_quantising_and_saving_keep_the_vectors(small, integers, monkeypatch, tmp_path):
    monkeypatch.setattr(quantised, "cpu_has", lambda _: integers)
    texts = ["Ada met Omar.", "She smiled."]
    before = small.embed(texts)
    small.quantise()
    (tmp_path / "encoder.safetensors").write_bytes(encoder_to_bytes(small))
    loaded = load_encoder(str(tmp_path))
    assert torch.equal(loaded.embed(texts), small.embed(texts))
    assert cosines(loaded.embed(texts), before).min() > 0.999


def test_a_file_of_the_first_format_loads():
    encoder = load_encoder(str(Path(__file__).with_name("encoder_v1.safetensors")))
    assert encoder.embed(["Ada left"])[0, :4].tolist() == pytest.approx(
        [0.71, -0.56, 0.5, -0.31], abs=0.03
    )


def test_a_truncated_file_is_named(small, tmp_path):
    (file := tmp_path / "encoder.safetensors").write_bytes(encoder_to_bytes(small)[:-9])
    with pytest.raises(InputError, match=f"{file}: the weights are damaged"):
        load_encoder(str(tmp_path))


@given(st.integers(0, 2000), st.integers(0, 20), st.integers(0, 20))
def test_windows_give_each_piece_once_and_with_its_context(length, before, after):
    windows = split_windows(length, 50, before, after)
    assert [i for w in windows for i in range(w.first, w.last)] == list(range(length))
    for start, first, last, end in windows:
        assert end - start <= 50
        assert (start, end) == (max(first - before, 0), min(last + after, length))


def test_offsets_hold_across_a_long_text_with_curly_marks(small):
    text = "“Don’t,” smiled Omar.\n\n" * 2000
    pieces = small.pieces(text)
    found = [text[a:b] for a, b in zip(pieces.starts, pieces.ends)]
    assert found == ["“", "Don", "’", "t", ",", "”", "smiled", "Omar", "."] * 2000
    assert [WORDS[i] for i in pieces.ids[:4]] == ['"', "don", "'", "t"]


def test_each_token_of_a_long_text_gets_its_own_words_vector():
    doc = spacy.blank("en")("The harbour froze, and Ada sold her violin. " * 120)
    vectors = token_vectors(doc).view(120, 10, -1)
    nearest = cosines(vectors[:, :, None], vectors[0]).argmax(-1)
    assert nearest[:, [1, 2, 6, 8]].tolist() == [[1, 2, 6, 8]] * 120


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "?", "x" * 30_000])
def test_any_text_gets_a_finite_vector_for_each_token(text):
    doc = spacy.blank("en")(text)
    assert token_vectors(doc).shape == (len(doc), 384)
    assert token_vectors(doc).isfinite().all()


def test_a_sentences_vector_does_not_depend_on_its_batch():
    texts = ["The dam burst.", "Nobody in the valley had been warned in time.", "It rained."]
    alone = torch.cat([load_encoder().embed([text]) for text in texts])
    assert cosines(load_encoder().embed(texts), alone).min() > 0.9999


def test_vectors_are_shared_follow_the_tokens_and_are_not_stored():
    doc = spacy.blank("en")("Mary Ellen Ford left.")
    size = len(DocBin(docs=[doc], store_user_data=True).to_bytes())
    assert token_vectors(doc) is token_vectors(doc)
    assert len(DocBin(docs=[doc], store_user_data=True).to_bytes()) == size
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert len(token_vectors(doc)) == 3
    del doc, retokenizer
    gc.collect()
    assert not encoding._LATEST.vectors


def test_a_spacy_component_learns_on_the_encoder():
    nlp = spacy.blank("en")
    tok2vec = {"@architectures": "spacy_scripts.Encoder.v1"}
    nlp.add_pipe(
        "tagger", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": tok2vec}}
    )
    example = Example.from_dict(nlp.make_doc("Ada smiled"), {"tags": ["NNP", "VBD"]})
    optimizer = nlp.initialize(lambda: [example])
    for _ in range(5):
        nlp.update([example], sgd=optimizer)
    assert [token.tag_ for token in nlp("Omar laughed")] == ["NNP", "VBD"]


def labelled(text, pronoun, right):
    names = [(0, 3), (8, 12)]
    link = Links([pronoun], names, np.ones((1, 2), bool), np.arange(2)[None] == right)
    labels = Labels(text, links={"name": link})
    labels.classes["gender"] = [((names[0],), "she"), ((names[1],), "he")]
    return labels


def test_tuning_learns_its_examples_and_spares_the_frozen_layers(small):
    texts = [labelled("Ada met Omar. She smiled.", (14, 17), 0)]
    texts.append(labelled("Ada met Omar. He smiled.", (14, 16), 1))
    [batch] = make_batches(texts, small.pieces, 100)
    probes, before = Probes(small, [batch], frozen=1), deepcopy(small)
    optimizer = torch.optim.Adam([p for p in probes.parameters() if p.requires_grad], 0.003)
    for _ in range(40):
        sum(loss for _, loss in probes(batch)).backward()
        optimizer.step()
        optimizer.zero_grad()
    assert all(loss < 0.1 for _, loss in probes.eval()(batch))
    changed = [
        not torch.equal(a.mix.weight, b.mix.weight) for a, b in zip(small.layers, before.layers)
    ]
    assert changed == [False, True]


def test_a_link_whose_answer_is_in_another_batch_is_left_out(small):
    text = "Ada met Omar. " + "He smiled. " * 200 + "She smiled."
    batches = list(
        make_batches([labelled(text, (len(text) - 11, len(text) - 8), 0)], small.pieces, 254)
    )
    assert [list(batch.links) for batch in batches] == [[]] * len(batches)
    assert sum(len(batch.classes["gender"][1]) for batch in batches if batch.classes) == 2

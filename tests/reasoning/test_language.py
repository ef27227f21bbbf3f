"""With a tiny language model that has learned a few sentences by heart."""

import pytest
import torch

import spacy_scripts
from spacy_scripts import ScriptsError
from spacy_scripts.models.language import LanguageModel

transformers = pytest.importorskip("transformers")

TEXTS = [
    "Ada sailed, so the mast broke.",
    "Ada sailed, so Ada sailed.",
    "Ada ordered, so the cook smiled.",
    "the mast broke because Ada sailed.",
    "the cook smiled because Ada ordered.",
    "Something happened, so the cook smiled.",
    "Something happened, so the mast broke.",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    splitter = pre_tokenizers.Whitespace()
    words = {word.lower() for text in TEXTS for word, _ in splitter.pre_tokenize_str(text)}
    inner = Tokenizer(
        models.WordLevel({w: i for i, w in enumerate(["?", "^", *sorted(words)])}, "?")
    )
    inner.normalizer, inner.pre_tokenizer = normalizers.Lowercase(), splitter
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=inner, bos_token="^", pad_token="?"
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=len(words) + 2, num_hidden_layers=1, **sizes)
    model = transformers.LlamaForCausalLM(config)
    ids = tokenizer([f"^ {text}" for text in TEXTS], padding=True, return_tensors="pt").input_ids
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(60):
        optimizer.zero_grad()
        model(input_ids=ids, labels=ids).loss.backward()
        optimizer.step()
    path = tmp_path_factory.mktemp("language")
    model.save_pretrained(path)
    tokenizer.save_pretrained(path)
    return path


@pytest.fixture(scope="module")
def model(folder):
    return spacy_scripts.load("fast", language_model=folder)


def test_a_score_does_not_depend_on_its_batch(folder):
    language = LanguageModel(str(folder))
    pairs = [("Ada sailed, so", " the mast broke."), ("Ada", " broke.")]
    alone = [language.log_probabilities([pair])[0] for pair in pairs]
    assert language.log_probabilities(pairs) == pytest.approx(alone, abs=0.1)
    assert alone[0] > -2 > alone[1]
    written = language.write("Ada ordered, so", 3)
    assert written == ["the cook smiled"] * 3


def test_rank_consults_it(model):
    tails = ["The cook smiled.", "The mast broke."]
    assert model.rank(["Ada sailed."], tails, "result")[0][0] == tails[1]
    assert model.rank([("order", "ada", None)], tails, "result")[0][0] == tails[0]


def test_predict_reads_what_it_writes_and_drops_repeats_and_restatements(model, monkeypatch):
    written = ["the mast broke", "Ada sailed", "the mast broke", "the old mast broke", "oh"]
    monkeypatch.setattr(LanguageModel, "write", lambda *_: written)
    found = model.predict(["Ada sailed."], "result", k=3)
    predicates = [p.event[0] for p in found]
    assert predicates[0] == "break" and "sail" not in predicates and len(set(predicates)) == 3
    assert found[0].sentence.endswith("mast broke.") and 0 < found[0].confidence < 1


def test_bad_models_and_long_candidates_are_explained(model, tmp_path):
    with pytest.raises(ScriptsError, match="Cannot load the transformer"):
        spacy_scripts.load("fast", language_model=tmp_path)
    with pytest.raises(ScriptsError, match="192 tokens"):
        model.rank(["Ada sailed."], ["The cook smiled " + "and smiled " * 100])

"""The component: its settings, saving it, and awkward Docs."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_scripts.errors import InputError, PipelineError
from spacy_scripts.linguistics.discourse.choices import Option
from spacy_scripts.models.connectives import Decision
from spacy_scripts.models.heads import build_head, heads_to_bytes
from spacy_scripts.pipeline.discourse_annotator import DiscourseAnnotator

from ..trees import tree

ERGO = "I/PRP/nsubj/1 think/VBP/ROOT/1 ././punct/1 Ergo/RB/advmod/5 I/PRP/nsubj/5 am/VBP/ROOT/5/be"
WHILE = "Ann/NNP/nsubj/1 read/VBD/ROOT/1 while/IN/mark/4 Bo/NNP/nsubj/4 cooked/VBD/advcl/1"
BECAUSE = WHILE.replace("while", "because")


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_annotator", config=config)
    return nlp


def senses(nlp, spec):
    return [(r.sense, r.score) for r in nlp(tree(spec))._.discourse_relations]


def test_a_users_connective_survives_saving(tmp_path):
    assert senses(pipeline(), ERGO) == []
    pipeline(connectives=[{"text": "ergo", "senses": {"Result": 3, "Equivalence": 1}}]).to_disk(
        tmp_path
    )
    ((sense, score),) = senses(spacy.load(tmp_path), ERGO)
    assert sense == "Contingency.Cause.Result"
    assert 0.5 < score < 1


def test_a_users_entry_replaces_the_bundled_one():
    entry = {"text": "While", "senses": "Comparison.Contrast", "syntax": "subordinator"}
    assert senses(pipeline(connectives=[entry]), WHILE) == [("Comparison.Contrast", 1.0)]


def test_the_papers_rule_keeps_only_unambiguous_connectives():
    assert senses(pipeline(contextual=False), WHILE) == [("Temporal.Synchronous", 0.4)]
    strict = pipeline(contextual=False, threshold=0.85)
    assert senses(strict, WHILE) == []
    assert senses(strict, BECAUSE) == [("Contingency.Cause.Reason", 1.0)]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"threshold": 85}, "probability from 0 to 1"),
        ({"connectives": [{"text": "ergo"}]}, "Give its text and senses"),
        ({"connectives": [{"text": "ergo", "senses": "Why"}]}, "unknown sense 'Why'"),
        ({"connectives": [{"text": "ergo", "senses": {"Result": 0}}]}, "counts above 0"),
        ({"connectives": [{"text": "ergo ...", "senses": "Result"}]}, "two halves"),
        ({"connectives": [{"text": "ergo", "senses": "Result", "use": "x"}]}, "unknown use"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(PipelineError, match=message):
        pipeline(**config)


def contrastive_weights():
    """A classifier that takes "while" for a contrast."""
    option = Option(["Comparison.Contrast of while"], [("bias",)])
    config = {"@architectures": "spacy_scripts.ConnectiveClassifier.v1"}
    head = build_head(config, [[Decision("sense", [option], [True])]] * 2)
    head.weight.data.fill_(9)
    return heads_to_bytes({"connectives": head})


def test_a_users_weights_are_saved_with_the_pipeline(tmp_path):
    file = tmp_path / "own.safetensors"
    file.write_bytes(contrastive_weights())
    pipeline(weights=str(file)).to_disk(tmp_path / "saved")
    file.unlink()
    ((sense, _),) = senses(spacy.load(tmp_path / "saved"), WHILE)
    assert sense == "Comparison.Contrast"


def test_unreadable_weights_are_named(tmp_path, monkeypatch):
    file = tmp_path / "own.safetensors"
    with pytest.raises(InputError, match=r"own\.safetensors: cannot be read"):
        DiscourseAnnotator().read_heads(file)
    file.write_text("weights")
    with pytest.raises(InputError, match=r"own\.safetensors: .*not those of `discourse_annotator`"):
        DiscourseAnnotator().read_heads(file)
    with monkeypatch.context() as patch:
        patch.setattr("spacy_scripts.models.heads.FORMAT_VERSION", 99)
        file.write_bytes(contrastive_weights())
    with pytest.raises(InputError, match="have format 99"):
        DiscourseAnnotator().read_heads(file)


@pytest.mark.parametrize("text", ["", " \n", "?", "Because", "so", "due to", "and and"])
def test_texts_without_clauses(host, annotator, text):
    doc = annotator(host(text))
    assert (doc._.discourse_relations, doc._.causes) == ([], [])


def test_a_very_deep_tree(annotator):
    names = [f"N{i}/NNP/conj/{2 * i - 2} and/CC/cc/{2 * i}" for i in range(1, 1200)]
    verbs = [f"and/CC/cc/{2400 + 2 * i} sang/VBD/conj/{2400 + 2 * i}" for i in range(49)]
    doc = tree(" ".join(["N0/NNP/nsubj/2400 and/CC/cc/0", *names, "sang/VBD/ROOT/2400", *verbs]))
    assert all(r.connective[0].i > 2400 for r in annotator(doc)._.discourse_relations)


def test_each_sentence_of_a_long_doc_has_its_own_relation(annotator):
    doc = annotator(Doc.from_docs([tree(BECAUSE)] * 4000))
    assert [r.arg1.start for r in doc._.discourse_relations] == list(range(0, 20000, 5))
    assert len(doc._.causes) == 4000


def test_threads_and_memory_zones_give_the_serial_results(host):
    def records(doc):
        return annotator(doc).user_data

    annotator = DiscourseAnnotator()
    texts = [f"Zork{i} left because of fog, so we waited while it rained." for i in range(16)]
    with host.memory_zone():
        serial = [records(doc) for doc in host.pipe(texts)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(records, host.pipe(texts))) == serial


WORDS = "because of so and as due to if then either or however caused led blamed on by , ¶".split()
TAGS = "VBD VBN VBG IN CC RB NN PRP , _SP".split()
DEPS = "mark advcl conj cc nsubj dobj pobj prep pcomp ccomp advmod agent acl".split()


@st.composite
def any_tree(draw):
    """A projective tree of cue words with arbitrary labels."""
    size = draw(st.integers(1, 14))
    heads, spans = {}, [(0, size, None)]
    for start, end, parent in spans:
        if start < end:
            head = draw(st.integers(start, end - 1))
            heads[head] = parent
            spans += [(start, head, head), (head + 1, end, head)]
    lemmas = {"caused": "cause", "led": "lead", "blamed": "blame"}
    items = []
    for i in range(size):
        word, tag, dep = (draw(st.sampled_from(values)) for values in (WORDS, TAGS, DEPS))
        link = f"ROOT/{i}" if heads[i] is None else f"{dep}/{heads[i]}"
        items.append(f"{word}/{tag}/{link}/{lemmas.get(word, word)}")
    return " ".join(items)


@given(any_tree())
def test_parts_are_never_empty_and_never_overlap(annotator, spec):
    doc = annotator(tree(spec))
    for relation in doc._.discourse_relations:
        parts = relation.arg1_tokens, relation.arg2_tokens, relation.connective
        assert all(parts)
        assert len({token.i for part in parts for token in part}) == sum(map(len, parts))
        assert 0 < relation.score <= 1
    for found in doc._.causes:
        assert len(found.cause) and len(found.effect) and len(found.cue)
        assert found.cause.end <= found.effect.start or found.effect.end <= found.cause.start

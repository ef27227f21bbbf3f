"""The cause tagger's examples, head and scores, without the bundled weights."""

import pytest
import torch

from spacy_scripts.annotations.causes import CauseRecord
from spacy_scripts.corpus.gold.causes import read_marked
from spacy_scripts.errors import InputError
from spacy_scripts.linguistics.causes import find_causes
from spacy_scripts.linguistics.causes.tagging import tagged_statements
from spacy_scripts.linguistics.parse import Parse
from spacy_scripts.models.choices import Choices, TextScorer
from spacy_scripts.models.heads import build_head, heads_from_bytes, heads_to_bytes
from spacy_scripts.scoring.causes import GoldCause, count_links, count_pair, count_spans
from spacy_scripts.training.cause_decisions import cause_decisions

from ..conftest import ROOT
from ..trees import tree

CONFIG = {"@architectures": "spacy_scripts.Choices.v1", "width": 4, "hidden": 4, "dropout": 0.0}
CONFIG |= {"hash_bits": 12, "l2": 0.0}


def clause(subject, verb, object_):
    return tree(f"{subject}/NN/nsubj/1 {verb}/VBD/ROOT/1 {object_}/NN/dobj/1")


def test_marked_lines_give_offsets_into_their_plain_text(tmp_path):
    file = tmp_path / "examples.txt"
    file.write_text("# A comment\n[The delay] was <due to> {fog}.\n\nNothing happened.\n")
    linked, plain = read_marked(file)
    (link,) = linked.links
    assert [linked.text[a:b] for ((a, b),) in link[:3]] == ["fog", "The delay", "due to"]
    assert (plain.text, plain.links) == ("Nothing happened.", [])
    file.write_text("{Fog} caused it.")
    with pytest.raises(InputError, match=r"examples\.txt, line 1"):
        list(read_marked(file))


@pytest.mark.parametrize("name", ["cues", "news", "prose"])
def test_the_marked_lines_of_the_project_open(name):
    assert len(list(read_marked(ROOT / "assets" / "labelled" / "causes" / f"{name}.txt"))) > 300


def test_the_tagger_learns_a_new_cue_and_its_direction(tmp_path):
    file = tmp_path / "examples.txt"
    file.write_text("[Rust] <betokened> {damp}\nRats gnawed rope")
    examples = []
    for labelled in read_marked(file):
        doc = clause(*labelled.text.split())
        decisions = cause_decisions(doc, Parse(doc), labelled)
        examples += [Choices.of([decision], torch.zeros(3, 2)) for decision in decisions]
    head = build_head(CONFIG, examples)
    optimizer = torch.optim.Adam(head.parameters(), 0.01)
    for _ in range(20):
        optimizer.zero_grad()
        head.loss(examples).backward()
        optimizer.step()
    with torch.no_grad():
        head.calibrate(examples)
        assert head.score(examples) > 0.8
    loaded = heads_from_bytes(heads_to_bytes({"causes": head}), "bytes")["causes"]

    def causes(*words):
        parse = Parse(clause(*words))
        statements = tagged_statements(parse, TextScorer(loaded, torch.zeros(3, 2)))
        return [found[:3] for found in find_causes(parse, [], statements)]

    assert causes("Smoke", "betokened", "fire") == [((2, 3), (0, 1), (1, 2))]
    assert causes("Mice", "gnawed", "wood") == []


def test_scores_mind_the_direction():
    parse, found = Parse(clause("Fog", "caused", "delay")), [CauseRecord((0, 1), (2, 3), (1, 2))]
    right, turned = GoldCause([0], [2], [1], True), GoldCause([2], [0], [1], True)
    assert count_pair(found, 0, 2, True) == {"found": 1, "gold": 1, "right": 1}
    assert count_pair(found, 2, 0, True)["right"] == count_pair(found, 0, 2, False)["right"] == 0
    assert count_links(parse, found, [right])["proper found"] == 1
    counts = count_links(parse, found, [turned])
    assert (counts["proper found"], counts["right"], counts["reversed"]) == (0, 0, 1)
    assert [count_spans(parse, found, [link])["spans right"] for link in (right, turned)] == [3, 1]

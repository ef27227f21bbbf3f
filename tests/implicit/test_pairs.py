"""Proposals, mined pairs and binary trees, on parses that are spelled out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_scripts.errors import InputError
from spacy_scripts.formats.relation_files import read_relations
from spacy_scripts.linguistics.implicit.mining import mine_pairs
from spacy_scripts.linguistics.implicit.pairs import Argument, spell
from spacy_scripts.linguistics.implicit.proposals import propose_pairs
from spacy_scripts.linguistics.implicit.trees import binarise
from spacy_scripts.linguistics.parse import Parse

from ..trees import VOCAB, tree
from .toys import reading

LEFT = "Ann/NNP/nsubj/1 left/VBD/ROOT/1/leave ././punct/1"
BECAUSE = (
    "Ann/NNP/nsubj/1 left/VBD/ROOT/1/leave because/IN/mark/4 she/PRP/nsubj/4 "
    "was/VBD/advcl/1/be tired/JJ/acomp/4 ././punct/1"
)


def texts(pair):
    return (*(spell(pair.parse, argument.tokens) for argument in pair.arguments), pair.boundary)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (LEFT, []),
        (BECAUSE, []),
        (
            f"{LEFT} It/PRP/nsubj/4 rained/VBD/ROOT/4/rain ././punct/4",
            [("Ann left.", "It rained.", "sentence")],
        ),
        (f"{LEFT} ¶/_SP/dep/2 It/PRP/nsubj/5 rained/VBD/ROOT/5/rain ././punct/5", []),
        (
            f"{LEFT} However/RB/advmod/6 ,/,/punct/6 Bo/NNP/nsubj/6 stayed/VBD/ROOT/6/stay "
            "././punct/6",
            [],
        ),
        (
            "Ann/NNP/nsubj/1 ran/VBD/ROOT/1/run to/TO/aux/3 catch/VB/advcl/1 it/PRP/dobj/3 "
            "././punct/1",
            [("Ann ran", "to catch it", "clause")],
        ),
        (
            "Smiling/VBG/advcl/3/smile ,/,/punct/3 Ann/NNP/nsubj/3 left/VBD/ROOT/3/leave",
            [("Ann left", "Smiling", "clause")],
        ),
        (
            "Ann/NNP/nsubj/1 left/VBD/ccomp/4/leave ;/:/punct/4 it/PRP/nsubj/4 rained/VBD/ROOT/4",
            [("Ann left", "it rained", "clause")],
        ),
        ("Ann/NNP/nsubj/1 left/VBD/ccomp/4 ,/,/punct/4 he/PRP/nsubj/4 said/VBD/ROOT/4/say", []),
        ("Ann/NNP/nsubj/1 wanted/VBD/ROOT/1/want to/TO/aux/3 go/VB/xcomp/1", []),
    ],
)
def test_proposals(spec, expected):
    assert [texts(pair) for pair in propose_pairs(reading(tree(spec)))] == expected


def test_a_mined_pair_has_lost_its_connective():
    [(pair, senses, connective)] = mine_pairs(reading(tree(BECAUSE)))
    assert texts(pair) == ("Ann left", "she was tired", "sentence")
    assert (senses, connective) == (["Contingency.Cause.Reason"], "because")


def bracket(binary, words):
    nodes = [words[i] for i in binary.tokens]
    for left, right in binary.branches:
        nodes.append(f"({nodes[left]} {nodes[right]})")
    return nodes


def test_a_verb_takes_its_objects_before_its_subject():
    parse = Parse(
        tree("Bob/NNP/nsubj/1 gave/VBD/ROOT/1 Tina/NNP/dative/1 the/DT/det/4 burger/NN/dobj/1")
    )
    binary = binarise(parse, Argument.of(parse, range(5)))
    nodes = bracket(binary, parse.words)
    assert nodes[-1] == "(Bob ((gave Tina) (the burger)))"
    assert nodes[binary.phrases[4]] == "(the burger)"


@given(st.data())
def test_any_part_of_any_tree_becomes_one_binary_tree(data):
    size = data.draw(st.integers(1, 12))
    heads = [0, *(data.draw(st.integers(0, i - 1)) for i in range(1, size))]
    words = [f"w{i}" for i in range(size)]
    parse = Parse(Doc(VOCAB, words=words, heads=heads, deps=["ROOT"] + ["dep"] * (size - 1)))
    tokens = sorted(data.draw(st.sets(st.integers(0, size - 1), min_size=1)))
    binary = binarise(parse, Argument.of(parse, tokens))
    leaves = bracket(binary, words)[-1].replace("(", "").replace(")", "").split()
    assert sorted(leaves) == sorted(words[i] for i in tokens)


def test_sentence_pairs_are_read_as_short_texts(tmp_path):
    file = tmp_path / "pairs.tsv"
    file.write_text("# A comment\nMotive\tI left.\tIt was late.\nNoRel\tI left.\tOwls hoot.\n")
    related, unrelated = read_relations([file], ["Implicit"])
    [(kind, senses, _, [(start, end)], *_)] = related.relations
    assert (kind, senses, related.text[start:end]) == ("Implicit", ("Motive",), "It was late.")
    assert unrelated.relations[0].type == "NoRel"
    file.write_text("Motive\tI left.")
    with pytest.raises(InputError, match=r"pairs\.tsv, line 1"):
        read_relations([file], ["Implicit"])

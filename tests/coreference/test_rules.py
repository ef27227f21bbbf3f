"""The steps around the ranker, on parses that are spelled out."""

import pytest

from spacy_scripts.linguistics.coreference.constraints import find_disjoint
from spacy_scripts.linguistics.coreference.linking import link_mentions
from spacy_scripts.linguistics.coreference.mentions import Mention, find_mentions
from spacy_scripts.linguistics.coreference.naming import name_entities
from spacy_scripts.linguistics.coreference.problem import pose_problem
from spacy_scripts.linguistics.coreference.sources import mention_key, span_key
from spacy_scripts.linguistics.parse import Parse
from spacy_scripts.pipeline.entity_chains import bundled_lexicon

from ..trees import tree


def pose(spec):
    parse = Parse(tree(spec))
    mentions = find_mentions(parse)
    return parse, mentions, pose_problem(parse, mentions, bundled_lexicon())


def listing(*phrases):
    """Phrases such as "Mr. Grey", each a sentence of its own."""
    items = []
    for *modifiers, head in map(str.split, phrases):
        root = len(items) + len(modifiers)
        items += [f"{w}/{'DT/det' if w == 'the' else 'NNP/compound'}/{root}" for w in modifiers]
        tag = "NNP" if head.istitle() else "NN" if modifiers else "PRP"
        items.append(f"{head}/{tag}/ROOT/{root}")
    return " ".join(items)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (
            "the/DT/det/2 old/JJ/amod/2 king/NN/ROOT/2 of/IN/prep/2 France/NNP/pobj/3",
            ["the old king of France", "France"],
        ),
        ("a/DT/det/2 Boeing/NNP/compound/2 factory/NN/ROOT/2", ["Boeing", "a Boeing factory"]),
        ("a/DT/det/2 steel/NN/compound/2 factory/NN/ROOT/2", ["a steel factory"]),
        ("men/NNS/ROOT/0 who/WP/nsubj/2 sing/VBP/relcl/0", ["men"]),
        ("Noor/NNP/ROOT/0 and/CC/cc/0 Felix/NNP/conj/0", ["Noor", "Felix", "Noor and Felix"]),
        (
            "Emma/NNP/ROOT/0 ,/,/punct/0 Raj/NNP/appos/0 and/CC/cc/2 Lou/NNP/conj/2",
            ["Emma", "Raj", "Lou", "Emma, Raj and Lou"],
        ),
        ("Big/JJ/amod/2 ¶/_SP/dep/0 dogs/NNS/ROOT/2", ["dogs"]),
    ],
)
def test_mentions(spec, expected):
    doc = tree(spec)
    mentions = find_mentions(Parse(doc))
    spans = [doc[mention.start : mention.end] for mention in mentions]
    assert [span.text for span in spans] == expected
    assert list(map(span_key, spans)) == list(map(mention_key, mentions))


@pytest.mark.parametrize(
    ("first", "second", "allowed"),
    [
        ("Mr. Grey", "Mrs. Grey", False),
        ("Miss Grey", "Mrs. Grey", False),
        ("Dr. Grey", "Mrs. Grey", False),
        ("Greta", "Tomas", False),
        ("Ada Grey", "Ida Grey", False),
        ("the woman", "he", False),
        ("they", "she", False),
        ("Ada Grey", "Mrs. Grey", True),
        ("Dr. Grey", "Grey", True),
        ("United Nations", "U.N.", True),
        ("the woman", "she", True),
    ],
)
def test_a_chain_never_contradicts_itself_however_sure_the_ranker_is(first, second, allowed):
    _, mentions, _ = pose(listing(first, second))
    chains = link_mentions(mentions, [0, 1], {1: []}, [(1, 0.0, [(0, 1.0)])])
    assert (len(chains) == 1) is allowed


@pytest.mark.parametrize(("noun", "joins"), [("the man", True), ("the waiter", False)])
def test_a_role_needs_stronger_evidence_than_a_plain_description(noun, joins):
    _, mentions, _ = pose(listing("Omar", noun))
    chains = link_mentions(mentions, [0, 1], {1: []}, [(1, 0.3, [(0, 0.7)])])
    assert (len(chains) == 1) is joins


def test_a_name_is_settled_until_a_new_full_name_has_it():
    _, _, problem = pose(listing("Tom", "Ada", "Tom", "Tom Hardy", "Tom", "Tom", "Ada"))
    assert problem.namesakes == [0, 1, 0, 3, 4, 4, 1]


@pytest.mark.parametrize(
    ("spec", "disjoint"),
    [
        ("he/PRP/nsubj/1 saw/VBD/ROOT/1 him/PRP/dobj/1", [0]),
        ("he/PRP/nsubj/1 saw/VBD/ROOT/1 himself/PRP/dobj/1", []),
        ("he/PRP/nsubj/1 spoke/VBD/ROOT/1 to/IN/prep/1 him/PRP/pobj/2", [0]),
        ("he/PRP/nsubj/1 looked/VBD/ROOT/1 behind/IN/prep/1 him/PRP/pobj/2", []),
        ("he/PRP/nsubj/1 came/VBD/ROOT/1 and/CC/cc/1 hit/VBD/conj/1 him/PRP/dobj/3", [0]),
        ("her/PRP$/poss/1 aunt/NN/ROOT/1", [0]),
        ("I/PRP/nsubj/1 love/VBP/ROOT/1 you/PRP/dobj/1", [0]),
    ],
)
def test_what_is_disjoint_from_the_second_mention(spec, disjoint):
    parse, mentions, problem = pose(spec)
    assert find_disjoint(parse, mentions, problem.places, {0, 1})[1] == disjoint


@pytest.mark.parametrize(
    ("phrases", "main"),
    [
        (["she", "the woman", "Grey", "Mrs. Grey", "Ada Grey"], 4),
        (["Grey", "Mrs. Grey"], 1),
        (["she", "the woman"], 1),
        (["the sir", "me"], 1),
    ],
)
def test_naming(phrases, main):
    _, mentions, _ = pose(listing(*phrases))
    assert name_entities([mentions])[0].main == main


def test_one_stray_title_does_not_rename_a_much_named_character():
    def chain(count):
        names = [("mrs", ("ned", "grey")), *[("", ("ned",))] * count]
        return [
            Mention(i, i + 1, i, "name", name[-1], name=name, title=title)
            for i, (title, name) in enumerate(names)
        ]

    assert [name_entities([chain(count)])[0].main for count in (3, 100)] == [0, 1]

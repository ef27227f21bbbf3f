"""Parses that are wrong in the ways that small pipelines' are."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_scripts.linguistics.events.inflection import base_form
from spacy_scripts.linguistics.events.repairs import repair
from spacy_scripts.linguistics.parse import Parse, top_down

from ..trees import tree
from .reading import events, tuples

CASES = {
    "a sentence taken for a noun phrase": (
        "The/DT/det/1 raft/NN/ROOT/1 floated/VBN/acl/1/float away/RB/advmod/2 ././punct/1",
        [("float_away", "the raft", None)],
    ),
    "but a headline is passive": (
        "Raft/NN/ROOT/0 damaged/VBN/acl/0/damage",
        [("damage", None, "raft")],
    ),
    "a past tense taken for a noun": (
        "The/DT/det/2 sail/NN/compound/2 tore/NN/ROOT/2 ././punct/2",
        [("tear", "the sail", None)],
    ),
    "but a noun phrase stays one": ("A/DT/det/2 tax/NN/compound/2 cut/NN/ROOT/2 ././punct/2", []),
    "a verb taken for a preposition": (
        "We/PRP/nsubj/1 like/IN/ROOT/1 figs/NNS/dobj/1",
        [("like", "we", "figs")],
    ),
    "a past tense taken for a present": (
        "We/PRP/nsubj/1 drank/VBP/ROOT/1 tea/NN/dobj/1",
        [("drink", "we", "tea")],
    ),
    "a gerund taken for an object": (
        "We/PRP/nsubj/1 went/VBD/ROOT/1/go skating/NN/dobj/1",
        [("go_skate", "we", None)],
    ),
    "go taken for an auxiliary": (
        "We/PRP/nsubj/1 went/VBD/aux/2/go fishing/VBG/ROOT/2/fish",
        [("go_fish", "we", None)],
    ),
    "a passive taken for an adjective": (
        "We/PRP/nsubj/1 were/VBD/ROOT/1/be amazed/JJ/acomp/1 by/IN/prep/2 Bo/NNP/pobj/3",
        [("amaze", "bo", "we")],
    ),
    "a name taken for an adverb": ("Oki/RB/advmod/1 won/VBN/ROOT/1/win", [("win", "oki", None)]),
    "but an adverb stays one": ("Easily/RB/advmod/1 won/VBD/ROOT/1/win", [("win", None, None)]),
    "half a coordination taken for an adverb": (
        "Ana/NNP/nsubj/3 and/CC/cc/0 Oki/RB/advmod/3 won/VBD/ROOT/3/win",
        [("win", "ana and oki", None)],
    ),
    "a particle taken for a clause": (
        "We/PRP/nsubj/1 let/VBD/ROOT/1 Bo/NNP/nsubj/3 in/RP/ccomp/1",
        [("let_in", "we", "bo")],
    ),
    "a speaker taken for an object": (
        '“/``/punct/4 No/UH/intj/4 ,/,/punct/4 ”/"/punct/4 said/VBD/ROOT/4/say Ana/NNP/dobj/4',
        [("say", "ana", None)],
    ),
    "two paragraphs taken for one sentence": (
        "Union/NN/nsubj/1 calls/VBZ/ROOT/1/call strike/NN/compound/4 ¶/_SP/dep/2 "
        "Crews/NNS/dobj/1 left/VBD/ccomp/1/leave",
        [("call", "union", "strike"), ("leave", "crews", None)],
    ),
    "a bullet taken for a word": (
        "•/VBN/amod/1 Ana/NNP/nsubj/2 left/VBD/ROOT/2/leave",
        [("leave", "ana", None)],
    ),
}


@pytest.mark.parametrize(("spec", "expected"), CASES.values(), ids=CASES)
def test_tuples(spec, expected):
    assert tuples(spec) == expected


def test_base_forms():
    forms = "shopping skiing hiking dancing bowling emptied stalled lathered persuaded rang"
    bases = "shop ski hike dance bowl empty stall lather persuade ring"
    assert [base_form(form) for form in forms.split()] == bases.split()


WORDS = (
    "Ana/NNP Oki/RB the/DT pipe/NN cuts/NNS burst/NN went/VBD/go skating/NN said/VBD/say is/VBZ/be "
    "thrilled/VBN to/TO eat/VB in/IN of/IN and/CC not/RB no/DT re/VB -/HYPH one/NN who/WP she/PRP "
    'red/JJ took/VBD/take part/NN ,/, ./. ?/. "/" •/VBN ¶/_SP'
).split()
DEPS = (
    "nsubj nsubjpass dobj pobj prep agent conj cc ccomp xcomp advcl acl relcl aux auxpass acomp "
    "attr oprd prt advmod neg det compound amod appos pcomp parataxis punct dep"
).split()


@st.composite
def any_tree(draw):
    """A tree of any shape, with any labels."""
    random = draw(st.randoms(use_true_random=True))
    order = list(range(random.randint(1, 14)))
    random.shuffle(order)
    items = {}
    for n, i in enumerate(order):
        word, tag, *lemma = random.choice(WORDS).split("/")
        dep, head = (random.choice(DEPS), random.choice(order[:n])) if n else ("ROOT", i)
        items[i] = "/".join([word, tag, dep, str(head), *lemma])
    return " ".join(items[i] for i in sorted(items))


@settings(max_examples=200)
@given(any_tree())
def test_any_tree_stays_a_tree_and_the_original_is_untouched(spec):
    doc = tree(spec)
    parse, fresh = Parse(doc), Parse(doc)
    repaired = repair(parse)
    assert sorted(top_down(repaired)) == list(range(len(doc)))
    for column in ("heads", "deps", "pos", "tags", "lemmas", "children"):
        assert getattr(parse, column) == getattr(fresh, column)


@settings(max_examples=200)
@given(any_tree())
def test_no_argument_is_too_long_or_in_another_paragraph(spec):
    found = events(spec, max_length=4)
    assert [event.trigger.i for event in found] == sorted(event.trigger.i for event in found)
    for event in found:
        for argument in event.arguments:
            span, verb = argument.span, event.trigger.i
            assert 1 <= len(span) <= 4
            assert "\n" not in span.doc[min(span.start, verb) : max(span.end - 1, verb)].text

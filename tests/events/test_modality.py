"""Modality and source, on parses that are spelled out and correct."""

import pytest

from .reading import events

CASES = {
    "plain": ("Bo/NNP/nsubj/1 fled/VBD/ROOT/1/flee", "asserted", None),
    "modal": ("Bo/NNP/nsubj/2 may/MD/aux/2 flee/VB/ROOT/2", "hypothetical", None),
    "order": ("Flee/VB/ROOT/0 !/./punct/0", "hypothetical", None),
    "condition": (
        "If/IN/mark/2 Bo/NNP/nsubj/2 fled/VBD/advcl/4/flee we/PRP/nsubj/4 lost/VBD/ROOT/4/lose",
        "hypothetical",
        None,
    ),
    "hope": (
        "We/PRP/nsubj/1 hope/VBP/ROOT/1 Bo/NNP/nsubj/3 fled/VBD/ccomp/1/flee",
        "hypothetical",
        None,
    ),
    "known even if denied": (
        "We/PRP/nsubj/2 never/RB/neg/2 knew/VBD/ROOT/2/know Bo/NNP/nsubj/4 fled/VBD/ccomp/2/flee",
        "asserted",
        None,
    ),
    "forced": (
        "We/PRP/nsubj/1 forced/VBD/ROOT/1/force Bo/NNP/dobj/1 to/TO/aux/4 flee/VB/xcomp/1",
        "asserted",
        None,
    ),
    "urged": (
        "We/PRP/nsubj/1 urged/VBD/ROOT/1/urge Bo/NNP/dobj/1 to/TO/aux/4 flee/VB/xcomp/1",
        "hypothetical",
        None,
    ),
    "question": (
        "Did/VBD/aux/2/do Bo/NNP/nsubj/2 flee/VB/ROOT/2 ?/./punct/2",
        "questioned",
        None,
    ),
    "indirect question": (
        "We/PRP/nsubj/1 asked/VBD/ROOT/1/ask if/IN/mark/4 Bo/NNP/nsubj/4 fled/VBD/ccomp/1/flee",
        "questioned",
        "We",
    ),
    "denial": (
        "Police/NNS/nsubj/1 denied/VBD/ROOT/1/deny that/IN/mark/4 Bo/NNP/nsubj/4 "
        "fled/VBD/ccomp/1/flee",
        "reported",
        "Police",
    ),
    "according to": (
        "Bo/NNP/nsubj/1 fled/VBD/ROOT/1/flee according/VBG/prep/1 to/IN/prep/2 Ana/NNP/pobj/3",
        "reported",
        "Ana",
    ),
    "hearsay": ("Bo/NNP/nsubj/2 allegedly/RB/advmod/2 fled/VBD/ROOT/2/flee", "reported", None),
    "a reported modal keeps its source": (
        "Ana/NNP/nsubj/1 said/VBD/ROOT/1/say Bo/NNP/nsubj/4 may/MD/aux/4 flee/VB/ccomp/1",
        "hypothetical",
        "Ana",
    ),
    "a semicolon ends a report": (
        "Bo/NNP/nsubj/1 fled/VBD/ccomp/4/flee ;/:/punct/4 Ana/NNP/nsubj/4 "
        "complained/VBD/ROOT/4/complain",
        "asserted",
        None,
    ),
}


@pytest.mark.parametrize(("spec", "modality", "source"), CASES.values(), ids=CASES)
def test_the_stance_on_fleeing(spec, modality, source):
    (event,) = [event for event in events(spec) if event.predicate == "flee"]
    assert event.modality == modality
    assert (event.source and event.source.text) == source


@pytest.mark.parametrize(
    ("spec", "modality"),
    [
        ("Bo/NNP/nsubj/2 'd/MD/aux/2/would fled/VBD/ROOT/2/flee", "asserted"),
        ("Bo/NNP/nsubj/2 ’d/VBD/aux/2/have flee/VB/ROOT/2", "hypothetical"),
        ("Bo/NNP/nsubj/3 'd/MD/aux/3 have/VB/aux/3 fled/VBN/ROOT/3/flee", "hypothetical"),
        ("Bo/NNP/nsubjpass/3 'd/MD/aux/3 been/VBN/auxpass/3/be shot/VBN/ROOT/3/shoot", "asserted"),
    ],
)
def test_the_next_verb_tells_had_from_would(spec, modality):
    assert [event.modality for event in events(spec)] == [modality]


def test_wont_after_be_denies_nothing():
    (event,) = events(
        "He/PRP/nsubj/1 was/VBD/ROOT/1/be wo/MD/aux/5/will nt/RB/neg/5/not to/TO/aux/5 "
        "speak/VB/ccomp/1"
    )
    assert (event.as_tuple(), event.negated) == (("speak", "he", None), False)

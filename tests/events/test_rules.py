"""Predicates and participants, on parses that are spelled out and correct."""

import pytest

from .reading import events, tuples

CASES = {
    "a preposition completes the verb": (
        "Ana/NNP/nsubj/1 ran/VBD/ROOT/1/run into/IN/prep/1 town/NN/pobj/2",
        [("run_into", "ana", "town")],
    ),
    "a time is no object": (
        "Ana/NNP/nsubj/1 ran/VBD/ROOT/1/run on/IN/prep/1 Monday/NNP/pobj/2",
        [("run", "ana", None)],
    ),
    "a preposition of two words": (
        "Ana/NNP/nsubj/1 ran/VBD/ROOT/1/run out/IN/prep/1 of/IN/prep/2 milk/NN/pobj/3",
        [("run_out_of", "ana", "milk")],
    ),
    "passive with an agent": (
        "Bo/NNP/nsubjpass/2 was/VBD/auxpass/2/be seen/VBN/ROOT/2/see by/IN/agent/2 Ana/NNP/pobj/3",
        [("see", "ana", "bo")],
    ),
    "a deadline is no agent": (
        "It/PRP/nsubjpass/2 was/VBD/auxpass/2/be sold/VBN/ROOT/2/sell by/IN/agent/2 noon/NN/pobj/3",
        [("sell", None, "it")],
    ),
    "coordinated passives share their agent": (
        "Bo/NNP/nsubjpass/2 was/VBD/auxpass/2/be seen/VBN/ROOT/2/see and/CC/cc/2 "
        "chased/VBN/conj/2/chase by/IN/agent/4 dogs/NNS/pobj/5",
        [("see", "dogs", "bo"), ("chase", "dogs", "bo")],
    ),
    "a participle of feeling is a state": (
        "Bo/NNP/nsubjpass/2 was/VBD/auxpass/2/be thrilled/VBN/ROOT/2/thrill",
        [("thrilled", "bo", None)],
    ),
    "unless it has an agent": (
        "Bo/NNP/nsubjpass/2 was/VBD/auxpass/2/be startled/VBN/ROOT/2/startle by/IN/agent/2 "
        "Ana/NNP/pobj/3",
        [("startle", "ana", "bo")],
    ),
    "each adjective is an event": (
        "It/PRP/nsubj/1 was/VBD/ROOT/1/be not/RB/neg/1 warm/JJ/acomp/1 but/CC/cc/3 dry/JJ/conj/3",
        [("not_warm", "it", None), ("dry", "it", None)],
    ),
    "verbs share a subject and an object": (
        "Ana/NNP/nsubj/1 washed/VBD/ROOT/1/wash and/CC/cc/1 dried/VBD/conj/1/dry cups/NNS/dobj/3",
        [("wash", "ana", "cups"), ("dry", "ana", "cups")],
    ),
    "negation reaches over or": (
        "Ana/NNP/nsubj/3 did/VBD/aux/3/do not/RB/neg/3 eat/VB/ROOT/3 or/CC/cc/3 drink/VB/conj/3",
        [("not_eat", "ana", None), ("not_drink", "ana", None)],
    ),
    "without negates": (
        "Ana/NNP/nsubj/1 left/VBD/ROOT/1/leave without/IN/prep/1 paying/VBG/pcomp/2/pay",
        [("leave", "ana", None), ("not_pay", "ana", None)],
    ),
    "negation inside a chain of verbs": (
        "Ana/NNP/nsubj/1 chose/VBD/ROOT/1/choose not/RB/neg/4 to/TO/aux/4 sell/VB/xcomp/1",
        [("choose_not_sell", "ana", None)],
    ),
    "object control": (
        "Ana/NNP/nsubj/1 told/VBD/ROOT/1/tell Bo/NNP/dobj/1 to/TO/aux/4 go/VB/xcomp/1",
        [("tell", "ana", "bo"), ("go", "bo", None)],
    ),
    "promise keeps its subject": (
        "Ana/NNP/nsubj/1 promised/VBD/ROOT/1/promise Bo/NNP/dobj/1 to/TO/aux/4 go/VB/xcomp/1",
        [("promise", "ana", "bo"), ("go", "ana", None)],
    ),
    "a purpose is an event of its own": (
        "Ana/NNP/nsubj/1 stopped/VBD/ROOT/1/stop to/TO/aux/3 rest/VB/xcomp/1",
        [("stop", "ana", None), ("rest", "ana", None)],
    ),
    "going to only marks tense": (
        "It/PRP/nsubj/2 is/VBZ/aux/2/be going/VBG/ROOT/2/go to/TO/aux/4 rain/VB/xcomp/2",
        [("rain", "it", None)],
    ),
    "a relative clause without a pronoun": (
        "Figs/NNS/nsubj/3 Ana/NNP/nsubj/2 bought/VBD/relcl/0/buy rotted/VBD/ROOT/3/rot",
        [("buy", "ana", "figs"), ("rot", "figs", None)],
    ),
    "a stranded preposition": (
        "huts/NNS/ROOT/0 that/WDT/dobj/3 we/PRP/nsubj/3 live/VBP/relcl/0 in/IN/prep/3",
        [("live_in", "we", "huts")],
    ),
    "a participle before the noun is no event": (
        "Broken/VBN/amod/1/break cups/NNS/nsubj/2 leak/VBP/ROOT/2",
        [("leak", "broken cups", None)],
    ),
    "an object that is part of the verb": (
        "Ana/NNP/nsubj/1 took/VBD/ROOT/1/take part/NN/dobj/1 in/IN/prep/2 it/PRP/pobj/3",
        [("take_part_in", "ana", "it")],
    ),
    "an argument does not reach across its verb": (
        "Men/NNS/nsubj/1 came/VBD/ROOT/1/come from/IN/prep/0 Rome/NNP/pobj/2",
        [("come", "men", None)],
    ),
    "an apposition is left out": (
        "Ana/NNP/nsubj/5 ,/,/punct/0 my/PRP$/poss/3 aunt/NN/appos/0 ,/,/punct/0 "
        "sang/VBD/ROOT/5/sing",
        [("sing", "ana", None)],
    ),
}


@pytest.mark.parametrize(("spec", "expected"), CASES.values(), ids=CASES)
def test_tuples(spec, expected):
    assert tuples(spec) == expected


def test_every_participant_has_a_role():
    (event,) = events(
        "Ana/NNP/nsubj/1 sent/VBD/ROOT/1/send figs/NNS/dobj/1 to/IN/prep/1 Bo/NNP/pobj/3 "
        "from/IN/prep/1 Rome/NNP/pobj/5 yesterday/NN/npadvmod/1"
    )
    assert {argument.role: argument.span.text for argument in event.arguments} == {
        "subject": "Ana",
        "object": "figs",
        "recipient": "Bo",
        "from": "Rome",
        "time": "yesterday",
    }


def test_the_subject_of_a_passive_gift_is_its_recipient():
    (event,) = events(
        "Bo/NNP/nsubjpass/2 was/VBD/auxpass/2/be given/VBN/ROOT/2/give figs/NNS/dobj/2"
    )
    assert [(a.role, a.span.text) for a in event.arguments] == [
        ("object", "figs"),
        ("recipient", "Bo"),
    ]


def test_a_light_verb_leaves_the_trigger_to_the_next():
    (event,) = events("Ana/NNP/nsubj/1 began/VBD/ROOT/1/begin to/TO/aux/3 sing/VB/xcomp/1")
    assert (event.predicate, event.trigger.text) == ("begin_sing", "sing")


def test_pronouns_resolve_to_their_chains():
    first, second = events(
        "Ana/NNP/nsubj/1 met/VBD/ROOT/1/meet Bo/NNP/dobj/1 ././punct/1 "
        "She/PRP/nsubj/5 paid/VBD/ROOT/5/pay him/PRP/dobj/5",
        chains=[[(0, 1, 0), (4, 5, 4)], [(2, 3, 2), (6, 7, 6)]],
    )
    assert second.as_tuple() == ("pay", "she", "him")
    assert second.resolved() == ("pay", "ana", "bo")
    assert [a.entity.id for a in first.arguments] == [a.entity.id for a in second.arguments]


OLD_MAN = (
    "The/DT/det/2 old/JJ/amod/2 man/NN/nsubj/6 of/IN/prep/2 the/DT/det/5 sea/NN/pobj/3 "
    "sang/VBD/ROOT/6/sing"
)


@pytest.mark.parametrize(
    ("settings", "subject"),
    [
        ({}, "the old man of the sea"),
        ({"headwords": True}, "man"),
        ({"max_length": 5}, "the old man"),
        ({"max_length": 2}, "old man"),
    ],
)
def test_length_settings(settings, subject):
    assert tuples(OLD_MAN, **settings) == [("sing", subject, None)]


def test_a_shortened_argument_keeps_its_chain():
    (event,) = events(OLD_MAN, chains=[[(0, 6, 2)]], headwords=True)
    assert event.arguments[0].entity.id == 0

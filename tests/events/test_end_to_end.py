"""The event extractor on en_core_web_sm's own parse."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from spacy.tokens import Doc

from spacy_scripts.errors import PipelineError
from spacy_scripts.pipeline.event_extractor import EventExtractor

from ..trees import tree
from .reading import annotate, events

CASES = {
    "Jenny went into her favorite restaurant because she was hungry.": [
        ("go_into", "jenny", "her favorite restaurant"),
        ("hungry", "she", None),
    ],
    "The ferry drifted toward the rocks. The engine stalled.": [
        ("drift_toward", "the ferry", "the rocks"),
        ("stall", "the engine", None),
    ],
    "The truck skidded into the ditch. The radiator burst.": [
        ("skid_into", "the truck", "the ditch"),
        ("burst", "the radiator", None),
    ],
    "The vault was emptied overnight.": [("empty", None, "the vault")],
    "The thief was caught by a neighbour.": [("catch", "a neighbour", "the thief")],
    "The guard was furious. He was not asleep.": [
        ("furious", "the guard", None),
        ("not_asleep", "he", None),
    ],
    "She is a doctor.": [("be", "she", "a doctor")],
    "Noor and Felix lifted the piano and locked the van.": [
        ("lift", "noor and felix", "the piano"),
        ("lock", "noor and felix", "the van"),
    ],
    "We thanked the night nurse who found Omar's wallet.": [
        ("thank", "we", "the night nurse"),
        ("find", "the night nurse", "omar's wallet"),
    ],
    "Smiling at the crowd, Ines signed the lease.": [
        ("smile_at", "ines", "the crowd"),
        ("sign", "ines", "the lease"),
    ],
    "The bank never approved the loan. She didn’t eat dinner.": [
        ("not_approve", "the bank", "the loan"),
        ("not_eat", "she", "dinner"),
    ],
    "Ida not only wrote the song but also sang it.": [
        ("write", "ida", "the song"),
        ("sing", "ida", "it"),
    ],
    "He went shopping. She refused to pay the fine.": [
        ("go_shop", "he", None),
        ("refuse_pay", "she", "the fine"),
    ],
    "He turned the lamp off.": [("turn_off", "he", "the lamp")],
    "No one was injured.": [("not_injure", None, "no one")],
    "No-one was injured.": [("not_injure", None, "no-one")],
    "Police Arrest Protesters\n\nOfficers fired tear gas.": [("fire", "officers", "tear gas")],
    "- Anna bought milk\n- Ben washed the car": [
        ("buy", "anna", "milk"),
        ("wash", "ben", "the car"),
    ],
    "She praised the “quiet farmer”.": [("praise", "she", "the “quiet farmer”")],
    "Voters re-elected the mayor.": [("re-elect", "voters", "the mayor")],
    "": [],
    " \n": [],
    "?": [],
}


@pytest.mark.parametrize(("text", "expected"), CASES.items(), ids=map(repr, CASES))
def test_tuples(host, text, expected):
    assert [event.as_tuple() for event in EventExtractor()(host(text))._.events] == expected


def test_a_line_break_inside_an_argument(host):
    text = "The old\nfarmer sold his\n  brown cow."
    (event,) = annotate(host(text))._.events
    assert event.as_tuple() == ("sell", "the old farmer", "his brown cow")
    assert text[event.object.start_char : event.object.end_char] == "his\n  brown cow"


def test_a_joint_event_is_in_the_chain_of_each_member(host):
    doc = EventExtractor()(host("Noor and Felix lifted the piano and locked the van."))
    chains = {chain.protagonist.name: chain.events for chain in doc._.event_chains}
    assert chains["Noor"] == chains["Felix"] == doc._.events


def test_quotations_have_their_speakers(host):
    doc = annotate(host('"I sold the farm," said Maria. "Did you buy it?" Tom asked.'))
    assert [(e.predicate, e.modality, e.source and e.source.text) for e in doc._.events] == [
        ("sell", "reported", "Maria"),
        ("say", "asserted", None),
        ("buy", "questioned", "Tom"),
        ("ask", "asserted", None),
    ]


def test_a_tree_that_is_1200_deep():
    names = [f"N{i}/NNP/conj/{i - 1}" for i in range(1, 1200)]
    verbs = [f"sang/VBD/conj/{i - 1}/sing" for i in range(1201, 1250)]
    spec = " ".join(["N0/NNP/nsubj/1200", *names, "sang/VBD/ROOT/1200/sing", *verbs])
    found = events(spec, chains=[[(1199, 1200, 1199)]])
    assert [(event.subject.start, event.subject.end) for event in found] == [(0, 15)] * 50
    (chain,) = found[0].trigger.doc._.event_chains
    assert (chain.protagonist.name, len(chain.events)) == ("N1199", 50)


def test_4000_sentences():
    sentence = tree("Greta/NNP/nsubj/1 fed/VBD/ROOT/1/feed goats/NNS/dobj/1")
    found = annotate(Doc.from_docs([sentence] * 4000))._.events
    assert [event.subject.start for event in found] == list(range(0, 12000, 3))


def test_threads_give_the_serial_results(host):
    def read(doc):
        return [event.as_tuple() for event in extractor(doc)._.events]

    extractor = EventExtractor()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, list(host.pipe(CASES)))) == list(CASES.values())


def test_the_length_limit_must_be_positive():
    with pytest.raises(PipelineError, match="max_length of 1 token or more"):
        EventExtractor(max_length=0)

"""`nlp(text)` on text that nobody cleaned."""

import pytest
import spacy

from spacy_scripts import add_pipes, to_dict

from ..cli.test_annotate import assert_true_offsets
from .test_cleaning import EVENTS, nfd, spelled

# Where two words share one of the host's tokens, the lesser word is lost.
GLUED = {"--His": "his ", ":—her": "her ", ".The": "the union", "?The": "the maid"}


@pytest.fixture(scope="module")
def nlp():
    return add_pipes(spacy.load("en_core_web_sm", exclude=["ner"]), preset="fast")


@pytest.mark.parametrize("text", EVENTS, ids=range(len(EVENTS)))
def test_the_events_are_those_of_clean_prose_as_far_as_the_tokens_allow(nlp, text):
    lost = next((words for mark, words in GLUED.items() if mark in text), "")
    expected = EVENTS[text].replace(lost, lost.partition(" ")[2])
    doc = nlp(text)
    assert spelled(event.as_tuple() for event in doc._.events) == expected
    assert_true_offsets(to_dict(doc), text)


def test_decomposed_accents_change_nothing(nlp):
    text = "André bought the piñata. Her protégé opened a café. André carried the canapés."
    composed, decomposed = nlp(text), nlp(nfd(text))
    assert [e.resolved() for e in decomposed._.events] == [e.resolved() for e in composed._.events]
    assert [len(c) for c in decomposed._.entity_chains] == [
        len(c) for c in composed._.entity_chains
    ]


def test_the_doc_keeps_its_own_parse(nlp, host):
    text = "Lydia _never_ signed the deed."
    ours, theirs = ([(t.text, t.tag_, t.dep_, t.head.i) for t in n(text)] for n in (nlp, host))
    assert ours == theirs

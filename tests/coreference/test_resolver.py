"""The bundled resolver on the real pipeline's parse."""

import gc
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_scripts.linguistics.coreference.mentions import find_mentions
from spacy_scripts.linguistics.coreference.problem import pose_problem
from spacy_scripts.linguistics.parse import Parse
from spacy_scripts.pipeline.entity_chains import EntityChains, bundled_lexicon
from spacy_scripts.pipeline.event_extractor import EventExtractor

from ..trees import tree
from .chains import linked, name_of

CASES = {
    "Jenny went into her favorite restaurant because she was hungry.": ["Jenny | her | she"],
    "Mina sold her bike. It was old.": ["Mina | her", "her bike | It"],
    "The police arrested the thief. They took him away.": ["The police | They", "the thief | him"],
    "Noor and Felix lifted the piano. They were tired.": ["Noor and Felix | They"],
    "Apple said it would cut prices.": ["Apple | it"],
    "I met Laura yesterday. She told me that my book had arrived.": ["I | me | my", "Laura | She"],
    "I love you. You know that I need your help.": ["I | I", "you | You | your"],
    "Omar ordered a pizza. The waiter brought it to him.": ["Omar | him", "a pizza | it"],
    "President Obama spoke. The president smiled.": ["President Obama | The president"],
    "The cat slept. It was raining. It is said that spring is near.": [],
    '"I am tired," said Anna. "You should rest," Tom replied. "I will carry your bag."': [
        "I | Anna | You | your",
        "Tom | I",
    ],
    'The king frowned. "I am innocent," cried the thief.': ["I | the thief"],
    "Mr. Grey opened the door. Mrs. Grey was waiting. She kissed him. Mr. Grey smiled.": [
        "Mr. Grey | him | Mr. Grey",
        "Mrs. Grey | She",
    ],
    "Dr. Grey came in. Miss Grey sat down. Mrs. Grey left. Mr. Grey followed Miss Grey.": [
        "Dr. Grey | Mr. Grey",
        "Miss Grey | Miss Grey",
    ],
    "Ada Grey met Tom Grey. Tom waved. Ada laughed.": ["Ada Grey | Ada", "Tom Grey | Tom"],
}


@pytest.mark.parametrize(("text", "chains"), CASES.items())
def test_chains(resolve, text, chains):
    assert linked(resolve(text)) == chains


def test_a_chain_is_named_by_its_most_specific_mention(resolve):
    doc = resolve("The chief executive, Tim Cook, resigned. He was ill. Cook flew home.")
    assert {name_of(doc, word) for word in ("The chief executive", "He", "Cook")} == {"Tim Cook"}


def test_an_event_of_two_people_is_in_the_chain_of_each(resolve):
    doc = EventExtractor()(resolve("Noor and Felix lifted the piano and locked the van."))
    events = {c.protagonist.name: [e.predicate for e in c.events] for c in doc._.event_chains}
    assert events["Noor"] == events["Felix"] == ["lift", "lock"]


@pytest.mark.parametrize("text", ["", " \n", "?", "Run!", '"', "''"])
def test_a_text_without_mentions_has_no_chains(resolve, text):
    assert resolve(text)._.entity_chains == []


def test_two_people_stay_apart_in_a_long_text_at_a_constant_cost_for_each_mention(host):
    pair = host("Greta fed her goat. Tomas mended his fence.")
    columns = ["TAG", "POS", "LEMMA", "HEAD", "DEP"]
    doc = Doc(host.vocab, words=[token.text for token in pair] * 2000)
    EntityChains()(doc.from_array(columns, np.tile(pair.to_array(columns), (2000, 1))))
    words = {chain.name: {m.text for m in chain} for chain in doc._.entity_chains[:4]}
    assert words["Greta"] == {"Greta", "her"}
    assert words["Tomas"] == {"Tomas", "his"}
    assert len(doc._.entity_chains[0]) == 4000

    parse = Parse(doc)
    choices = pose_problem(parse, find_mentions(parse), bundled_lexicon()).choices
    assert max(len(candidates) for _, candidates in choices) <= 25


@pytest.mark.parametrize("head", [lambda n: 2 * n - 2, lambda n: 0], ids=["deep", "flat"])
def test_a_list_of_1200_names(head):
    rest = " ".join(f",/,/punct/{head(n)} Name{n}/NNP/conj/{head(n)}" for n in range(1, 1200))
    doc = EntityChains()(tree(f"Name0/NNP/nsubj/2399 {rest} left/VBD/ROOT/2399"))
    assert sorted(len(chain[0]) for chain in doc._.entity_chains) == [1] * 1200 + [2399]


WORDS = "he she it I you they her Mr. Grey Ada and , . \" ' said saw the man of \n\n".split(" ")


@given(st.lists(st.sampled_from(WORDS), max_size=30))
def test_chains_are_ordered_and_share_no_mention(resolve, words):
    chains = [[(m.start, m.end) for m in c] for c in resolve(" ".join(words))._.entity_chains]
    assert all(chain == sorted(chain) for chain in chains)
    assert all(start < end for chain in chains for start, end in chain)
    assert sum(map(len, chains)) == len({mention for chain in chains for mention in chain})


def test_threads_give_the_serial_results(host):
    pipe = EntityChains()
    docs = [doc.copy() for doc in host.pipe(CASES) for _ in range(4)]
    with ThreadPoolExecutor(8) as pool:
        found = [linked(doc) for doc in pool.map(pipe, docs)]
    assert found == [chains for chains in CASES.values() for _ in range(4)]


def test_nothing_outlives_a_memory_zone():
    pipe = EntityChains()
    vocab = tree("a/DT/ROOT/0").vocab

    def read(numbers):
        for n in numbers:
            with vocab.memory_zone():
                doc = tree(f"Ada{n}/NNP/nsubj/1 fed/VBD/ROOT/1 her/PRP$/poss/3 pet{n}/NN/dobj/1")
                assert linked(pipe(doc)) == [f"Ada{n} | her"]

    read(range(5))
    tracemalloc.start()
    read(range(5, 105))
    sys._clear_type_cache()  # It holds on to the names of methods that NumPy has looked up.
    gc.collect()
    kept = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*/coreference/*")])
    tracemalloc.stop()
    assert len(kept.traces) < 50  # NumPy keeps a few small buffers.

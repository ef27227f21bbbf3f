"""Long documents, many documents and threads. Cost is counted, not timed."""

import gc
import sys
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import spacy
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_scripts.annotations import store
from spacy_scripts.linguistics.incidents.settings import _letter
from spacy_scripts.linguistics.incidents.words import is_event_noun, kind_of
from spacy_scripts.models.choices import _hash
from spacy_scripts.models.encoders import _features

from .reading import STORY, everything, tuples

PAIR = "Greta fed her goat. Tomas mended his fence. "


def lines_run(function, *args):
    """How many lines of Python a call runs."""
    count = 0

    def trace(frame, event, arg):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        function(*args)
    finally:
        sys.settrace(previous)
    return count


def peak_memory(function, *args):
    tracemalloc.start()
    try:
        function(*args)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def sizes(vocab):
    """Lexemes and strings. `len(vocab)` goes on counting those that a memory zone freed."""
    return sum(1 for _ in vocab), len(vocab.strings)


def name(number):
    return "Z" + "".join("bdfklmnprt"[int(digit)] + "a" for digit in f"{number:04}")


def list_of_names(vocab, n_names, n_verbs):
    """A list of names and a list of verbs, each conjunct the child of the one before."""
    rows = []

    def add_list(words, tag, pos, dep, head):
        for i, (word, lemma) in enumerate(words):
            rows.append((word, lemma, tag, pos, *(("conj", len(rows) - 2) if i else (dep, head))))
            if i < len(words) - 2:
                rows.append((",", ",", ",", "PUNCT", "punct", len(rows) - 1))
            elif i < len(words) - 1:
                rows.append(("and", "and", "CC", "CCONJ", "cc", len(rows) - 1))

    root = 2 * n_names - 1
    add_list([(name(i), name(i)) for i in range(n_names)], "NNP", "PROPN", "nsubj", root)
    add_list([("sang", "sing")] * n_verbs, "VBD", "VERB", "ROOT", root)
    columns = ("words", "lemmas", "tags", "pos", "deps", "heads")
    return Doc(vocab, **dict(zip(columns, map(list, zip(*rows)))))


@pytest.fixture
def annotate(trained):
    """Annotate a parsed Doc and read all of it, with everything already loaded."""
    everything(trained(STORY))
    return lambda doc: everything(trained.get_pipe("event_embedder")(doc))


def test_a_long_document_keeps_its_people_apart(trained):
    doc = trained(PAIR * 2000)
    assert len(doc._.events) == len(doc._.event_vectors) == 4000
    people = [{m.text for m in chain} & {"Greta", "Tomas"} for chain in doc._.entity_chains]
    assert [names for names in people if names] == [{"Greta"}, {"Tomas"}]


@pytest.mark.parametrize("cost", [lines_run, peak_memory])
def test_cost_is_linear_in_the_length_of_a_document(host, annotate, cost):
    pair = host(PAIR)
    short, long = (cost(annotate, Doc.from_docs([pair] * count)) for count in (80, 320))
    assert long < 4.6 * short


def test_reading_each_sentence_checks_the_whole_doc_once(trained):
    doc = trained(PAIR * 10)
    with mock.patch.object(store, "_fingerprint", wraps=store._fingerprint) as fingerprint:
        assert [len(sentence._.events) for sentence in doc.sents] == [1] * 20
    assert fingerprint.call_count == 1


def test_reading_a_span_does_not_keep_its_doc_alive(trained):
    doc = trained(PAIR)
    assert doc[:3]._.events
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None


def test_a_sentence_that_lists_1200_names(trained):
    verbs = "sang danced laughed waited left".split() * 10
    text = f"{', '.join(map(name, range(1200)))} {', '.join(verbs[:-1])} and {verbs[-1]}."
    assert everything(trained(text))["events"]


def test_cost_is_linear_in_the_depth_of_a_tree(host, annotate):
    assert len(annotate(list_of_names(host.vocab, 1200, 50))["events"]) == 50
    short, long = (lines_run(annotate, list_of_names(host.vocab, n, 5)) for n in (300, 1200))
    assert long < 4.6 * short


def test_eight_threads_give_the_serial_results(host, weights):
    texts = [f"{name(i)} sold {i} loaves because she needed money. {STORY}" for i in range(32)]
    # The threads start before the weights have loaded.
    nlp = spacy.blank("en", vocab=host.vocab)
    nlp.add_pipe("event_embedder", config={"weights": str(weights)})
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda text: everything(nlp(host(text))), texts))
    assert results == [everything(nlp(host(text))) for text in texts]


def test_a_memory_zone_frees_the_words_of_its_texts(trained):
    texts = [f"{name(i)} sold the {name(i).lower()}s because she left." for i in range(9000, 9040)]
    before = sizes(trained.vocab)
    with trained.memory_zone():
        inside = [everything(doc) for doc in trained.pipe(texts)]
    assert sizes(trained.vocab) == before
    assert inside == [everything(doc) for doc in trained.pipe(texts)]


def test_memory_is_flat_over_10000_different_sentences(blank, weights):
    blank.add_pipe("event_embedder", config={"weights": str(weights)})

    def parsed(names):
        count = len(names)
        return Doc(
            blank.vocab,
            words=[word for name in names for word in (name, "sang")],
            lemmas=[lemma for name in names for lemma in (name, "sing")],
            heads=[i | 1 for i in range(2 * count)],
            tags=["NNP", "VBD"] * count,
            pos=["PROPN", "VERB"] * count,
            deps=["nsubj", "ROOT"] * count,
        )

    def sizes_after(names):
        with blank.memory_zone():
            for some in minibatch(names, 10):
                assert tuples(blank(parsed(some))[:]) == [("sing", n.lower(), None) for n in some]
        # The caches of words are bounded, at more words than these texts have.
        for cache in (_features, _hash, _letter, kind_of, is_event_noun):
            assert cache.cache_info().maxsize is not None
            cache.cache_clear()
        gc.collect()
        return *sizes(blank.vocab), sys.getallocatedblocks()

    first, *_, last = (sizes_after(map(name, range(i, i + 2000))) for i in range(0, 10_000, 2000))
    assert last[:2] == first[:2]
    # Less than one object for every two of the 800 Docs between the two counts.
    assert last[2] - first[2] < 400

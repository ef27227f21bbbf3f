"""Names, narrators and speakers, on the real pipeline's parse."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_scripts import to_dict
from spacy_scripts.annotations.store import Layer
from spacy_scripts.errors import AnnotationError
from spacy_scripts.linguistics.characters.dialogue import Moves, decode
from spacy_scripts.pipeline.entity_chains import EntityChains
from spacy_scripts.pipeline.event_extractor import EventExtractor


@pytest.fixture(scope="module")
def read(host):
    pipe = EventExtractor(weights="fast")
    return lambda text: pipe(host(text, disable=["ner"]))


def entities(doc):
    return {mention.text: chain for chain in doc._.entity_chains for mention in chain}


def event(doc, predicate):
    return next(event for event in doc._.events if event.predicate == predicate)


def subject(doc, predicate):
    return next(a.entity for a in event(doc, predicate).arguments if a.role == "subject")


GROUPS = {
    "William Sayle bought the mill. The roof leaked. Bill Sayle hired a carpenter.": [
        "William Sayle|Bill Sayle"
    ],
    "Henry Voss ran the inn. His wife, Alma Voss, cooked the meals. Voss lost his licence in "
    "1931. Mrs. Voss opened a shop.": ["Henry Voss|Voss|his", "Alma Voss|Mrs. Voss"],
    "Mr. Lane read. Mrs. Lane sewed. Miss Margaret Lane sang. Later Peggy slept.": [
        *("Mr. Lane", "Mrs. Lane", "Miss Margaret Lane|Peggy")
    ],
    "John Dale left. Mrs. John Dale stayed. John came back.": ["John Dale|John", "Mrs. John Dale"],
    "Mr. Pell, the lawyer, called on Dr. Frome. Sam Carey came too. The doctor poured the wine. "
    "The lawyer drank it.": ["Mr. Pell|The lawyer", "Dr. Frome|The doctor", "Sam Carey"],
}


@pytest.mark.parametrize(("text", "groups"), GROUPS.items())
def test_names_are_joined_and_kept_apart(read, text, groups):
    found = entities(read(text))
    chains = [{found[name] for name in group.split("|")} for group in groups]
    assert [len(chain) for chain in chains] == [1] * len(groups)
    assert len(set().union(*chains)) == len(groups)


def test_a_wrong_link_does_not_fuse_two_people(host):
    doc = host("Mr. Pell sat. He read. Mr. Hyde knocked. He waited. Mr. Pell rose.")
    doc.spans["coref_clusters_1"] = [doc[0:2], doc[4:5], doc[7:9], doc[11:12], doc[14:16]]
    EntityChains(weights="fast")(doc)
    assert [[m.start for m in c.entity] for c in doc._.characters] == [[0, 4, 14], [7, 11]]


def test_a_name_is_the_clean_form_that_is_used_most(read):
    doc = read('"O Poole!" cried Mary. Poole bowed. Poole left. Poor Edward Poole never returned.')
    poole, mary = doc._.characters
    assert (poole.name, poole.aliases, mary.name) == ("Poole", ["Edward Poole"], "Mary")
    assert poole.entity.name == "Poole"


def test_talking_animals_are_characters_and_kettles_are_not(read):
    doc = read(
        'The kettle sang. It boiled over. "Good morning," said the fox. Mina went to London. '
        "She liked London."
    )
    assert {c.name: c.pronouns for c in doc._.characters}.keys() == {"Mina", "the fox"}
    assert doc._.characters[0].pronouns == ("she", "her")


def test_a_body_that_speaks_in_the_news_is_no_character(read):
    doc = read('The IAEA said, "Inspectors left the site." Ian Moss agreed.')
    assert [character.name for character in doc._.characters] == ["Ian Moss"]
    assert doc._.quotes[0].speaker.name == "The IAEA"


def test_a_narrator_has_the_name_that_others_use_and_a_letter_has_its_own(read):
    doc = read(
        'I met Holt at the inn.\n\n"Will you dine, Watkins?" asked Holt.\n\n"Gladly," I said.\n\n'
        "Dear Watkins,\n\nI sold the farm last week, and the cattle went with it.\n\n"
        "Yours truly,\n\nClara Dunn\n\nI burned the letter."
    )
    found = [subject(doc, verb).name for verb in ("meet", "sell", "burn")]
    assert found == ["Watkins", "Clara Dunn", "Watkins"]


@pytest.mark.parametrize("heading", ["Dr. Frome's Journal", "DR. FROME’S NARRATIVE."])
def test_a_heading_hands_the_story_to_another_narrator(read, heading):
    doc = read(f"{heading}\n\nI bought a horse.\n\nClara Dunn's Diary\n\nI sold the farm.")
    assert [subject(doc, verb).name for verb in ("buy", "sell")] == ["Dr. Frome", "Clara Dunn"]


SPEAKERS = {
    "Q: Did you see the car?\nA: I saw it.\nQ: Where?\nA: I passed it.": {"pass": "A"},
    "Speaker 1: I booked the hall.\nSpeaker 2: I paid.": {"book": "Speaker 1", "pay": "Speaker 2"},
    'Nora set down her cup. "I sold the orchard."': {"sell": "Nora"},
    "Alice waited by the door.\n\n“I wrecked the car.” Martin rubbed his neck.": {
        "wreck": "Martin"
    },
    "MARTHA: I sold the piano.": {"sell": "Martha"},
    "Colin Webb (00:12): I booked the hall.\nAnita Rao (00:15): I ordered the chairs.": {
        "book": "Colin Webb",
        "order": "Anita Rao",
    },
    "COLIN. I booked the hall.\n\nANITA. I ordered the chairs.": {
        "book": "Colin",
        "order": "Anita",
    },
    "‘I fed th’ horses an’ I locked the gate,’ said Seth.": {"lock": "Seth"},
    '"Who is there?" asked Ann.\n\n"A friend," said Bob.\n\n"I bolted the door."\n\n'
    '"Then you lost the key."': {"bolt": "Ann", "lose": "Ann"},
    'Ann met Bob and Carl.\n\n"Did you ring, Carl?" asked Ann.\n\n"I knocked."': {"knock": "Carl"},
    "\"Tom said, 'I broke it,' and I believed him,\" said Ann.": {"break": "Tom", "believe": "Ann"},
}


@pytest.mark.parametrize(("text", "expected"), SPEAKERS.items())
def test_i_and_you_in_speech(read, text, expected):
    doc = read(text)
    assert {verb: subject(doc, verb).name for verb in expected} == expected


SOURCES = {
    'According to Ian Moss, "Crews removed a tree."': ("remove", "Ian Moss"),
    'A spokeswoman said the company had recalled the heaters.\n\n"Our engineers found a fault.': (
        *("find", "A spokeswoman"),
    ),
    "“We searched the marsh,” said Laura Finch. “The dogs followed a trail.\n\n"
    "“A diver recovered the bag.”": ("recover", "Laura Finch"),
    '"The road is shut," said Ian Moss.\n\n"Crews removed a tree."': ("remove", "Ian Moss"),
    "MARTHA: Tom sold the piano.": ("sell", "MARTHA"),
}


@pytest.mark.parametrize(("text", "expected"), SOURCES.items())
def test_a_speaker_is_the_source_of_the_events_in_a_quote(read, text, expected):
    found = event(read(text), expected[0])
    assert (found.source.text, found.modality.value) == (expected[1], "reported")


@pytest.mark.parametrize(
    "text", ['She wrote a song called "Harvest".', "Note: I left early.", "LONDON: Shares fell."]
)
def test_titles_and_headings_are_not_speech(read, text):
    assert read(text)._.quotes == []


def test_a_quote_has_its_pieces_and_survives_storage(read):
    doc = read('"Come in, Bob," said Ann, "and sit down.\n\n"It is cold."')
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [copy] = DocBin(store_user_data=True).from_bytes(stored).get_docs(doc.vocab)
    [quote] = copy._.quotes
    assert [span.text for span in quote.spans] == ["Come in, Bob,", "and sit down.", "It is cold."]
    assert (quote.speaker.name, quote.addressee.name, quote.cue.text) == ("Ann", "Bob", "said")
    assert json.dumps(to_dict(copy)) == json.dumps(to_dict(doc))


def test_a_doc_from_before_characters_says_what_to_do(read):
    doc = read("Ada fed her goat.")
    del doc.user_data[Layer.CHARACTERS.key]
    assert doc._.entity_chains[0].name == "Ada"
    with pytest.raises(AnnotationError, match="Run the component again"):
        doc._.quotes  # noqa: B018


WORDS = "I you he Mr. Grey Ada Dear of the said , . : \" ' “ ” ANN Yours \n\n \n".split(" ")


@given(st.lists(st.sampled_from(WORDS), max_size=30))
def test_any_text_gives_well_formed_quotes(read, words):
    doc = read(" ".join(words))
    assert all(len(span) for quote in doc._.quotes for span in quote.spans)
    assert all(0 <= quote.score <= 1 for quote in doc._.quotes)
    assert all(character.name for character in doc._.characters)


def test_decoding_agrees_with_enumerating_every_dialogue():
    random = np.random.default_rng(0)
    speaks, hears, presence = random.random((3, 2, 3))
    moves = Moves(*random.random(7))
    expected = np.zeros((2, 3, 3))
    for s, a, s2, a2 in np.ndindex(3, 3, 3, 3):
        if (s == a and s) or (s2 == a2 and s2):
            continue
        new_speaker, new_addressee = presence[1, s2], presence[1, a2]
        step = (
            moves.answer * ((s2, a2) == (a, s))
            + moves.go_on * ((s2, a2) == (s, a))
            + (moves.pass_on * (s2 == a) + moves.turn_to * (s2 == s)) * new_addressee
            + (moves.cut_in * (a2 == s) + moves.join_in * (a2 == a)) * new_speaker
            + moves.start_over * new_speaker * new_addressee
        )
        evidence = speaks[0, s] * hears[0, a] * speaks[1, s2] * hears[1, a2]
        chance = presence[0, s] * presence[0, a] * step * evidence
        expected[0, s, a] += chance
        expected[1, s2, a2] += chance
    found = decode(speaks, hears, presence, [moves, moves])
    np.testing.assert_allclose(found, expected / expected[0].sum())

import json
from datetime import date

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_scripts import ScriptsError, to_dict

REPORT = (
    "A passenger plane crashed near Cusco, Peru on Monday, killing twelve passengers. "
    "The crash was caused by ice on the wings. The crash caused a forest fire. "
    "Officials have ruled out sabotage as the cause of the crash. "
    "The airline may cancel its flights on Friday."
)


def told_by(doc, word):
    return next(i for i in doc._.incidents if word in [mention.text for mention in i.mentions])


def test_a_crash_that_is_told_four_times_is_one_incident(nlp):
    doc = nlp(REPORT)
    doc._.date = date(2021, 3, 9)
    crash = max(doc._.incidents, key=lambda incident: incident.salience)
    assert [mention.text for mention in crash.mentions] == ["crashed", "crash", "crash", "crash"]
    assert (crash.name, crash.happened, crash.salience) == ("passenger plane crashed", True, 1)
    assert (crash.time.span.text, crash.time.value) == ("Monday", "2021-03-08")
    assert crash.place.text == "Cusco, Peru"
    assert crash.events == doc._.events[:1] and doc._.incidents[crash.id] == crash
    assert [found.cause.text for found in crash.causes] == ["ice on the wings"]
    assert [found.effect.text for found in crash.effects][-1] == "a forest fire"

    killing, cancelling = told_by(doc, "killing"), told_by(doc, "cancel")
    assert (killing.time.value, killing.place.text) == ("2021-03-08", "Cusco, Peru")
    assert ("twelve passengers", 12) in [(p.span.text, p.number) for p in killing.participants]
    assert (cancelling.happened, cancelling.time.value) == (False, "2021-03-12")


def test_incidents_and_the_date_survive_a_docbin_and_json(rules):
    doc = rules.make_doc(REPORT)
    doc._.date = date(2021, 3, 9)
    data = DocBin(docs=[rules(doc)], store_user_data=True).to_bytes()
    [loaded] = DocBin().from_bytes(data).get_docs(Vocab())
    record = json.loads(json.dumps(to_dict(loaded)))
    assert record == to_dict(doc) and (loaded._.date, record["date"]) == (doc._.date, "2021-03-09")
    assert record["incidents"][0]["time"]["value"] == "2021-03-08"
    assert [found["effect_incident"] for found in record["denied_causes"]] == [0]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("A bus crashed in Lima on Monday. Another bus crashed in Quito on Friday.", "crashed"),
        ("A jet crashed yesterday. The same jet crashed in July 2000.", "crashed"),
        ("She wept when he left her. He came back to her, and she wept again.", "wept"),
        ("Police said that the road was shut. A doctor said that two were hurt.", "said"),
    ],
)
def test_one_word_may_tell_of_two_happenings(nlp, text, word):
    told = [i for i in nlp(text)._.incidents if word in [m.text for m in i.mentions]]
    assert len(told) == 2


@pytest.mark.parametrize(
    ("text", "word", "happened"),
    [
        ("The explosion shook the town.", "explosion", True),
        ("Police said that the driver fled.", "fled", True),
        ("The pilot did not land the plane.", "land", False),
        ("The union will begin a strike next week.", "strike", False),
    ],
)
def test_happened(nlp, text, word, happened):
    assert told_by(nlp(text), word).happened is happened


@pytest.mark.parametrize(
    ("text", "time", "place"),
    [
        ("The explosion occurred on 4 May 2019 in a market.", "4 May 2019", "a market"),
        ("Monday's explosion north of Lima shocked everyone.", "Monday", "Lima"),
        ("LIMA, May 3 - An explosion killed two men.", None, None),
        ("May caused an explosion in 1200 homes.", None, "1200 homes"),
        ("There has been no explosion since 1990.", None, None),
    ],
)
def test_times_and_places(rules, text, time, place):
    found = told_by(rules(text), "explosion")
    assert (found.time and found.time.span.text, found.place and found.place.text) == (time, place)


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("at least 1,200 people", 1200),
        ("twenty-three miners", 23),
        ("two hundred and five sheep", 205),
        ("1.5 million birds", 1_500_000),
        ("three of the crew", 3),
        ("the crew", None),
    ],
)
def test_participants_carry_their_numbers(rules, words, number):
    assert told_by(rules(f"The storm killed {words}."), "killed").participants[-1].number == number


@pytest.mark.parametrize("time", ["at noon", "the next week"])
def test_a_time_within_a_story_is_not_counted_from_the_day_of_writing(rules, time):
    doc = rules(f"The ship sank {time}.")
    doc._.date = "2021-03-09"
    assert doc._.incidents[0].time.value is None


def test_texts_with_nothing_in_them(nlp):
    assert [doc._.incidents for doc in nlp.pipe(["", " \n", "?"])] == [[], [], []]


def test_incidents_go_when_the_events_are_replaced(rules):
    doc = rules(REPORT)
    crash = doc._.incidents[0]
    rules.create_pipe("event_extractor", config={"weights": "fast"})(doc)
    for read in (lambda: crash.events, lambda: doc._.incidents):
        with pytest.raises(ScriptsError, match="incident_linker"):
            read()

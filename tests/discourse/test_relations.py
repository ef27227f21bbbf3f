"""Relations between events, from text."""

import pytest

NOT_CONNECTIVES = [
    "The mill has been shut since March.",
    "I like salt and pepper.",
    "It was so cold.",
    "He left. The night was so dark.",
    "They bought bread and cheese after lunch.",
    "She works as a nurse. He ran as fast as he could.",
    "He asked if she had eaten.",
    "I wonder when the train leaves.",
    "I remember the day when we met.",
    "He looked up. She has not arrived yet.",
    "The train is due to arrive at noon.",
]

LINKS = {
    "Since the pump was broken, we carried buckets.": "reason carry break",
    "Since we missed the bus, we walked.": "reason walk miss",
    "I have cancelled the trip since the road is closed.": "reason cancel close",
    "Lena has moved twice since she graduated.": "asynchronous graduate move",
    "Since she left, he has not slept.": "asynchronous leave sleep",
    "She's called twice since you left.": "asynchronous leave call",
    "The match was cancelled because the pitch flooded.": "reason cancel flood",
    "Because the pitch flooded, the match was cancelled.": "reason cancel flood",
    "He said that the shop closed because the owner died.": "reason close die",
    "The pitch flooded, so the match was cancelled.": "result flood cancel",
    "It rained so we stayed home.": "result rain stay",
    "The river rose. So the villagers fled.": "result rise flee",
    '"The dam burst," he said. "So we fled."': "result burst flee",
    "He lost his key. As a\nresult, he slept outside.": "result lose sleep",
    "He slept after he ate.": "asynchronous eat sleep",
    "He ate before he slept.": "asynchronous eat sleep",
    "Before leaving, she paid the bill.": "asynchronous pay leave",
    "She read while he cooked.": "synchrony read cook",
    "While Ann likes tea, Bob prefers coffee.": "contrast prefer like",
    "He waved as the train left.": "synchrony wave leave",
    "As he had no money, he walked.": "reason walk have",
    "If it rains, then we will stay home.": "condition stay rain",
    "Ida not only wrote the song but also sang it.": "conjunction write sing",
    "Many birds migrate. For example, swallows fly south.": "instantiation migrate fly",
    "Leo slipped because the floor was wet. However, nobody laughed. Then the bell rang.": (
        "reason slip wet; contrast slip laugh; asynchronous laugh ring"
    ),
}


@pytest.mark.parametrize("text", NOT_CONNECTIVES)
def test_other_uses_of_a_connective_give_no_relation(read, text):
    assert read(text)._.discourse_relations == []


@pytest.mark.parametrize("text", LINKS)
def test_connectives_link_events(read, text):
    links = [
        f"{link.relation} {link.head.trigger.lemma_} {link.tail.trigger.lemma_}"
        for link in read(text)._.event_relations
        if link.kind == "explicit"
    ]
    assert "; ".join(links) == LINKS[text]

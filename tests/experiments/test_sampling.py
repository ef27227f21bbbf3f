"""The protocols. Each predicate here spells out its source, its work and its place."""

from collections import Counter
from dataclasses import replace

import pytest

from spacy_scripts import Relation
from spacy_scripts.annotations.story import OBJECT, SUBJECT, Story
from spacy_scripts.corpus.extract import split_of
from spacy_scripts.evaluation.question_sets import EXPERIMENTS, corpus_questions
from spacy_scripts.scoring.cloze import authors_cloze_questions, cloze_questions, sequence_questions
from spacy_scripts.scoring.links import (
    next_event_questions,
    triplet_questions,
    unbalanced_questions,
)

LINKS = [(0, 1, Relation.REASON), (1, 2, Relation.REASON), (3, 2, Relation.CONTRAST)]


def story(source, work, length=12):
    """The hero is the object of every third event, and a pronoun in every fifth."""
    events, chain = [], []
    for place in range(length):
        verb, hero = f"{source}-{work}-{place}", "she" if place % 5 == 0 else f"hero {work}"
        events.append((verb, "other", hero) if place % 3 == 0 else (verb, hero, "other"))
        chain.append((place, OBJECT if place % 3 == 0 else SUBJECT))
    for place, verb in enumerate(["say", "be", "not_have", "do"]):
        events.append((verb, "she", None))
        chain.insert(3 * place, (len(events) - 1, SUBJECT))
    return Story(events, [chain], LINKS, id=work, source=source, work=work)


STORIES = [story(source, f"{source}{i // 2}") for source in ("news", "books") for i in range(12)]


def place(event):
    return int(event[0].split("-")[2])


def assert_own_answer_among_others(question, candidates, answer):
    sources, works, _ = zip(*(event[0].split("-") for event in candidates))
    assert set(sources) == {question.source}
    assert [work == question.work for work in works] == [i == answer for i in range(5)]


def test_cloze_has_eight_events_then_the_ninth_among_four_from_other_works():
    questions = cloze_questions(STORIES, 100)
    assert Counter(q.task for q in questions) == {"mcnc_paper": 24, "mcnc_strict": 24}
    assert {q.answer for q in questions} == set(range(5))
    for q in questions:
        places = list(map(place, [*q.context, q.candidates[q.answer]]))
        assert places == list(range(places[0], places[0] + 9))
        assert_own_answer_among_others(q, q.candidates, q.answer)


def test_strict_differs_only_in_giving_every_candidate_the_commonest_mention():
    questions = cloze_questions(STORIES, 100)
    for paper, strict in zip(questions[::2], questions[1::2], strict=True):
        assert replace(strict, task=paper.task, candidates=paper.candidates) == paper
        hero = f"hero {paper.work}"
        assert strict.candidates == [
            (e[0], "other", hero) if place(e) % 3 == 0 else (e[0], hero, "other")
            for e in paper.candidates
        ]


def test_light_verbs_do_not_count_towards_a_chains_nine_events():
    stories = [story("news", "short", 8), story("news", "long", 9)]
    assert {question.work for question in cloze_questions(stories, 100)} == {"long"}


SAMPLERS = [cloze_questions, sequence_questions, next_event_questions, triplet_questions]


@pytest.mark.parametrize("sample", SAMPLERS)
def test_sampling_is_seeded(sample):
    assert sample(STORIES, 5, seed=1) == sample(STORIES, 5, seed=1) != sample(STORIES, 5, seed=2)


@pytest.mark.parametrize("sample", SAMPLERS)
def test_a_source_of_one_work_gives_no_question(sample):
    assert sample([story("news", "a"), story("news", "a"), story("books", "b")], 5) == []


def test_a_sequence_has_five_choices_at_each_of_eight_steps():
    questions = sequence_questions(STORIES, 7)
    assert len(questions) == 7
    for q in questions:
        places = [place(step[i]) - place(q.start) for step, i in zip(q.choices, q.answers)]
        assert places == list(range(1, 9))
        for step, answer in zip(q.choices, q.answers):
            assert_own_answer_among_others(q, step, answer)


def without_light_verbs(stories):
    return [replace(s, events=s.events[:12], chains=[]) for s in stories]


def test_the_next_event_is_the_tail_of_a_link():
    questions = next_event_questions(without_light_verbs(STORIES), 30)
    assert len(questions) == 30
    for q in questions:
        assert (*map(place, [*q.context, q.candidates[q.answer]]), q.relation) in LINKS
        assert_own_answer_among_others(q, q.candidates, q.answer)


@pytest.mark.parametrize(("asked", "given"), [(5, 5), (100, 24)])
def test_triplets_are_balanced_down_to_the_rarest_relation(asked, given):
    questions = triplet_questions(without_light_verbs(STORIES), asked)
    assert list(Counter((q.relation, q.true) for q in questions).values()) == [given] * 4
    assert all((q.tail[0].split("-")[1] == q.work) == q.true for q in questions)


def test_questions_come_from_test_works_and_thresholds_from_dev(toy_corpus):
    questions = list(corpus_questions(toy_corpus, "test", EXPERIMENTS, size=20))
    for question in questions:
        assert split_of(question.work) == ("dev" if question.task == "triplet_dev" else "test")
    right, wrong, next_ = (
        [q for q in questions if q.task == f"next_event{ablation}"]
        for ablation in ("", "_wrong_relation", "_next_relation")
    )
    assert len(right) == 20 and {q.relation for q in next_} == {Relation.NEXT}
    for a, b in zip(right, wrong, strict=True):
        assert a.candidates == b.candidates and a.relation != b.relation


def test_under_the_authors_protocol_distractors_borrow_an_argument_of_the_chain():
    stories = [
        replace(
            s, events=[(p, a and f"{a} {s.work}", b and f"{b} {s.work}") for p, a, b in s.events]
        )
        for s in STORIES
    ]
    changes = Counter()
    for plain, q in zip(cloze_questions(stories, 100)[::2], authors_cloze_questions(stories, 100)):
        assert (q.task, q.context, q.answer) == ("mcnc_authors", plain.context, plain.answer)
        assert q.candidates[q.answer] == plain.candidates[q.answer]
        for i, (before, after) in enumerate(zip(plain.candidates, q.candidates)):
            slots = tuple(slot for slot in range(3) if before[slot] != after[slot])
            assert all(after[slot].endswith(f" {q.work}") for slot in slots)
            changes[slots] += i != q.answer
    assert set(changes) == {(), (SUBJECT,), (OBJECT,)} and min(changes.values()) > 96 / 5


def test_unbalanced_triplets_keep_the_share_of_each_relation():
    counts = Counter(q.relation for q in unbalanced_questions(STORIES, 1000))
    assert counts == {Relation.REASON: 48, Relation.CONTRAST: 24}

import random

import numpy as np
import pytest

from spacy_scripts.analysis.induction.episodes import MAX_EVENTS, Tense, story_episodes
from spacy_scripts.analysis.induction.ordering import (
    agreement,
    find_alternatives,
    find_arrows,
    order_steps,
)
from spacy_scripts.analysis.induction.reading import record_episodes
from spacy_scripts.analysis.induction.scripts import Induction
from spacy_scripts.annotations.story import SUBJECT, Story
from spacy_scripts.training.thesaurus import build_thesaurus

from .corpus import HARVEST, NOISE, NONSENSE, TRIAL, action, planted, record, with_incidents


def episodes(records):
    return [episode for one in records for episode, _ in record_episodes(one)]


def induced(records):
    """Each script as its steps, with a step's actions joined by "=" in alphabetical order."""
    return sorted(
        ["=".join(sorted("/".join(a) for a in step)) for step in script.steps]
        for script in Induction(episodes(records)).scripts
    )


def test_planted_scripts_come_back_apart_and_in_order():
    assert induced(planted([TRIAL, HARVEST, NONSENSE])) == sorted([TRIAL, HARVEST, NONSENSE])


def test_a_corpus_of_one_script_has_that_script():
    assert induced(record(f"doc{i}", TRIAL) for i in range(6)) == [TRIAL]


def test_random_chains_have_no_script():
    rng = random.Random(0)
    assert induced(record(f"doc{i}", rng.sample(NOISE, 4)) for i in range(300)) == []


def test_synonyms_share_a_step_but_opposites_and_roles_do_not():
    trade = ["buy/subject", "repair/subject", "sell/subject"]
    chains = [
        trade,
        ["purchase/subject", *trade[1:]],
        [step.replace("sub", "ob") for step in trade],
    ]
    assert induced(record(f"doc{i}", chains[i % 3]) for i in range(36)) == [
        chains[2],
        ["buy/subject=purchase/subject", *trade[1:]],
    ]


@pytest.mark.parametrize(
    "signs",
    [
        {"links": [(1, 0, "asynchronous"), (2, 1, "result"), (0, 2, "reason")]},
        {"later": [0], "auxiliaries": {2: "had"}},
    ],
)
def test_connectives_and_tense_outweigh_a_text_that_runs_backwards(signs):
    script = NONSENSE[:3]
    assert induced(record(f"doc{i}", script[::-1], **signs) for i in range(20)) == [script]


def test_steps_that_never_meet_are_ordered_through_the_others():
    before = np.zeros((4, 4))
    before[2, 0] = before[0, 3] = before[3, 1] = 9
    before[1, 3] = 3
    order = order_steps(before, np.zeros((4, 4)))
    assert order == [2, 0, 3, 1]
    assert agreement(before[np.ix_(order, order)]) == pytest.approx(0.9)
    assert agreement(np.zeros((3, 3))) is None


def test_an_arrow_needs_several_chains_that_agree_and_skips_no_step():
    together = np.array([[9, 9, 9, 2], [9, 9, 9, 9], [9, 9, 9, 0], [2, 9, 0, 9]])
    before = np.triu(together, 1).astype(float)
    before[3, 1] = 8
    assert find_arrows(before, together, 3) == [(0, 1, 9, 1.0), (1, 2, 9, 1.0)]


def test_no_path_leads_from_one_outcome_to_its_opposite():
    steps = [[action(f"{verb}/object")] for verb in ("charge", "convict", "release", "acquit")]
    together = np.full((4, 4), 9)
    arrows = find_arrows(np.triu(together, 1).astype(float), together, 3, find_alternatives(steps))
    assert [arrow[:2] for arrow in arrows] == [(0, 1), (0, 3), (1, 2)]


def test_an_incident_counts_once_and_a_noun_is_an_action():
    one = record("doc", ["arrest/object", "flee/subject", "detain/object"])
    one = with_incidents(one, [[0, 2], [1]], nouns=["trial"])
    (episode,) = episodes([one])
    assert [str(o.action) for o in episode.occurrences] == ["arrest X", "X flee", "X's trial"]


def test_a_noun_shares_the_step_of_its_verb():
    told = [record(f"doc{i}", TRIAL) for i in range(8)]
    nouns = [with_incidents(record("doc", TRIAL[1:3]), [[0], [1]], nouns=["arrest"])] * 3
    assert induced(told + nouns) == [["arrest/object=arrest/of", *TRIAL[1:]]]


def test_dates_outweigh_a_text_that_runs_backwards():
    script, days = NONSENSE[:3], ["2021-03-08", "2021-02", "2019"]
    backwards = with_incidents(record("doc", script[::-1]), [[0], [1], [2]], dates=days)
    assert induced([backwards] * 20) == [script]


@pytest.mark.parametrize(
    ("words", "verb", "tense"),
    [
        ("had already been", "fined", Tense.EARLIER),
        ("was fined for", "speeding", Tense.EARLIER),
        ("died after being", "bitten", Tense.EARLIER),
        ("has been", "fined", Tense.PLAIN),
        ("had a dog and", "walked", Tense.PLAIN),
    ],
)
def test_tense_is_read_from_the_words_before_the_trigger(words, verb, tense):
    (episode,) = episodes([record("doc", [f"{verb}/subject", NOISE[0]], auxiliaries={0: words})])
    assert episode.occurrences[0].tense == tense


def test_light_and_reporting_verbs_are_left_out():
    verbs = ["say", "not_be", "have_go", "tell", "add", "run"]
    events = [*((verb, "he", None) for verb in verbs), ("write", "he", "a book")]
    ((_, episode),) = story_episodes(Story(events, [[(i, SUBJECT) for i in range(7)]]))
    assert [o.action for o in episode.occurrences] == [
        action("run/subject"),
        action("write/subject"),
    ]


def test_a_long_chain_is_cut_and_a_shared_one_counts_once():
    chain = [(i, SUBJECT) for i in (*range(2 * MAX_EVENTS), 198, 199)]
    story = Story([("run", "they", None)] * 200, [chain, chain])
    lengths = [len(episode.occurrences) for _, episode in story_episodes(story)]
    assert lengths == [MAX_EVENTS, MAX_EVENTS, 2]


def test_a_long_sentence_is_quoted_around_its_trigger():
    one = record("doc", TRIAL[:2], auxiliaries={0: "very " * 500 + "soon"})
    ((_, source),) = record_episodes(one)
    text, start, first, last = source.quotes[0]
    assert len(text) < 500 and text.startswith("very ") and text[first:last] == "arrest"
    assert one["text"].startswith(text, start)


def test_the_thesaurus_is_built_from_wordnet(tmp_path):
    verbs = {"buy": "01", "purchase": "01", "get": "02", "rare": "01"}
    index = "".join(f"{verb} v 1 0 1 0 {sense}\n" for verb, sense in verbs.items())
    (tmp_path / "index.verb").write_text(f"  1 The licence.\n{index}")
    (tmp_path / "data.verb").write_text("01 v buy @ 02 v | a gloss\n02 v get | @ 01\n")
    assert build_thesaurus(tmp_path, {"buy", "purchase", "get"}) == (
        "# The licence.\nbuy\tpurchase\tget\npurchase\t\tget\n"
    )

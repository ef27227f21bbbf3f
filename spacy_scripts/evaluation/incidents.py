"""Score incidents from raw text: triggers, joining, dates, and joining across documents."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.dates import as_day
from ..corpus.gold.answers import Row
from ..corpus.gold.happenings import Novel, Story, read_story
from .events import share
from .experiments import Tables

Counts = tuple[int, int, int]
"""How many answers are right, how many were given, and how many there are in the gold."""

_OURS = "incidents"


def annotate_stories(nlp: Language, rows: Sequence[Row]) -> list[Doc]:
    """The articles of EventStoryLine, each with its date where that is well formed."""
    docs = list(nlp.pipe((row["text"] for row in rows), batch_size=8))
    for doc, row in zip(docs, rows, strict=True):
        doc._.date = as_day(str(row["document_date"])[:10])
    return docs


def evaluate_stories(rows: Sequence[Row], docs: Sequence[Doc]) -> Tables:
    """Triggers, joining and dates on EventStoryLine."""
    triggers, pairs, dates = (defaultdict[str, list[Counts]](list) for _ in range(3))
    for row, doc in zip(rows, docs, strict=True):
        story = read_story(row, doc)
        ours = {mention.start: found for found in doc._.incidents for mention in found.mentions}
        verbs = {event.trigger.i: event.i for event in doc._.events}
        triggers[_OURS].append(_count_triggers(story, ours))
        triggers["events alone"].append(_count_triggers(story, verbs))
        pairs[_OURS].append(_count_pairs(story, ours))
        for name, words in ("our triggers", ours), ("events", verbs):
            lemmas = {i: doc[i].lemma_.lower() for i in words}
            pairs[f"{name}, by lemma"].append(_count_pairs(story, lemmas))
        times = {i: found.time and found.time.value for i, found in ours.items()}
        dates[_OURS].append(_count_dates(story, times))
        dates["the text's own date"].append(
            _count_dates(story, dict.fromkeys(ours, doc._.date and str(doc._.date)))
        )
    return {
        f"ECB+ happenings ({len(rows)} documents)": _rows(triggers),
        "Pairs of mentions of one incident, in a document": _rows(pairs),
        "Dates of the happenings that have one": _rows(dates),
    }


def evaluate_novels(nlp: Language, novels: Sequence[Novel]) -> Tables:
    """`happened` against LitBank's marks, over all words and over verbs."""
    counts = defaultdict(list)
    for novel, doc in zip(novels, nlp.pipe((n.text for n in novels), batch_size=8), strict=True):
        marked, verbs = novel.marked(doc), {token.i for token in doc if token.pos_ == "VERB"}
        ours = {m.start for found in doc._.incidents if found.happened for m in found.mentions}
        for name, guessed, gold in (
            ("happened", ours, marked),
            ("every verb", verbs, marked),
            ("happened, verbs only", ours & verbs, marked & verbs),
        ):
            counts[name].append((len(guessed & gold), len(guessed), len(gold)))
    return {f"What really happens in LitBank ({len(novels)} documents)": _rows(counts)}


def evaluate_corpus(rows: Sequence[Row], docs: Sequence[Doc], ids: Iterable[int]) -> Tables:
    """Whether articles share an incident, given the `joined_id` of each incident in turn.

    The articles of a topic report one happening, and those of different topics never do.
    """
    joined, lemmas = defaultdict(set), defaultdict(set)
    incidents = ((i, found) for i, doc in enumerate(docs) for found in doc._.incidents)
    for (i, found), id in zip(incidents, ids, strict=True):
        joined[i].add(id)
        if found.salience == 1:
            lemmas[i].update(found.lemmas)
    counts = defaultdict(list)
    for name, keys in (_OURS, joined), ("main incidents, by lemma", lemmas):
        for i, row in enumerate(rows):
            same = {j for j in range(i) if rows[j]["topic"] == row["topic"]}
            linked = {j for j in range(i) if keys[i] & keys[j]}
            counts[name].append((len(same & linked), len(linked), len(same)))
    return {"Pairs of articles that report one incident": _rows(counts)}


def _matches(story: Story, words: Iterable[int]) -> dict[int, int]:
    """The gold mention of each word that is in one. A mention is matched at most once."""
    free, found = set(words), {}
    for n, happening in enumerate(story.happenings):
        word = next((i for i in (happening.head, *happening.words) if i in free), None)
        if word is not None:
            found[word] = n
            free.remove(word)
    return found


def _count_triggers(story: Story, words: Iterable[int]) -> Counts:
    given = story.labelled.intersection(words)
    return len(_matches(story, given)), len(given), len(story.happenings)


def _count_pairs(story: Story, incident_of: Mapping[int, Hashable]) -> Counts:
    """In the sentences that ECB+ checked. A pair with a word that it leaves unmarked is wrong."""
    words = story.checked.intersection(incident_of)
    gold = {i: story.happenings[n] for i, n in _matches(story, words).items()}
    given = [(i, j) for i, j in combinations(words, 2) if incident_of[i] == incident_of[j]]
    chains = {i: happening.chain for i, happening in gold.items() if happening.is_checked}
    right = sum(i in chains and chains[i] == chains.get(j) for i, j in given)
    checked = [happening.chain for happening in story.happenings if happening.is_checked]
    return right, len(given), sum(a == b for a, b in combinations(checked, 2))


def _count_dates(story: Story, values: Mapping[int, str | None]) -> Counts:
    """A value is right if it is the gold one, or lies within it."""
    dated = {n: h.date for n, h in enumerate(story.happenings) if h.date is not None}
    given = [(values[i], dated[n]) for i, n in _matches(story, values).items() if n in dated]
    right = sum(value.startswith(gold) for value, gold in given if value)
    return right, sum(value is not None for value, _ in given), len(dated)


def _rows(systems: Mapping[str, Sequence[Counts]]) -> list[dict[str, Any]]:
    rows = []
    for name, counts in systems.items():
        right, given, gold = np.transpose(counts)
        figures = {"precision": share(right, given), "recall": share(right, gold)}
        rows.append(
            {
                "system": name,
                "gold": int(gold.sum()),
                "given": int(given.sum()),
                **figures,
                "F1": share(2 * right, given + gold),
            }
        )
    return rows

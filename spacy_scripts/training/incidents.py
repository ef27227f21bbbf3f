"""Examples for the heads that find triggers and join mentions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby
from pathlib import Path
from typing import NamedTuple

import torch
from spacy.tokens import Doc
from torch import Tensor

from ..annotations.events import event_records
from ..annotations.records import EventRecord
from ..corpus.gold.answers import read_set
from ..corpus.gold.files import find_litbank
from ..corpus.gold.happenings import Story, read_novel, read_story
from ..data import FAST
from ..linguistics.incidents.features import find_candidates, find_pairs, pair_features
from ..linguistics.incidents.linking import Link
from ..linguistics.incidents.mentions import Mention, read_mentions
from ..linguistics.incidents.triggers import find_triggers, is_told
from ..linguistics.incidents.words import is_event_noun
from ..linguistics.parse import Parse
from ..models.incidents.links import Pairs, mention_vectors
from ..models.incidents.triggers import Words
from ..pipeline.event_extractor import EventExtractor
from .cache import cached_docs, cached_vectors
from .examples import head_reader

_UNKNOWN = -1
_SENTENCES = 8  # in one example
_NOVEL_PAIRS = 40  # from one excerpt


class _Text(NamedTuple):
    """A text with the events that the rules give it."""

    doc: Doc
    parse: Parse
    events: list[EventRecord]
    vectors: Tensor


@head_reader("spacy_scripts.Triggers.v1", head="triggers")
def read_triggers(
    gold: str, answers: str, split: str, host: str, cache: str | None
) -> Iterator[Words]:
    """ECB+ says which words are triggers, and LitBank which happened. Each hints at the other."""
    for text, story in _stories(answers, split, host, cache):
        yield from _words(text, _story_labels(text, story), (True, False))
    for text, marked in _novels(gold, split, host, cache):
        yield from _words(text, _novel_labels(text, marked), (False, True))


@head_reader("spacy_scripts.MentionPairs.v1", head="links")
def read_pairs(
    gold: str, answers: str, split: str, host: str, cache: str | None
) -> Iterator[Pairs]:
    """The pairs that ECB+ checked, and a novel's verbs: narration seldom repeats itself."""
    for text, story in _stories(answers, split, host, cache):
        by_rules, at = find_triggers(text.parse, text.events), {h.head: h for h in story.happenings}
        mentions = read_mentions(text.parse, text.events, {i: by_rules.get(i, True) for i in at})
        labels = {
            (i, j): a.chain == b.chain
            for (i, a), (j, b) in combinations(enumerate(at[m.trigger] for m in mentions), 2)
            if (a.is_checked and b.is_checked) or (a.is_chained and b.is_chained)
        }
        yield from _pairs(text, mentions, labels, True)
    for text, marked in _novels(gold, split, host, cache):
        mentions = read_mentions(text.parse, text.events, dict.fromkeys(marked, True))
        verbs = [mention for mention in mentions if not mention.is_noun]
        units = torch.nn.functional.normalize(text.vectors[[m.trigger for m in verbs]].float())
        pairs = find_pairs(text.parse, verbs, units.numpy())
        pairs.sort(key=lambda pair: -float(units[pair[0]] @ units[pair[1]]))
        yield from _pairs(text, verbs, dict.fromkeys(pairs[:_NOVEL_PAIRS], False), False)


def _read(texts: Sequence[str], host: str, cache: str | None) -> Iterator[_Text]:
    extractor = EventExtractor(weights=FAST)
    for doc in map(extractor, cached_docs(texts, host, cache)):
        yield _Text(doc, Parse(doc), event_records(doc), cached_vectors(doc, cache))


def _stories(
    answers: str, split: str, host: str, cache: str | None
) -> Iterator[tuple[_Text, Story]]:
    rows = read_set(Path(answers), "eventstoryline", split)
    for row, text in zip(rows, _read([row["text"] for row in rows], host, cache), strict=True):
        yield text, read_story(row, text.doc)


def _novels(
    gold: str, split: str, host: str, cache: str | None
) -> Iterator[tuple[_Text, set[int]]]:
    novels = list(map(read_novel, find_litbank(Path(gold, "litbank", "events"), "*.tsv", split)))
    for novel, text in zip(novels, _read([n.text for n in novels], host, cache), strict=True):
        yield text, novel.marked(text.doc)


def _story_labels(text: _Text, story: Story) -> dict[int, tuple[int, int]]:
    """Whether a trigger happened is known where its place in time and the rules agree."""
    told = find_triggers(text.parse, text.events) | {e.trigger: is_told(e) for e in text.events}
    labels = {i: (0, _UNKNOWN if told.get(i) else 0) for i in story.labelled}
    for happening in story.happenings:
        labels |= dict.fromkeys(happening.words, (_UNKNOWN, _UNKNOWN))
    for happening in story.happenings:
        verdicts = {happening.happened, told.get(happening.head, True)}
        happened = _UNKNOWN if verdicts in ({True, False}, {True, None}) else int(True in verdicts)
        labels[happening.head] = 1, happened
    return labels


def _novel_labels(text: _Text, marked: set[int]) -> dict[int, tuple[int, int]]:
    """An unmarked verb or noun of action may tell of something that did not happen."""
    parse, verbs = text.parse, {event.trigger for event in text.events}
    return {
        i: (1, 1)
        if i in marked
        else (_UNKNOWN if pos == "VERB" or i in verbs or is_event_noun(parse.lemmas[i]) else 0, 0)
        for i, pos in enumerate(parse.pos)
    }


def _words(
    text: _Text, labels: Mapping[int, tuple[int, int]], is_gold: tuple[bool, bool]
) -> Iterator[Words]:
    rows = [
        row
        for row in zip(*find_candidates(text.parse, text.events), strict=True)
        if row[0] in labels
    ]
    for _, part in groupby(rows, lambda row: text.parse.sentences[row[0]] // _SENTENCES):
        words, heads, features = map(list, zip(*part, strict=True))
        answers = torch.tensor([labels[i] for i in words])
        yield Words(text.vectors[words], text.vectors[heads], features, answers, is_gold)


def _pairs(
    text: _Text, mentions: Sequence[Mention], labels: Mapping[Link, bool], is_gold: bool
) -> Iterator[Pairs]:
    if labels:
        features = [pair_features(text.parse, mentions[i], mentions[j]) for i, j in labels]
        yield Pairs(
            mention_vectors(text.vectors, [mention.trigger for mention in mentions]),
            torch.tensor(list(labels)),
            torch.tensor(features, dtype=torch.float32),
            torch.tensor(list(labels.values())),
            is_gold,
        )

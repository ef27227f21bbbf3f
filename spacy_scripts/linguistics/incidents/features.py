"""What the parse tells the learned heads about a trigger, and about a pair of mentions."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...annotations.labels import Modality
from ...annotations.records import EventRecord
from ..parse import Parse
from .linking import (
    MAX_SENTENCES,
    MISHAPS,
    Link,
    compare_participants,
    compare_times,
    is_retold,
)
from .mentions import Mention
from .settings import is_story
from .words import COMMON_VERBS, GENERAL_NOUNS, is_event_noun

_OPEN_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
_MARKERS = frozenset({"aux", "auxpass", "neg", "mark", "det", "advmod", "prt"})
_MAX_MARKERS = 4
_WINDOW = 256  # the earlier mentions among which the nearest in meaning are sought
_NEAREST = 3
_SAME_KIND = 3


class Candidates(NamedTuple):
    """The words that may be triggers, with the head and the features of each."""

    words: list[int]
    heads: list[int]
    features: list[list[str]]


def find_candidates(parse: Parse, events: Sequence[EventRecord], nouns: bool = True) -> Candidates:
    """The triggers of the events and, with `nouns`, every other open-class word."""
    event_at = {event.trigger: event for event in events}
    words = sorted(event_at)
    if nouns:
        words = [i for i, pos in enumerate(parse.pos) if pos in _OPEN_CLASSES or i in event_at]
    features = [_word_features(parse, i, event_at) for i in words]
    return Candidates(words, [parse.heads[i] for i in words], features)


def _word_features(parse: Parse, i: int, event_at: dict[int, EventRecord]) -> list[str]:
    tags, deps, head = parse.tags, parse.deps, parse.heads[i]
    found = ["tag " + tags[i], "dep " + deps[i], "head " + tags[head]]
    if (event := event_at.get(i)) is not None:
        stance = _stance(event)
        found += ["event " + stance, f"{tags[i]} {stance}", "verb " + parse.lemmas[i]]
        for role, phrase, *_ in event.arguments[:4]:
            word = parse.lower[phrase[2]]
            is_closed = tags[phrase[2]] == "PRP" or role == "time"
            found.append(f"{role} {word if is_closed else tags[phrase[2]]}")
        if deps[i] != "ROOT":
            found += [f"{tags[i]} {deps[i]} {tags[head]}", "below " + parse.lemmas[head]]
    elif is_event_noun(parse.lemmas[i]):
        found.append("listed")
    if (above := event_at.get(head) or event_at.get(parse.heads[head])) and head != i:
        found.append(f"under {_stance(above)} {tags[above.trigger]}")
    for child in parse.children[i][: 2 * _MAX_MARKERS]:
        if deps[child] in _MARKERS:
            found.append(f"{deps[child]} {parse.lower[child]}")
    return found


def _stance(event: EventRecord) -> str:
    """The rules' verdict. "Generic" is the head's own, and was "asserted" before it."""
    if event.negated:
        return "negated"
    return "asserted" if event.modality == Modality.GENERIC else str(event.modality)


def find_pairs(parse: Parse, mentions: Sequence[Mention], units: NDArray[np.float32]) -> list[Link]:
    """Each mention with the last few of its kind and those whose unit vectors are nearest."""
    pairs = []
    of_kind: dict[str, list[int]] = defaultdict(list)
    mishaps: list[int] = []
    sentences = [parse.sentences[mention.trigger] for mention in mentions]
    for i, mention in enumerate(mentions):
        start = max(i - _WINDOW, 0)
        nearest = start + np.argsort(units[start:i] @ units[i])[-_NEAREST:]
        earlier = {*of_kind[mention.kind][-_SAME_KIND:], *nearest.tolist()}
        if mention.lemma in GENERAL_NOUNS:
            earlier.update(mishaps[-2:], mishaps[:1])
        pairs += [(j, i) for j in sorted(earlier) if sentences[i] - sentences[j] <= MAX_SENTENCES]
        of_kind[mention.kind].append(i)
        if mention.kind in MISHAPS:
            mishaps.append(i)
    return pairs


def pair_features(parse: Parse, first: Mention, second: Mention) -> list[float]:
    """Numbers from -1 to 1 that tell whether two mentions are of one happening."""
    distance = parse.sentences[second.trigger] - parse.sentences[first.trigger]
    shared, differing = compare_participants(parse, first, second)
    plural = [parse.tags[mention.trigger] == "NNS" for mention in (first, second)]
    same_kind = first.kind == second.kind
    are_verbs = not (first.is_noun or second.is_noun)
    is_general = second.lemma in GENERAL_NOUNS and second.is_definite
    return [
        *(first.lemma == second.lemma, same_kind, first.lemma[:4] == second.lemma[:4]),
        same_kind and is_retold(parse, first, second),
        is_general and first.kind in MISHAPS,
        first.lemma in GENERAL_NOUNS or second.lemma in GENERAL_NOUNS,
        *(first.is_noun, second.is_noun, are_verbs, second.is_definite, second.is_new),
        *(plural[0] != plural[1], first.happened != second.happened),
        *(distance == 0, distance == 1, parse.heads[first.trigger] == second.trigger),
        parse.heads[second.trigger] == first.trigger,
        *(min(shared, 2) / 2, min(differing, 2) / 2, are_verbs and shared > differing),
        compare_times(parse, first.time, second.time),
        first.lemma in COMMON_VERBS or second.lemma in COMMON_VERBS,
        are_verbs and parse.cached(is_story),
    ]

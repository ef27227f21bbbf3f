"""Describe mentions and pairs of mentions as arrays, for training and for inference alike."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..parse import Parse
from .candidates import Choice, initials
from .lexicon import Lexicon
from .mentions import Mention
from .places import NOBODY, Place

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

_COLUMNS = (
    "index start end sentence block turn head governor verb subject speaker previous following "
    "word text modifier given initials title role lemma speaker_word previous_word".split()
)
"""What is compared of two mentions. Tokens count from 1 and words are hashed: 0 is "none"."""

_SAME = "governor verb subject speaker word text modifier given initials title role lemma".split()
_MATCHES = [
    *((column, column) for column in (*_SAME, "speaker_word")),
    *((column, "head") for column in ("governor", "subject", "speaker", "previous", "following")),
    ("head", "governor"),
    ("head", "subject"),
    ("speaker", "previous"),
    ("previous", "speaker"),
    ("word", "given"),
    ("given", "word"),
    ("word", "modifier"),
    ("speaker_word", "word"),
    ("previous_word", "word"),
    ("previous_word", "speaker_word"),
    ("speaker_word", "previous_word"),
]
"""Columns of the mention and of its candidate that may be equal."""

_GAPS = [
    *(("index", "index", gap) for gap in (0, 2, 3, 4, 6, 9, 13, 20, 32, 64, 150)),
    *(("start", "end", gap) for gap in (0, 1, 2, 4, 8, 16, 32)),
    *(("sentence", "sentence", gap) for gap in (0, 1, 2, 3, 5, 9)),
    *(("turn", "turn", gap) for gap in (0, 1, 2, 3, 4)),
    ("end", "start", 1),
    ("end", "end", 1),
    ("start", "start", 1),
    ("block", "block", 1),
]
"""Columns whose difference may reach a threshold."""

_RANKS = np.array([1, 2, 3, 4, 6, 9])
_LEFT, _RIGHT = (
    np.array([_COLUMNS.index(test[side]) for test in (*_MATCHES, *_GAPS)]) for side in (0, 1)
)
_THRESHOLDS = np.array([gap for _, _, gap in _GAPS])
_BUCKETS = "0122333344444444" + "5" * 16

PAIR_WIDTH = len(_MATCHES) + len(_GAPS) + len(_RANKS) + 3


class MentionTable(NamedTuple):
    """A row for each mention.

    labels: categories, each to be embedded. keys: `_COLUMNS`.
    values: whether it is a person, whether feminine, and its word's vector.
    """

    labels: list[tuple[str, ...]]
    keys: Ints
    values: Floats


class Pairs(NamedTuple):
    """Each mention with each of its candidates; `starts` has each mention's first pair."""

    mentions: Ints
    candidates: Ints
    starts: Ints
    sizes: Ints


def describe_mentions(
    parse: Parse, mentions: list[Mention], places: list[Place], lexicon: Lexicon
) -> MentionTable:
    """Everything that the ranker knows of each mention by itself."""
    lower, deps, heads, lemmas = parse.lower, parse.deps, parse.heads, parse.lemmas
    padded = [*lower, ""]
    words = {mention.head: hash(mention.word) for mention in reversed(mentions)}
    history: dict[str, tuple[int, int]] = {}
    labels = []
    keys: list[int] = []
    for i, (mention, place) in enumerate(zip(mentions, places, strict=True)):
        (manner, turn, speaker, previous, following), verb, subject, addresses = place
        start, end, head, word = mention.start, mention.end, mention.head, mention.word
        governor, sentence, role = heads[head], parse.sentences[head], deps[head]
        count, latest = history.get(word, (0, NOBODY))
        history[word] = count + 1, sentence
        modified = head > start and deps[head - 1] in ("amod", "compound", "nummod")
        children = parse.children[head]
        labels.append(
            (
                mention.kind + parse.tags[head],
                word if mention.kind == "noun" else lower[head] if not mention.name else "",
                lower[start] if start < head and not mention.name else "",
                role,
                deps[governor],
                lemmas[governor],
                parse.tags[verb] + deps[verb],
                padded[start - 1],
                padded[end],
                deps[children[-1]] if children else "",
                deps[parse.children[verb][-1]] if parse.children[verb] else "",
                mention.gender + "+" * len(mention.name) + "." * bool(mention.title),
                manner + "!" * addresses,
                _BUCKETS[min(count, 31)],
                _BUCKETS[min(sentence - latest, 31)] if count else "",
                _BUCKETS[min(max(start - parse.sentence_starts[sentence], 0), 31)],
            )
        )
        keys += (
            *(i, start, end, sentence, parse.blocks[head], turn),
            *(head + 1, governor + 1, verb + 1, subject + 1),
            *(speaker + 1, previous + 1, following + 1),
            hash(word),
            hash(tuple(lower[max(start, head - 8) : head + 1])),
            hash(lower[head - 1]) if modified else 0,
            hash(mention.name[0]) if mention.name else 0,
            hash(initials(mention)) if mention.name else 0,
            hash(mention.title),
            hash(role),
            hash(lemmas[verb]),
            words.get(speaker, 0),
            words.get(previous, 0),
        )
    values = np.empty((len(mentions), 2 + lexicon.vectors.shape[1]), dtype=np.float32)
    values[:, 0] = [mention.person for mention in mentions]
    values[:, 1] = [mention.feminine for mention in mentions]
    values[:, 2:] = lexicon.vectors[[mention.entry for mention in mentions]]
    return MentionTable(labels, np.array(keys, dtype=np.int64).reshape(-1, len(_COLUMNS)), values)


def list_pairs(choices: list[Choice]) -> Pairs:
    """Flatten mentions and their candidates into pairs."""
    sizes = np.array([len(found) for _, found in choices], dtype=np.int64)
    mentions = np.array([i for i, _ in choices], dtype=np.int64).repeat(sizes)
    candidates = np.array([j for _, found in choices for j in found], dtype=np.int64)
    return Pairs(mentions, candidates, sizes.cumsum() - sizes, sizes)


def describe_pairs(table: MentionTable, pairs: Pairs) -> Floats:
    """`(pairs, PAIR_WIDTH)`: what matches, how far apart they are, and how well they agree."""
    ours = table.keys[:, _LEFT][pairs.mentions]
    difference = ours - table.keys[:, _RIGHT][pairs.candidates]
    ranks = (pairs.starts + pairs.sizes).repeat(pairs.sizes) - np.arange(len(ours))
    agreement = table.values[pairs.mentions] * table.values[pairs.candidates]
    split = len(_MATCHES)
    parts = [
        (difference[:, :split] == 0) & (ours[:, :split] != 0),
        difference[:, split:] >= _THRESHOLDS,
        ranks[:, None] > _RANKS,
        agreement[:, :2],
        agreement[:, 2:].sum(axis=1, keepdims=True),
    ]
    return np.concatenate(parts, axis=1, dtype=np.float32)

"""Describe mentions and pairs of mentions as arrays, for training and for inference alike."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..parse import Parse
from .candidates import Choice, initials
from .lexicon import Lexicon
from .mentions import Mention
from .places import NOBODY, Place
from .words import ANIMALS, COLLECTIVES, INSTITUTIONS

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Keys = NDArray[np.int32]

_COLUMNS = (
    "index start end sentence block turn head governor verb subject speaker previous following "
    "word text modifier given initials title role lemma speaker_word previous_word "
    "owner subject_word is_subject is_full".split()
)
"""What is compared of two mentions. Tokens count from 1 and words are hashed: 0 is "none"."""

_SAME = "governor verb subject speaker word text modifier given initials title role lemma".split()
_MATCHES = [
    *((column, column) for column in (*_SAME, "speaker_word", "owner", "subject_word")),
    *((column, "head") for column in ("governor", "subject", "speaker", "previous", "following")),
    ("head", "governor"),
    ("head", "subject"),
    ("speaker", "previous"),
    ("previous", "speaker"),
    ("word", "given"),
    ("given", "word"),
    ("word", "modifier"),
    ("word", "owner"),
    ("owner", "word"),
    ("subject_word", "word"),
    ("word", "subject_word"),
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
_COMPARED = [*_MATCHES, *(gap[:2] for gap in _GAPS)]
_LEFT, _RIGHT = np.transpose([[_COLUMNS.index(column) for column in pair] for pair in _COMPARED])
_THRESHOLDS = np.array([gap for _, _, gap in _GAPS], dtype=np.int32)
_COUNTED = [_COLUMNS.index(column) for column in ("is_subject", "is_full")]
_SAME_WORD = _MATCHES.index(("word", "word"))
_BUCKETS = {n: str(n.bit_length()) for n in range(16)}
_MODIFIERS = frozenset(["amod", "compound", "nummod"])
_CLASSES = (
    dict.fromkeys(ANIMALS, "animal")
    | dict.fromkeys(COLLECTIVES, "group")
    | dict.fromkeys(INSTITUTIONS, "institution")
)
_NEUTRAL = {"she": "he", "her": "him", "his": "him", "hers": "him", "herself": "himself"}
"""The ranker sees whether genders agree, not which they are, so it treats both alike."""
_COMPLEMENTS = frozenset("acomp attr ccomp dobj xcomp".split())
_STRETCH = 200

PAIR_WIDTH = len(_MATCHES) + len(_GAPS) + len(_RANKS) + 3 * (len(_COUNTED) + 1) + 3


class MentionTable(NamedTuple):
    """A row for each mention.

    labels: categories, each to be embedded. keys: `_COLUMNS`.
    values: whether it is a person, how sure its gender is, and its word's vector.
    feminine: from -1 to 1. context: the encoder's vector of its head, if a ranker reads it.
    """

    labels: list[tuple[str, ...]]
    keys: Keys
    values: Floats
    feminine: Floats
    context: Any = None

    @property
    def is_full(self) -> NDArray[np.bool_]:
        """Whether each mention has a name or a noun."""
        return self.keys[:, _COLUMNS.index("is_full")] > 0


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
    feminine = np.array([mention.feminine for mention in mentions], dtype=np.float32)
    values = np.empty((len(mentions), 2 + lexicon.vectors.shape[1]), dtype=np.float32)
    values[:, 0] = [mention.person for mention in mentions]
    values[:, 1] = np.abs(feminine)
    values[:, 2:] = lexicon.vectors[[mention.entry for mention in mentions]]
    labels, keys = _label_mentions(parse, mentions, places), _key_mentions(parse, mentions, places)
    return MentionTable(labels, keys, values, feminine)


def _label_mentions(
    parse: Parse, mentions: list[Mention], places: list[Place]
) -> list[tuple[str, ...]]:
    deps, neutral = parse.deps, _NEUTRAL.get
    lower = [*map(neutral, parse.lower, parse.lower), ""]
    frames = {verb: _frame(parse, verb) for verb in {place.verb for place in places}}
    tenses = _tenses(parse)
    history: dict[str, tuple[int, int]] = {}
    labels: list[tuple[str, ...]] = []
    for mention, (voice, verb, _, addresses) in zip(mentions, places, strict=True):
        start, head, word, name = mention.start, mention.head, mention.word, mention.name
        governor, sentence, children = (
            parse.heads[head],
            parse.sentences[head],
            parse.children[head],
        )
        count, latest = history.get(word, (0, NOBODY))
        history[word] = count + 1, sentence
        gender = neutral(mention.gender, mention.gender)
        form, predicate, complements, conjunction = frames[verb]
        labels.append(
            (
                neutral(mention.kind, mention.kind) + parse.tags[head],
                word if mention.kind == "noun" else "" if name else lower[head],
                lower[start] if start < head and not name else "",
                deps[head],
                deps[governor],
                parse.lemmas[governor],
                form,
                predicate,
                complements,
                conjunction,
                tenses[head // _STRETCH],
                lower[start - 1],
                lower[mention.end],
                deps[children[-1]] if children else "",
                gender + "+" * len(name) + "." * bool(mention.title)
                if name
                else _CLASSES.get(word, gender),
                "address" if addresses else voice.manner,
                _BUCKETS.get(count, "far"),
                _BUCKETS.get(sentence - latest, "far") if count else "",
                _BUCKETS.get(start - parse.sentence_starts[sentence], "far"),
            )
        )
    return labels


def _key_mentions(parse: Parse, mentions: list[Mention], places: list[Place]) -> Keys:
    lower, deps = parse.lower, parse.deps
    words = {mention.head: hash(mention.word) for mention in reversed(mentions)}
    owners = {parse.heads[head]: word for head, word in words.items() if deps[head] == "poss"}
    keys: list[int] = []
    for i, (mention, (voice, verb, subject, _)) in enumerate(zip(mentions, places, strict=True)):
        start, head, name = mention.start, mention.head, mention.name
        word = hash(mention.word)
        keys += (
            i,
            start,
            mention.end,
            parse.sentences[head],
            parse.blocks[head],
            voice.turn,
            head + 1,
            parse.heads[head] + 1,
            verb + 1,
            subject + 1,
            voice.speaker + 1,
            voice.previous + 1,
            voice.following + 1,
            word,
            hash(" ".join(lower[max(start, head - 8) : head + 1]) if start < head else lower[head]),
            hash(lower[head - 1]) if start < head and deps[head - 1] in _MODIFIERS else 0,
            hash(name[0]) if name else 0,
            hash(initials(mention)) if name else 0,
            hash(mention.title),
            hash(deps[head]),
            hash(parse.lemmas[verb]),
            words.get(voice.speaker, 0),
            words.get(voice.previous, 0),
            owners.get(head, 0),
            words.get(subject, 0) if subject != head else 0,
            subject == head,
            mention.kind in ("name", "noun", "coordination"),
        )
    return np.fromiter(keys, np.int64, len(keys)).astype(np.int32).reshape(-1, len(_COLUMNS))


def _frame(parse: Parse, verb: int) -> tuple[str, str, str, str]:
    """A verb and its complements, which tell "it is clear that..." from "it is broken"."""
    complements = [child for child in parse.children[verb] if parse.deps[child] in _COMPLEMENTS]
    link = parse.child(verb, "mark")
    return (
        parse.tags[verb] + parse.deps[verb],
        parse.lemmas[complements[0] if complements and parse.pos[verb] == "AUX" else verb],
        " ".join([parse.deps[child] for child in complements[:3]]),
        "" if link is None else parse.lower[link],
    )


def _tenses(parse: Parse) -> list[str]:
    """How much of each stretch of text is in the past, which tells a story from a talk."""
    stretches = (parse.tags[at : at + _STRETCH] for at in range(0, len(parse), _STRETCH))
    counts = ((tags.count("VBD"), tags.count("VBZ") + tags.count("VBP")) for tags in stretches)
    return [str(3 * past // (past + present + 1)) for past, present in counts]


def list_pairs(choices: list[Choice]) -> Pairs:
    """Flatten mentions and their candidates into pairs."""
    sizes = np.array([len(found) for _, found in choices], dtype=np.int64)
    mentions = np.array([i for i, _ in choices], dtype=np.int64).repeat(sizes)
    candidates = np.array([j for _, found in choices for j in found], dtype=np.int64)
    return Pairs(mentions, candidates, sizes.cumsum() - sizes, sizes)


def describe_pairs(table: MentionTable, pairs: Pairs) -> Floats:
    """`(pairs, PAIR_WIDTH)`: what matches, how far apart they are, and how well they agree."""
    mentions, candidates, starts, sizes = pairs
    ours = table.keys[mentions[starts]].T[_LEFT].repeat(sizes, axis=1)
    theirs = np.ascontiguousarray(table.keys[candidates].T)
    difference = ours - theirs[_RIGHT]
    split = len(_MATCHES)
    matches = (difference[:split] == 0) & (ours[:split] != 0)
    # How many nearer candidates there are: subjects, not pronouns, with the same word, and all.
    ends = (starts + sizes).repeat(sizes)
    totals = np.vstack([theirs[_COUNTED], matches[_SAME_WORD]]).cumsum(axis=1)
    nearer = totals[:, ends - 1] - totals
    agreement = table.values[mentions] * table.values[candidates]
    parts = [
        matches,
        *(nearer > count for count in (0, 1, 3)),
        difference[split:] >= _THRESHOLDS[:, None],
        ends - np.arange(len(ends)) > _RANKS[:, None],
        agreement[:, 0],
        table.feminine[mentions] * table.feminine[candidates],
        np.einsum("ij->i", agreement[:, 2:]),
    ]
    return np.vstack(parts, dtype=np.float32).T

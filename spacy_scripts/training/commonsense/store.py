"""Choose the well-formed sentences among the pairs, and say who can fill their slots."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from ...annotations.records import EventTuple
from ...annotations.story import LIGHT_PREDICATES
from ...corpus.gold.answers import Row
from ...corpus.gold.commonsense import Pair
from ...models.commonsense.store import STORED_RELATIONS, Contents, Tail
from ...reasoning.english.conjugation import base_of, past
from ...reasoning.english.participants import Kind, is_name, kind_of
from ...reasoning.english.realisation import PARTICLES
from ...reasoning.english.roles import FIRST, SECOND

_MAX_WORDS = 6
_LEAST_COUNT = 3
_PLAIN = re.compile(rf"[A-Z][a-z]+(?:'s)?(?: (?:{FIRST}|{SECOND}|[a-z]+)(?:'s)?)+\.")
_VAGUE = frozenset(
    """he she they them him her i me my we us our you your and or but thing something that this
    these those there so person etc one's very really such which what self is are has""".split()
)
_DETERMINERS = frozenset("a an the his its some another".split())
_UNFINISHED = _DETERMINERS | frozenset("to of for with at from as be have was felt by not".split())
_FEELING = re.compile(rf"({FIRST}|{SECOND}) felt (\w+)\.")
_BLANK = re.compile(r"\b(some)?thing\b")
_UNSEEMLY = re.compile(r"\b(sex|rape|rapist|suicid|kill\w* himself|horny|aroused|gay|retard)")
# WordNet's classes of verbs that take a body or a mind, and those that take an institution too.
_BODILY = frozenset("body consumption contact emotion motion perception".split())


def is_well_formed(pair: Pair) -> bool:
    """Whether a tail is short, whole and in the past tense."""
    words = pair.tail.lower()[:-1].split()
    length = len(words) - 2 * (words[1:3] == ["wanted", "to"])
    return bool(
        _PLAIN.fullmatch(pair.tail)
        and length <= _MAX_WORDS
        and any(word == past(base_of(word) or "") or word == "were" for word in words[1:4])
        and _VAGUE.isdisjoint(words)
        and words[-1] not in _UNFINISHED
        and max(pair.tail.count(FIRST), pair.tail.count(SECOND)) < 2
        and (words[0] in ("john", "tom") or not is_name(words[0]))
        and not (_BLANK.search(pair.head) or _UNSEEMLY.search(pair.tail))
    )


def choose_contents(
    pairs: Sequence[Pair],
    synsets: Iterable[Row],
    common_words: Container[str],
    read_events: Callable[[Sequence[str]], Mapping[str, EventTuple]],
) -> Contents:
    """The written pairs, and the others whose tail is well formed and recurs.

    `read_events` gives each sentence's first event.
    """
    pairs = [pair for pair in pairs if pair.relation in STORED_RELATIONS]
    counts = Counter(pair.tail for pair in pairs)
    bare = _lack_determiner(counts)

    def is_fit(pair: Pair) -> bool:
        words = pair.tail.lower()[:-1].split()
        return pair.source == "written" or (
            counts[pair.tail] >= _LEAST_COUNT
            and is_well_formed(pair)
            and pair.tail not in bare
            and all(word.removesuffix("'s") in common_words for word in words)
        )

    pairs = list(filter(is_fit, pairs))
    events = dict(read_events(sorted({text for pair in pairs for text in pair[:2]})))
    for pair in pairs:
        if feeling := _FEELING.fullmatch(pair.tail):  # a parser takes some of these for verbs
            events[pair.tail] = f"feel_{feeling[2]}", feeling[1].lower(), None
    grouped = defaultdict(list)
    for pair in pairs:
        predicate, subject, object_ = events[pair.tail]
        leads = pair.tail.lower().startswith(subject or object_ or "?")
        if leads and (object_ or predicate not in LIGHT_PREDICATES):
            grouped[pair.tail, pair.relation].append(pair)
    classes = {
        lemma: synset["category"]
        for synset in synsets
        for lemma, sense in zip(synset["lemmas"], synset["sense_numbers"], strict=True)
        if sense == 1
    }
    tails: list[Tail] = []
    follows: dict[str, list[int]] = defaultdict(list)
    for (sentence, relation), seen in grouped.items():
        source = Counter(pair.source for pair in seen).most_common(1)[0][0]
        kinds = sorted(kind.value for kind in _kinds(seen, source, events, classes))
        for head in dict.fromkeys(pair.head for pair in seen):
            follows[head].append(len(tails))
        tails.append(Tail(sentence, events[sentence], relation, source, kinds))
    follows = {head: some for head, some in follows.items() if len(some) > 1}
    return Contents(
        list(follows), [events[head][0] for head in follows], list(follows.values()), tails
    )


def _kinds(
    seen: Sequence[Pair], source: str, events: Mapping[str, EventTuple], classes: Mapping[str, str]
) -> set[Kind]:
    """An "it" is like the subjects of its heads. Another slot takes what its verb allows."""
    sentence = seen[0].tail
    if sentence.startswith(("It ", "Its ")):
        heads = (events[pair.head] for pair in seen)
        return {kind_of(subject or object_ or "it") for _, subject, object_ in heads}
    slot = re.search(rf"\b(?:({FIRST}|{SECOND}|[Hh]is)|its?)\b", sentence)
    if slot and not slot[1]:
        return set(Kind)
    predicate = events[sentence][0].removeprefix("not_").removeprefix("want_")
    verb_class = classes.get(predicate.partition("_")[0], "emotion")
    if source in ("attribute", "reaction") or " his " in sentence or sentence.startswith("His"):
        return {Kind.PERSON}
    return {Kind.PERSON, Kind.ANIMAL if verb_class in _BODILY else Kind.INSTITUTION}


def _lack_determiner(sentences: Iterable[str]) -> set[str]:
    """Those like "John bought ticket.", whose last word nearly always has a determiner."""
    determined: Counter[str] = Counter()
    bare = defaultdict(set)
    for sentence in sentences:
        words = sentence[:-1].split()
        verb = 3 if words[1:3] == ["wanted", "to"] else 1
        if len(words) > verb + 1:
            determined[words[-1]] += words[-2] in _DETERMINERS
            if len(words) == verb + 2 or words[-2] in PARTICLES:
                bare[words[-1]].add(sentence)
    return {s for word, some in bare.items() if determined[word] > 1.5 * len(some) for s in some}

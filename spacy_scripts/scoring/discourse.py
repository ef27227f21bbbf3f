"""Score explicit discourse relations against labelled ones."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ..annotations.records import DiscourseRecord, Ranges
from ..linguistics.discourse.clauses import is_word
from ..linguistics.discourse.senses import level_two
from ..linguistics.parse import Parse, depths
from .intervals import Estimate, bootstrap

_OVERLAP = 0.7
_HEADLESS = ("PUNCT", "SPACE", "CCONJ", "INTJ")


class GoldRelation(NamedTuple):
    """A labelled explicit relation over a Doc's tokens. A part that is unknown is empty."""

    connective: tuple[int, ...]
    senses: Sequence[str]
    arg1: Sequence[int]
    arg2: Sequence[int]


class Figure(NamedTuple):
    """A measure, and how many items it was taken on."""

    estimate: Estimate
    items: int


def argument_head(parse: Parse, tokens: Iterable[int], connective: Sequence[int]) -> int | None:
    """The word of an argument that is nearest to a root; the first if several are.

    The connective heads nothing. Neither does a "well" or "and" that opens the argument,
    which spaCy often attaches above the clause that follows.
    """
    pos = parse.pos
    words = (i for i in tokens if pos[i] not in _HEADLESS and i not in connective)
    return min(words, key=parse.cached(depths).__getitem__, default=None)


def arguments_overlap(parse: Parse, relation: DiscourseRecord, label: GoldRelation) -> bool:
    """Whether the words of each argument match the labelled ones with an F1 of 70%."""
    pairs = ((relation.arg1, label.arg1), (relation.arg2, label.arg2))
    return all(_word_f1(parse, _tokens(ours), theirs) >= _OVERLAP for ours, theirs in pairs)


def count_relations(
    parse: Parse, found: Sequence[DiscourseRecord], gold: Sequence[GoldRelation]
) -> Counter[str]:
    """One document's counts. A connective with several labels may match any of them."""
    labels: dict[tuple[int, ...], list[GoldRelation]] = {}
    for label in gold:
        if label.connective:
            labels.setdefault(label.connective, []).append(label)
    counts = _count_connectives(found, labels) + _count_pairs(found, gold)
    for relation in found:
        matching = labels.get(tuple(relation.connective), [])
        counts.update(_check_sense(relation, matching))
        checks = [_check_arguments(parse, relation, label) for label in matching if label.arg1]
        if checks:
            counts.update(["with arguments", *max(checks, key=len)])
    return counts


def summarise(documents: Sequence[Counter[str]]) -> dict[str, Figure]:
    """Each measure that the labels allow, with its interval over documents."""
    ratios = {
        "connective precision": (["detected"], ["found"]),
        "connective recall": (["detected"], ["gold"]),
        "connective F1": (["detected", "detected"], ["found", "gold"]),
        "level-2 sense": (["sense"], ["with sense"]),
        "Arg1 head": (["arg1"], ["with arguments"]),
        "Arg2 head": (["arg2"], ["with arguments"]),
        "both heads": (["both"], ["with arguments"]),
        "both arguments, 70% overlap": (["overlap"], ["with arguments"]),
        "both heads inside the arguments": (["inside"], ["with arguments"]),
        "argument pairs linked": (["linked"], ["pairs"]),
        "level-2 sense of linked pairs": (["linked sense"], ["linked with sense"]),
    }
    if not any(counts["gold"] for counts in documents):
        ratios = {name: sides for name, sides in ratios.items() if "connective" not in name}
    figures = {}
    for name, sides in ratios.items():
        rows = [[sum(counts[key] for key in side) for side in sides] for counts in documents]
        if items := sum(counts[sides[1][-1]] for counts in documents):
            figures[name] = Figure(bootstrap(rows, lambda sums: sums[0] / max(sums[1], 1)), items)
    return figures


def _count_connectives(
    found: Sequence[DiscourseRecord], labels: Mapping[tuple[int, ...], Sequence[GoldRelation]]
) -> Counter[str]:
    """Where connectives are labelled without their relations, each half of a pair is one."""
    connectives = [tuple(relation.connective) for relation in found]
    if labels and not any(label.arg1 for group in labels.values() for label in group):
        connectives = [half for tokens in connectives for half in _runs(tokens)]
    detected = sum(tokens in labels for tokens in connectives)
    return Counter(found=len(connectives), gold=len(labels), detected=detected)


def _count_pairs(found: Sequence[DiscourseRecord], gold: Sequence[GoldRelation]) -> Counter[str]:
    """How many labelled pairs of arguments hold a relation's two heads, in either order."""
    pairs: dict[frozenset[tuple[int, ...]], list[GoldRelation]] = {}
    for label in gold:
        if label.arg1:
            pairs.setdefault(frozenset([tuple(label.arg1), tuple(label.arg2)]), []).append(label)
    by_head: dict[int, list[tuple[int, DiscourseRecord]]] = {}
    for relation in found:
        by_head.setdefault(relation.arg1_head, []).append((relation.arg2_head, relation))
        by_head.setdefault(relation.arg2_head, []).append((relation.arg1_head, relation))
    counts = Counter(pairs=len(pairs))
    for labels in pairs.values():
        first, second = labels[0].arg1, set(labels[0].arg2)
        links = [link for i in first for other, link in by_head.get(i, ()) if other in second]
        if links:
            checks = max((_check_sense(link, labels) for link in links), key=len)
            counts.update(["linked", *(f"linked {name}" for name in checks)])
    return counts


def _check_sense(relation: DiscourseRecord, labels: Sequence[GoldRelation]) -> list[str]:
    senses = {level_two(sense) for label in labels for sense in label.senses if "." in sense}
    passed = {"with sense": bool(senses), "sense": level_two(relation.sense) in senses}
    return [name for name, right in passed.items() if right]


def _check_arguments(parse: Parse, relation: DiscourseRecord, label: GoldRelation) -> list[str]:
    """The names of the checks that the relation passes."""
    pairs = [(_tokens(relation.arg1), label.arg1), (_tokens(relation.arg2), label.arg2)]
    heads = [
        len({argument_head(parse, tokens, label.connective) for tokens in pair}) == 1
        for pair in pairs
    ]
    overlap = arguments_overlap(parse, relation, label)
    passed = {"arg1": heads[0], "arg2": heads[1], "both": all(heads), "overlap": overlap}
    passed["inside"] = relation.arg1_head in label.arg1 and relation.arg2_head in label.arg2
    return [name for name, right in passed.items() if right]


def _word_f1(parse: Parse, ours: Iterable[int], theirs: Iterable[int]) -> float:
    first, second = ({i for i in tokens if is_word(parse, i)} for tokens in (ours, theirs))
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def _runs(tokens: Sequence[int]) -> list[tuple[int, ...]]:
    runs = groupby(enumerate(tokens), key=lambda item: item[1] - item[0])
    return [tuple(token for _, token in run) for _, run in runs]


def _tokens(ranges: Ranges) -> list[int]:
    return [i for start, end in ranges for i in range(start, end)]

"""Score explicit discourse relations against labelled ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..annotations.records import DiscourseRecord, Ranges
from ..linguistics.discourse.clauses import is_word
from ..linguistics.discourse.senses import level_two
from ..linguistics.parse import Parse
from .intervals import Estimate, bootstrap

_OVERLAP = 0.7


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


def argument_head(parse: Parse, tokens: Iterable[int]) -> int | None:
    """The word of an argument that is nearest to a root; the first if several are."""
    depths = parse.cached(_depths)
    return min((i for i in tokens if is_word(parse, i)), key=depths.__getitem__, default=None)


def count_relations(
    parse: Parse, found: Sequence[DiscourseRecord], gold: Sequence[GoldRelation]
) -> Counter[str]:
    """One document's counts. A connective with several labels may match any of them."""
    labels: dict[tuple[int, ...], list[GoldRelation]] = {}
    for label in gold:
        if label.connective:
            labels.setdefault(label.connective, []).append(label)
    counts = Counter(found=len(found), gold=len(labels))
    for relation in found:
        matching = labels.get(tuple(relation.connective), [])
        counts["detected"] += bool(matching)
        if senses := {level_two(sense) for label in matching for sense in label.senses}:
            counts["with sense"] += 1
            counts["sense"] += level_two(relation.sense) in senses
        checks = [_check_arguments(parse, relation, label) for label in matching if label.arg1]
        if checks:
            counts["with arguments"] += 1
            counts.update(max(checks, key=len))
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
    }
    figures = {}
    for name, sides in ratios.items():
        rows = [[sum(counts[key] for key in side) for side in sides] for counts in documents]
        if items := sum(counts[sides[1][-1]] for counts in documents):
            figures[name] = Figure(bootstrap(rows, lambda sums: sums[0] / max(sums[1], 1)), items)
    return figures


def _check_arguments(parse: Parse, relation: DiscourseRecord, label: GoldRelation) -> list[str]:
    """The names of the checks that the relation passes."""
    pairs = [(_tokens(relation.arg1), label.arg1), (_tokens(relation.arg2), label.arg2)]
    heads = [argument_head(parse, ours) == argument_head(parse, theirs) for ours, theirs in pairs]
    overlap = all(_word_f1(parse, ours, theirs) >= _OVERLAP for ours, theirs in pairs)
    passed = {"arg1": heads[0], "arg2": heads[1], "both": all(heads), "overlap": overlap}
    return [name for name, right in passed.items() if right]


def _word_f1(parse: Parse, ours: Iterable[int], theirs: Iterable[int]) -> float:
    first, second = ({i for i in tokens if is_word(parse, i)} for tokens in (ours, theirs))
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def _tokens(ranges: Ranges) -> list[int]:
    return [i for start, end in ranges for i in range(start, end)]


def _depths(parse: Parse) -> list[int]:
    depths = [0] * len(parse)
    order = [i for i, head in enumerate(parse.heads) if head == i]
    for i in order:
        for child in parse.children[i]:
            depths[child] = depths[i] + 1
            order.append(child)
    return depths

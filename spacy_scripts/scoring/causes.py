"""Score causes against labelled ones. Every part is a set of token indices."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..annotations.causes import CauseRecord
from ..linguistics.discourse.clauses import is_word
from ..linguistics.parse import Parse
from .discourse import argument_head


class GoldCause(NamedTuple):
    """A labelled cause over a Doc's tokens. It is not `proper` if it is an aim or the like."""

    cause: Sequence[int]
    effect: Sequence[int]
    cue: Sequence[int]
    proper: bool


def count_pair(
    found: Sequence[CauseRecord], first: int, second: int, is_causal: bool
) -> Counter[str]:
    """For two nouns, of which the first is the cause if either is.

    The pair is found where one noun is in a cause and the other in its effect. If it is
    found both ways round, the higher score decides.
    """
    directions = [
        (record.score, cause == first)
        for record in found
        for cause, effect in ((first, second), (second, first))
        if cause in range(*record.cause) and effect in range(*record.effect)
    ]
    right = is_causal and bool(directions) and max(directions, key=lambda item: item[0])[1]
    return Counter(found=int(bool(directions)), gold=int(is_causal), right=int(right))


def count_links(
    parse: Parse, found: Sequence[CauseRecord], gold: Sequence[GoldCause]
) -> Counter[str]:
    """A signalled link is found if the heads of its cause and its effect are in ours.

    One of ours is right if both its spans overlap a labelled link's, and reversed if they
    do so only the other way round.
    """
    counts = Counter(found=len(found))
    ours = [(range(*record.cause), range(*record.effect)) for record in found]
    for link in gold:
        if link.cue and link.cause and link.effect:
            heads = [_head(parse, part, link.cue) for part in link[:2]]
            hit = any(heads[0] in cause and heads[1] in effect for cause, effect in ours)
            for name in ("signalled", "proper") if link.proper else ("signalled",):
                counts.update({name: 1, f"{name} found": int(hit)})
    for cause, effect in ours:
        if any(_meet(cause, link.cause) and _meet(effect, link.effect) for link in gold):
            counts["right"] += 1
        elif any(_meet(effect, link.cause) and _meet(cause, link.effect) for link in gold):
            counts["reversed"] += 1
    return counts


def count_spans(
    parse: Parse, found: Sequence[CauseRecord], gold: Sequence[GoldCause]
) -> Counter[str]:
    """The causes, effects and cues that have exactly the labelled words, and their words.

    Each labelled link is compared with the one of ours, not yet taken, that shares most words.
    """

    def words(tokens: Collection[int]) -> set[int]:
        return {i for i in tokens if is_word(parse, i)}

    ours = [[words(range(*part)) for part in record[:3]] for record in found]
    theirs = [[words(part) for part in link[:3]] for link in gold]
    counts: Counter[str] = Counter()
    for side, links in (("found", ours), ("gold", theirs)):
        counts[f"spans {side}"] = sum(bool(part) for link in links for part in link)
        counts[f"words {side}"] = sum(len(part) for link in links for part in link)
    for link in theirs:
        shared = [sum(len(a & b) for a, b in zip(own, link, strict=True)) for own in ours]
        if any(shared):
            own = ours.pop(shared.index(max(shared)))
            counts["words right"] += max(shared)
            counts["spans right"] += sum(bool(a) and a == b for a, b in zip(own, link, strict=True))
    return counts


def _head(parse: Parse, tokens: Sequence[int], cue: Sequence[int]) -> int | None:
    """Labelled spans may open with the cue, or a preposition or "which" before their content."""
    content = [i for i in tokens if parse.pos[i] not in ("ADP", "SCONJ") and parse.tags[i] != "WDT"]
    return argument_head(parse, content, cue)


def _meet(span: range, tokens: Sequence[int]) -> bool:
    return any(i in span for i in tokens)

"""What scripts are induced from: short runs of one protagonist's incidents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from ...annotations.labels import Relation
from ...annotations.records import EventTuple
from ...annotations.story import LIGHT_PREDICATES, OBJECT, SUBJECT, Chain, Story
from ...linguistics.events.attribution import REPORTING

MAX_EVENTS = 12
_MAX_GAP = 50
OWNER = 0
"""The slot of the protagonist of a noun, as in "his trial"."""
ROLES = {SUBJECT: "subject", OBJECT: "object", OWNER: "of"}


class Action(NamedTuple):
    """A predicate, and the protagonist's role in it: "subject", "object" or, for a noun, "of"."""

    predicate: str
    role: str

    @property
    def verb(self) -> str:
        """The predicate's first lemma, "not" aside."""
        return self.predicate.removeprefix("not_").partition("_")[0]

    def __str__(self) -> str:
        if self == ("bear", "object"):
            return "X be born"
        words = self.predicate.replace("_", " ")
        return {"subject": f"X {words}", "object": f"{words} X", "of": f"X's {words}"}[self.role]


class Tense(IntEnum):
    """When an event is, beside its text's main line: "had left", "left", "will leave"."""

    EARLIER = 0
    PLAIN = 1
    LATER = 2


class Occurrence(NamedTuple):
    """An action in a text. `event` is its incident's index there."""

    action: Action
    event: int
    tense: int = Tense.PLAIN


class Episode(NamedTuple):
    """Occurrences in text order, and the pairs of positions that a connective links.

    `stated` pairs are `(earlier, later)`, by "after", "because" and the like. `joined` pairs
    are linked by "and" and the like. `dated` pairs are `(earlier, later)` by their dates.
    """

    occurrences: Sequence[Occurrence]
    stated: Sequence[tuple[int, int]] = ()
    joined: Sequence[tuple[int, int]] = ()
    dated: Sequence[tuple[int, int]] = ()


def story_episodes(story: Story) -> Iterator[tuple[int, Episode]]:
    """Each episode with the index of its chain."""
    links = defaultdict(list)
    for head, tail, relation in story.links:
        links[head].append((tail, relation))
    seen: set[tuple[int, int]] = set()
    for number, chain in enumerate(story.chains):
        for part in _cut([link for link in chain if _tells_something(story.events[link[0]])]):
            if 2 * len(seen.intersection(part)) > len(part):
                continue  # "Noor and Felix" put the same events in two chains
            seen.update(part)
            occurrences = [Occurrence(Action(story.events[i][0], ROLES[s]), i) for i, s in part]
            position = {i: n for n, (i, _) in enumerate(part)}
            inside = (
                (position[head], position[tail], relation)
                for head in position
                for tail, relation in links[head]
                if tail in position
            )
            yield number, Episode(occurrences, *_sort_links(inside))


def _tells_something(event: EventTuple) -> bool:
    """Whether an event is more than "was there" or "added that"."""
    verb = Action(event[0], "").verb
    return not (verb in LIGHT_PREDICATES or verb == "tell" or (verb in REPORTING and not event[2]))


def _cut(chain: Chain) -> Iterator[Chain]:
    """Cut a chain where its protagonist is long absent, and then into equal parts."""
    gaps = [n for n in range(1, len(chain)) if chain[n][0] - chain[n - 1][0] > _MAX_GAP]
    for start, end in pairwise([0, *gaps, len(chain)]):
        if (length := end - start) > 1:
            count = -(-length // MAX_EVENTS)
            edges = (start + length * part // count for part in range(count + 1))
            yield from (chain[first:last] for first, last in pairwise(edges))


def _sort_links(
    links: Iterable[tuple[int, int, Relation]],
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    stated, joined = [], []
    for head, tail, relation in links:
        if relation in (Relation.ASYNCHRONOUS, Relation.RESULT):
            stated.append((head, tail))
        elif relation is Relation.REASON:
            stated.append((tail, head))
        elif relation is Relation.CONJUNCTION:
            joined.append((head, tail))
    return stated, joined

"""The built-in resolver: describe the mentions, rank their candidates, and grow chains."""

from collections.abc import Iterable
from typing import Protocol

from ..parse import Parse
from .candidates import Choice
from .constraints import find_disjoint
from .features import MentionTable
from .lexicon import Lexicon
from .linking import Link, link_mentions
from .mentions import Mention
from .problem import pose_problem


class Ranker(Protocol):
    """Word knowledge, and a trained scorer of candidates."""

    lexicon: Lexicon

    def rank(
        self, table: MentionTable, choices: list[Choice]
    ) -> Iterable[tuple[int, float, list[Link]]]:
        """Each mention, the probability that it is new, and its likelier candidates."""


def resolve(parse: Parse, mentions: list[Mention], ranker: Ranker) -> list[list[Mention]]:
    """Divide the mentions into chains."""
    places, namesakes, table, choices = pose_problem(parse, mentions, ranker.lexicon)
    ranked = ranker.rank(table, choices) if choices else ()
    disjoint = find_disjoint(parse, mentions, places, {i for i, _ in choices})
    return link_mentions(mentions, namesakes, disjoint, ranked)

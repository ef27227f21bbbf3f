"""The built-in resolver: describe the mentions, rank their candidates, and grow chains."""

from collections.abc import Iterable
from typing import Any, Protocol

from ..parse import Parse
from .candidates import Choice, is_empty
from .constraints import find_disjoint
from .features import MentionTable
from .lexicon import Lexicon
from .linking import Link, link_mentions
from .mentions import Mention, add_proposals
from .problem import pose_problem


class Ranker(Protocol):
    """A trained scorer of candidates."""

    def rank(
        self, table: MentionTable, choices: list[Choice]
    ) -> Iterable[tuple[int, float, list[Link]]]:
        """Each mention, the probability that it is new, and its likelier candidates."""


def resolve(
    parse: Parse, mentions: list[Mention], ranker: Ranker, lexicon: Lexicon, vectors: Any = None
) -> list[list[Mention]]:
    """Divide the mentions into chains.

    A ranker that reads the encoder's `vectors` may add mentions: the proposals that it links.
    """
    if vectors is not None:
        mentions = add_proposals(parse, mentions)
    places, namesakes, table, choices = pose_problem(parse, mentions, lexicon, vectors)
    choices = [(i, found) for i, found in choices if not is_empty(parse, mentions[i])]
    ranked = ranker.rank(table, choices) if choices else ()
    disjoint = find_disjoint(parse, mentions, places, {i for i, _ in choices})
    chains = link_mentions(mentions, namesakes, disjoint, ranked)
    return [chain for chain in chains if any(mention.kind != "proposal" for mention in chain)]

"""Everything that is worked out before ranking, for training and for inference alike."""

from typing import Any, NamedTuple

from ..parse import Parse
from .candidates import Choice, find_candidates, widen_candidates
from .features import MentionTable, describe_mentions
from .lexicon import Lexicon
from .mentions import Mention
from .namesakes import find_namesakes, settle_speakers, share_names
from .places import Place, find_places


class Problem(NamedTuple):
    """`places`, `namesakes` and `table` have a row for each mention."""

    places: list[Place]
    namesakes: list[int]
    table: MentionTable
    choices: list[Choice]


def pose_problem(
    parse: Parse, mentions: list[Mention], lexicon: Lexicon, vectors: Any = None
) -> Problem:
    """Describe the mentions, and list the choices that are left to the ranker.

    With the encoder's `vectors` of the tokens, the ranker can tell more candidates apart.
    """
    lexicon.describe(mentions)
    share_names(parse, mentions)
    places = find_places(parse, mentions)
    namesakes = find_namesakes(mentions)
    settle_speakers(mentions, places, namesakes)
    table = describe_mentions(parse, mentions, places, lexicon)
    choices = find_candidates(parse, mentions, places, namesakes)
    if vectors is not None:
        table = table._replace(context=vectors[[mention.head for mention in mentions]])
        choices = widen_candidates(parse, mentions, places, namesakes, choices)
    return Problem(places, namesakes, table, choices)

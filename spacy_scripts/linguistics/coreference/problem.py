"""Everything that is worked out before ranking, for training and for inference alike."""

from typing import NamedTuple

from ..parse import Parse
from .candidates import Choice, find_candidates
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


def pose_problem(parse: Parse, mentions: list[Mention], lexicon: Lexicon) -> Problem:
    """Describe the mentions, and list the choices that are left to the ranker."""
    lexicon.describe(mentions)
    share_names(parse, mentions)
    places = find_places(parse, mentions)
    namesakes = find_namesakes(mentions)
    settle_speakers(mentions, places, namesakes)
    table = describe_mentions(parse, mentions, places, lexicon)
    return Problem(places, namesakes, table, find_candidates(parse, mentions, places, namesakes))

"""The characters of a whole text, and who says what to whom."""

from collections.abc import Iterable, Mapping, Sequence

from ...annotations.records import CastRecord, EntityRecord
from ..coreference.lexicon import Lexicon
from ..coreference.mentions import Mention
from ..parse import Parse
from .aliasing import apply_aliases
from .cast import record_story
from .descriptions import settle_descriptions, settle_relatives
from .joining import adopt_strays, follow_chains, settle_names
from .name_use import NameUse
from .narrators import settle_narrators
from .people import People
from .pronouns import settle_third_persons
from .speakers import settle_speakers
from .story import Story


def find_characters(
    parse: Parse,
    chains: Iterable[Sequence[Mention]],
    lexicon: Lexicon,
    aliases: Mapping[str, str] | None = None,
) -> tuple[list[EntityRecord], CastRecord]:
    """The text's entities, and its characters and quotes, from the chains of any resolver.

    `aliases` is the result of `read_aliases`.
    """
    story = Story(parse, chains, lexicon)
    chosen = apply_aliases(story, aliases or {})
    settle_names(story, People(NameUse(story), chosen).bearers)
    settle_descriptions(story)
    follow_chains(story)
    adopt_strays(story)
    if settle_relatives(story):  # "Her mother" needed "her", and leads to more pronouns.
        follow_chains(story)
        adopt_strays(story)
    settle_narrators(story)
    attributions = settle_speakers(story)
    settle_third_persons(story, attributions)
    return record_story(story, attributions)

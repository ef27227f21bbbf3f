"""Apply a user's aliases to the names and descriptions of a text."""

from collections.abc import Mapping

from ...aliases import name_key
from .names import Name, read_name
from .story import Entity, Story
from .turns import NARRATION, spell

NARRATOR = "narrator"
"""The alias that stands for the "I" of the narration."""


def apply_aliases(story: Story, aliases: Mapping[str, str]) -> dict[Name, Entity]:
    """Settle the descriptions that the user lists, and give their entity for each listed name."""
    entities = {label: Entity(label=label) for label in aliases.values()}
    listed = {read_name(key.replace("-", " ").split()): label for key, label in aliases.items()}
    names = {}
    for reference in story.references if aliases else ():
        mention = reference.mention
        if reference.naming:
            start, end, name = reference.naming
            label = aliases.get(name_key(spell(story.parse, start, end))) or listed.get(name)
            if label:
                names[name] = entities[label]
        elif mention.kind == "i" and reference.voice == NARRATION:
            if label := aliases.get(NARRATOR) or aliases.get("i"):
                story.narrator = entities[label]
        elif mention.kind in ("noun", "name"):
            text = spell(story.parse, mention.start, mention.end)
            label = aliases.get(name_key(text))
            if label and not text.lower().startswith(("a ", "an ")):
                reference.entity = entities[label]
                reference.entity.is_person |= story.describes_person(mention)
                reference.is_settled = True
    return names

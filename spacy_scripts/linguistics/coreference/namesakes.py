"""Links that need no ranking: a name said again or beside its description, and a speaker's "I"."""

from ..parse import Parse
from .mentions import Mention
from .places import Place


def share_names(parse: Parse, mentions: list[Mention]) -> None:
    """In "her husband, Neil", give the description the name, and the name its gender."""
    nouns = {m.head: m for m in mentions if m.kind == "noun" and not m.plural}
    for name in mentions:
        if name.kind == "name" and parse.deps[name.head] == "appos" and not name.plural:
            noun = nouns.get(parse.heads[name.head])
            if noun and not noun.name and _describes(parse, noun, name):
                noun.name, noun.title = name.name, name.title
                noun.gender = name.gender = name.gender or noun.gender
                noun.feminine = name.feminine = noun.feminine if noun.gender else name.feminine
                name.person = noun.person = max(name.person, noun.person)


def find_namesakes(mentions: list[Mention]) -> list[int]:
    """For each mention, the first that has the same title and name; otherwise itself.

    A new full name reopens the question of who is meant by each of its words alone.
    """
    first: dict[tuple[str, tuple[str, ...], bool], int] = {}
    namesakes = list(range(len(mentions)))
    for i, mention in enumerate(mentions):
        if mention.name:
            namesakes[i] = first.setdefault((mention.title, mention.name, mention.plural), i)
            if namesakes[i] == i and len(mention.name) > 1:
                for word in mention.name:
                    first.pop(("", (word,), False), None)
    return namesakes


def settle_speakers(mentions: list[Mention], places: list[Place], namesakes: list[int]) -> None:
    """In `"I know," said Ada`, let "I" count as Ada's name said again."""
    speakers = {m.head: i for i, m in enumerate(mentions) if places[i].voice.manner == "speaker"}
    for i, (mention, place) in enumerate(zip(mentions, places, strict=True)):
        if mention.kind == "i" and place.voice.manner == "cued":
            speaker = speakers.get(place.voice.speaker)
            if speaker is not None and not mentions[speaker].plural:
                namesakes[i] = namesakes[speaker]


def _describes(parse: Parse, noun: Mention, name: Mention) -> bool:
    """Parsers also see appositions in lists, and in "Mind the step, Neil"."""
    return (
        0 <= name.start - noun.end <= 1
        and parse.words[noun.end : name.start] in ([], [","])
        and parse.child(name.head, "conj", "appos") is None
        and (noun.person > -0.3 if name.person > 0 else noun.person > 0.8 or name.person < -0.5)
        and (not noun.gender or name.gender in ("", noun.gender))
    )

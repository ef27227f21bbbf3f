"""Where each mention stands: in which clause, and in whose words."""

from typing import NamedTuple

from ..parse import Parse
from ..quotes import find_quotes, find_turns
from .mentions import Mention

NOBODY = -1
_SUBJECTS = ("nsubj", "nsubjpass")
_CLIMB = 6


class Voice(NamedTuple):
    """Whose words a token is in. Speakers are head tokens, or `NOBODY`.

    manner: "narration", "speaker" for the subject of a cue, or how the speaker of a
        quotation is known: "cued", "inferred" or "unknown".
    turn: the number of the turn; in narration, of the turn that it follows.
    previous, following: the speakers of the turns on either side.
    """

    manner: str
    turn: int
    speaker: int = NOBODY
    previous: int = NOBODY
    following: int = NOBODY

    @property
    def quoted(self) -> bool:
        """Whether the words are not the narrator's."""
        return self.manner not in ("narration", "speaker")


class Place(NamedTuple):
    """A mention's voice, the verb of its clause, and that verb's stated or implied subject."""

    voice: Voice
    verb: int
    subject: int
    addresses: bool


def find_places(parse: Parse, mentions: list[Mention]) -> list[Place]:
    """The place of each mention."""
    voices = _find_voices(parse)
    heads, pos = parse.heads, parse.pos
    subjects = find_subjects(parse, mentions)
    places = []
    for mention in mentions:
        verb = heads[mention.head]
        for _ in range(_CLIMB):
            if pos[verb] in ("VERB", "AUX"):
                break
            verb = heads[verb]
        above = heads[verb]
        subject = subjects.get(verb, subjects.get(above, subjects.get(heads[above], NOBODY)))
        voice = voices[mention.head]
        places.append(Place(voice, verb, subject, voice.quoted and _is_vocative(parse, mention)))
    return places


def find_subjects(parse: Parse, mentions: list[Mention]) -> dict[int, int]:
    """The head of the subject of each verb that has one."""
    return {parse.heads[m.head]: m.head for m in mentions if parse.deps[m.head] in _SUBJECTS}


def _find_voices(parse: Parse) -> list[Voice]:
    quotes = parse.cached(find_quotes)
    turns = [[quotes[n] for n in turn] for turn in find_turns(parse, quotes)]
    speakers = [NOBODY if turn[0].speaker is None else turn[0].speaker for turn in turns]
    speakers.append(NOBODY)
    voices: list[Voice] = []
    narration = Voice("narration", 0)
    for t, turn in enumerate(turns):
        cued = any(quote.cue is not None for quote in turn)
        for quote in turn:
            speaker = NOBODY if quote.speaker is None else quote.speaker
            manner = "cued" if cued else "unknown" if speaker == NOBODY else "inferred"
            voice = Voice(manner, t + 1, speaker, speakers[t - 1], speakers[t + 1])
            voices += [narration] * (quote.start - len(voices))
            voices += [voice] * (quote.end - quote.start)
            narration = Voice("narration", t + 1)
    voices += [narration] * (len(parse) - len(voices))
    for t, turn in enumerate(turns):
        for quote in turn:
            if quote.cue is not None and quote.speaker is not None:
                voices[quote.speaker] = Voice("speaker", t + 1)
    return voices


def _is_vocative(parse: Parse, mention: Mention) -> bool:
    """Whether it is set off by punctuation, as in "Come here, my dear!"."""
    if mention.kind not in ("name", "noun") or mention.person < -0.5 or not mention.start:
        return False
    before, after = mention.start - 1, min(mention.end, len(parse) - 1)
    return (
        parse.pos[before] in ("PUNCT", "INTJ")
        and parse.pos[after] == "PUNCT"
        and parse.deps[mention.head] != "conj"
        and parse.lower[mention.start] not in ("the", "a", "an")
    )

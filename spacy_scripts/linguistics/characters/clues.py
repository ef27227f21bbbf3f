"""What a turn and the narration around it say about who speaks, and to whom."""

from collections.abc import Iterator
from typing import NamedTuple

from ..coreference.words import PEOPLE
from ..quotes import SPEECH_VERBS
from .narrators import signature
from .story import Reference, Story
from .turns import block_starts
from .words import COMPANIONS, KIN

_BEAT = 60
"""How many tokens from a quotation an action beat may be."""
_FACING = frozenset("turn address look glance nod smile whisper speak say bow stare".split())
_TOLD = frozenset("ask tell answer address assure remind beg warn inform urge greet".split())


class Clue(NamedTuple):
    """A reference that makes its entity `odds` times as likely to speak, or to be spoken to.

    A pronoun or a description may have been linked wrongly: others who agree with it get the
    share `doubt` of the odds.
    """

    reference: Reference
    odds: float
    doubt: float


class Clues(NamedTuple):
    """The clues to one turn. `tag` is the reference that stands for its speaker, if any does."""

    tag: Reference | None
    speaker: list[Clue]
    addressee: list[Clue]


def find_clues(story: Story, t: int, before: int, after: int) -> Clues:
    """The clues to turn `t`, which has the tokens from `before` to `after` to itself."""
    turn, said = story.turns[t], story.said[t]
    tag = story.tag(t) or signature(story, *turn.pieces[-1])
    if tag is not None and not _can_speak(story, t, tag):
        tag = None
    clues = Clues(tag, [], [])
    if tag is None:
        clues.speaker.extend(_beats(story, t, before, after))
    else:
        clues.speaker.append(_clue(story, tag, 3000))
        if tag.mention.kind in ("he", "she") and tag.mention.head > turn.start:
            leads = _beats(story, t, before, turn.start)
            clues.speaker.extend(
                c._replace(odds=6)
                for c in leads
                if c.reference.mention.head < turn.start and c.reference.entity.gender == tag.gender
            )
        if owner := _owner(story, tag):  # "said her sister"
            clues.speaker.append(Clue(owner, 0.05, 0))
            clues.addressee.append(Clue(owner, 4, 0))
    clues.addressee.extend(_faced(story, t, before, after))
    is_bare = sum(end - start for start, end in turn.pieces) < 7 and len(said) == 1
    called = [r for r in said if r.is_vocative and r is not tag]
    addressed = {r.entity: r for r in called if r.naming and r.entity.is_person}
    for reference in addressed.values():
        doubt = 0.05 if reference.entity.is_told else 0.4
        clues.addressee.append(Clue(reference, 2 if is_bare else 60, doubt))
        clues.speaker.append(Clue(reference, 0.02, 0))
    clues.addressee.extend(Clue(r, 8, 1) for r in called[:1] if r.gender and not r.naming)
    named = {r.entity: r for r in said if r.naming and not r.is_vocative and r is not tag}
    for entity, reference in named.items():
        if entity.is_person and entity not in addressed:
            clues.speaker.append(Clue(reference, 0.1, 0))
            clues.addressee.append(Clue(reference, 0.2, 0))
    return clues


def _can_speak(story: Story, t: int, tag: Reference) -> bool:
    """Parsers find odd subjects far before a quotation: "with great warmth replied"."""
    mention, turn = tag.mention, story.turns[t]
    if tag.naming or mention.head > turn.start or mention.kind not in ("noun", "other"):
        return True
    is_subject = story.parse.lower[mention.start] == "the" and mention.end == turn.cue
    return is_subject or mention.plural or story.describes_person(mention)


def _owner(story: Story, reference: Reference) -> Reference | None:
    owner = story.parse.child(reference.mention.head, "poss")
    is_own = owner is not None and story.describes_person(reference.mention)
    return story.at.get(owner) if is_own and owner is not None else None


def _clue(story: Story, reference: Reference, odds: float) -> Clue:
    mention = reference.mention
    if reference.is_settled or mention.kind not in ("he", "she", "noun", "other"):
        doubt = 0.02 * (mention.word in KIN and not reference.naming)
    elif mention.kind in ("he", "she"):
        doubt = 0.55
    elif story.parse.lower[mention.start] in ("a", "an", "another", "some", "one"):
        doubt = 0.002
    elif mention.word in PEOPLE or mention.word in KIN or mention.word in COMPANIONS:
        doubt = 0.4
    else:
        doubt = 0.02
    return Clue(reference, odds, doubt)


def _beats(story: Story, t: int, before: int, after: int) -> Iterator[Clue]:
    """Whoever acts in the turn's own paragraph, or else in the sentence that leads up to it."""
    parse, turn = story.parse, story.turns[t]
    starts = parse.cached(block_starts)
    opening, closing = starts[parse.blocks[turn.start]], starts[parse.blocks[turn.end - 1] + 1]
    earlier = _actors(story, t, max(before, opening, turn.start - 2 * _BEAT), turn.start)
    later = _actors(story, t, turn.pieces[0][1], min(after, closing, turn.end + _BEAT))
    if earlier:
        yield _clue(story, earlier[-1], 60 if _announces(story, earlier[-1], turn.start) else 20)
    if later:
        is_inside = later[0].mention.head < turn.end
        yield _clue(story, later[0], 3 if earlier else 30 if is_inside else 20)
    if not earlier and before < opening:
        start = max(before, starts[parse.blocks[opening - 1]], opening - 2 * _BEAT)
        lead = _actors(story, t, start, opening)
        # In the last turn's paragraph, they are that turn's tag or beat.
        is_taken = start == before and start > starts[parse.blocks[opening - 1]]
        if lead and (not is_taken or _leads_on(story, turn.start)):
            is_brief = opening - start < 30 and starts[parse.blocks[start]] == start
            odds = 100 if _announces(story, lead[-1], turn.start) else 8 if is_brief else 4
            yield _clue(story, lead[-1], min(odds, 3) if later else odds)


def _actors(story: Story, t: int, start: int, end: int) -> list[Reference]:
    """The first person in each sentence to be a main clause's subject, or to own it."""
    parse, outer = story.parse, story.turns[t].outer
    found: dict[int, Reference] = {}
    for reference in story.between(start, end):
        i = reference.mention.head
        if reference.voice != outer or reference.mention.plural:
            continue
        owned = story.at.get(parse.heads[i]) if parse.deps[i] == "poss" else None
        if owned and not story.describes_person(owned.mention):  # "Her eyes shone."
            i = parse.heads[i]
        if parse.deps[i] in ("nsubj", "nsubjpass"):
            verb = parse.heads[i]
            reports = parse.lemmas[verb] in SPEECH_VERBS and reference.mention.kind != "it"
            is_main = (
                parse.deps[verb] in ("ROOT", "conj") or story.voices[parse.heads[verb]] != outer
            )
            if is_main and (
                reports or (reference.entity.is_person and parse.sentences[i] not in found)
            ):
                found[parse.sentences[i]] = reference
    return list(found.values())


def _leads_on(story: Story, start: int) -> bool:
    """Whether a colon, a comma or a dash leads on to the quotation."""
    last = "".join(story.parse.words[max(start - 3, 0) : start]).strip()
    return last.endswith(tuple(":,—-"))


def _announces(story: Story, subject: Reference, start: int) -> bool:
    """Whether the subject's sentence leads on to the quotation, or its verb is one of speech."""
    parse = story.parse
    verb = parse.heads[subject.mention.head]
    is_said = parse.lemmas[verb] in SPEECH_VERBS and parse.child(verb, "xcomp", "dobj") is None
    return is_said or _leads_on(story, start)


def _faced(story: Story, t: int, before: int, after: int) -> Iterator[Clue]:
    """The addressee of "she asked Tom", "said Ada to her aunt" and "turning to him"."""
    parse, turn, tag = story.parse, story.turns[t], story.tag(t)
    for reference in story.between(max(before, turn.start - 15), min(after, turn.end + 15)):
        i = reference.mention.head
        if reference.voice != turn.outer or not reference.entity.is_person or reference is tag:
            continue
        if not parse.blocks[turn.start] <= parse.blocks[i] <= parse.blocks[turn.end - 1]:
            continue
        head = parse.heads[i]
        if parse.deps[i] == "pobj" and parse.lower[head] in ("to", "at", "towards", "toward"):
            verb = parse.heads[head]
            if verb == turn.cue or parse.lemmas[verb] in _FACING:
                yield _clue(story, reference, 20)
        elif parse.deps[i] in ("dobj", "dative") and parse.lemmas[head] in _TOLD:
            yield _clue(story, reference, 20)

"""Find who speaks each turn, and to whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from .clues import Clue, Clues, find_clues
from .dialogue import Array, Moves, decode
from .pronouns import Attribution, relink_speech, relink_tag
from .story import Entity, Story
from .turns import NARRATION, block_starts
from .words import COMPANIONS, KIN

_REPLY = Moves(0.80, 0.01, 0.04, 0.005, 0.09, 0.03, 0.02)
_ANSWER = Moves(0.88, 0.003, 0.02, 0.002, 0.075, 0.01, 0.01)
_AFTER_BEAT = Moves(0.55, 0.15, 0.05, 0.04, 0.10, 0.04, 0.07)
_AFTER_PAUSE = Moves(0.25, 0.20, 0.07, 0.08, 0.08, 0.05, 0.27)
_SAME_PARAGRAPH = Moves(0.06, 0.78, 0.01, 0.10, 0.02, 0.01, 0.02)
_REPORT = Moves(0.01, 0.80, 0.0, 0.04, 0.0, 0.10, 0.05)
"""News gives one speaker several paragraphs, where fiction would have them answered."""

_CONTINUING = frozenset("continue add resume pursue proceed go".split())
_VAGUE = KIN | COMPANIONS | {"he", "she"}
_SHORT, _LONG = 45, 400
"""Tokens of narration: the most in a beat, and the most within one conversation."""
_MOST_TURNS, _MOST_PEOPLE = 120, 14
_MEMORY, _FORESIGHT = 1500, 150
_UNSURE = 0.25


def settle_speakers(story: Story) -> list[Attribution]:
    """An attribution for each turn. Outer turns come first, so "I said" inside one is known."""
    inside = defaultdict(list)
    for t, turn in enumerate(story.turns):
        inside[turn.outer].append(t)
    found: dict[int, Attribution] = {}
    fame = Counter(tag.entity for t in inside[NARRATION] if (tag := story.tag(t)))
    for outer, turns in sorted(inside.items()):
        for conversation, clues in _conversations(story, outer, turns):
            attributions = list(_attribute(story, conversation, clues, fame))
            for t, turn_clues, attribution in zip(conversation, clues, attributions, strict=True):
                found[t] = attribution
                relink_tag(story, turn_clues.tag, attribution.speaker)
                relink_speech(story, t, attribution)
    return [found[t] for t in range(len(story.turns))]


def _conversations(
    story: Story, outer: int, turns: list[int]
) -> Iterator[tuple[list[int], list[Clues]]]:
    host = None if outer == NARRATION else story.turns[outer]
    ends = [host.start if host else 0, *(story.turns[t].end for t in turns)]
    starts = [*(story.turns[t].start for t in turns), host.end if host else len(story.parse)]
    conversation: list[int] = []
    clues: list[Clues] = []
    for k, t in enumerate(turns):
        gap, size = starts[k] - ends[k], len(conversation)
        is_long = size > _MOST_TURNS or (2 * size > _MOST_TURNS and gap > _SHORT)
        if conversation and (gap > _LONG or is_long):
            yield conversation, clues
            conversation, clues = [], []
        conversation.append(t)
        clues.append(find_clues(story, t, ends[k], starts[k + 1]))
    if conversation:
        yield conversation, clues


def _attribute(
    story: Story, turns: list[int], clues: list[Clues], fame: Counter[Entity]
) -> Iterator[Attribution]:
    people, presence = _presence(story, turns, clues, fame)
    column = {entity: k for k, entity in enumerate(people, 1)}
    agreeing = {
        gender: np.array([0.1, *(_agreement(entity, gender) for entity in people)])
        for gender in ("", "he", "she")
    }

    def likelihood(found: list[Clue]) -> Array:
        odds = np.ones(len(people) + 1)
        for reference, factor, doubt in found:
            k = column.get(reference.entity)
            if doubt:
                shares = doubt * agreeing[reference.gender]
                if k and doubt < 1:
                    shares[k] = 1
                odds *= 1 + (factor - 1) * shares
            elif k:
                odds[k] *= factor
        return odds

    speaks = np.array([likelihood(found.speaker) for found in clues])
    hears = np.array([likelihood(found.addressee) for found in clues])
    moves = [_moves(story, turns[max(k - 1, 0)], t) for k, t in enumerate(turns)]
    named = [None, *people]
    for pairs, found in zip(decode(speaks, hears, presence, moves), clues, strict=True):
        speakers = pairs.sum(axis=1)
        speaker = int(speakers.argmax())
        is_unsure = not speaker or speakers[speaker] < _UNSURE
        if found.tag and (is_unsure or not found.speaker[0].doubt):
            speaker = column[found.tag.entity]
        elif is_unsure:
            speaker = 0
        addressee, score = int(pairs[speaker].argmax()), float(speakers[speaker])
        if pairs[speaker, addressee] < _UNSURE * score or (story.is_report and not found.addressee):
            addressee = 0
        heard = float(pairs[:, addressee].sum())
        yield Attribution(named[speaker], named[addressee], score if speaker else 0.0, heard)


def _agreement(entity: Entity, gender: str) -> float:
    """How well a third-person mention of this gender fits the entity."""
    if entity.is_narrator or not entity.admits(gender):
        return 0.0
    return 1.0 if entity.gender or not gender else 0.4


def _presence(
    story: Story, turns: list[int], clues: list[Clues], fame: Counter[Entity]
) -> tuple[list[Entity], Array]:
    """Who may take part, and how strongly the text around each turn puts them on the scene."""
    parse, outer = story.parse, story.turns[turns[0]].outer
    first, last = story.turns[turns[0]].start, story.turns[turns[-1]].end
    start, end = first - _MEMORY, last + _FORESIGHT
    if outer != NARRATION:
        start, end = max(start, story.turns[outer].start), min(end, story.turns[outer].end)
    tags = {found.tag for found in clues}
    signs: list[tuple[Entity, int, float]] = []
    for reference in story.between(start, end):
        entity, i = reference.entity, reference.mention.head
        if reference in tags:
            is_vague = not entity.names and reference.mention.word in _VAGUE
            signs.append((entity, i, 0.1 if is_vague else 3.0))
        elif entity.is_person and not reference.mention.plural:
            standing = 1.0 if entity in fame else 0.3 if entity.names else 0.05
            if reference.voice == outer:
                signs.append((entity, i, standing * (1.0 if parse.deps[i] == "nsubj" else 0.4)))
            elif reference.is_vocative and reference.naming:
                signs.append((entity, i, 2.0 if entity.is_told else 0.6))
            elif reference.naming:
                signs.append((entity, i, 0.02 * standing))
    totals: dict[Entity, float] = defaultdict(float)
    for entity, i, weight in signs:
        totals[entity] += weight * (1.0 if i > first - _FORESIGHT else 0.2)
    pointed = [c.reference for found in clues for c in found.speaker if c.odds > 1]
    signs += [(r.entity, r.mention.head, 0.3) for r in pointed]
    likeliest = sorted(totals, key=totals.__getitem__, reverse=True)[:_MOST_PEOPLE]
    people = list(dict.fromkeys([*(r.entity for r in pointed), *likeliest]))
    column = {entity: k for k, entity in enumerate(people, 1)}
    signs = [sign for sign in signs if sign[0] in column]
    weights = np.zeros((len(signs), len(people) + 1))
    for row, (entity, _, weight) in enumerate(signs):
        weights[row, column[entity]] = weight
    ago = np.subtract.outer([story.turns[t].start for t in turns], [i for _, i, _ in signs])
    presence = 1 / (1 + (np.where(ago > 0, ago, -1.5 * ago) / 200) ** 2) @ weights
    presence[:, 0] = 0.05
    presence = presence**0.8 + 1e-4
    return people, presence / presence.sum(axis=1, keepdims=True)


def _moves(story: Story, before: int, t: int) -> Moves:
    parse, first, second = story.parse, story.turns[before], story.turns[t]
    block, starts = parse.blocks[first.end - 1], parse.cached(block_starts)
    gap = second.start - first.end
    if block != parse.blocks[second.start]:
        gap = second.start - starts[block + 1]
    elif gap > 1 and starts[block + 1] - starts[block] < 2 * _LONG:  # else it has no paragraphs
        return _SAME_PARAGRAPH
    if story.is_report and second.tag is None:
        return _REPORT if gap < _SHORT else _AFTER_PAUSE
    moves = _REPLY if gap < 2 else _AFTER_BEAT if gap < _SHORT else _AFTER_PAUSE
    if gap < 2 and "?" in parse.words[first.end - 2 : first.end]:
        moves = _ANSWER
    if second.cue is not None and parse.lemmas[second.cue] in _CONTINUING:
        return moves._replace(go_on=moves.go_on * 4 + 0.1)
    return moves

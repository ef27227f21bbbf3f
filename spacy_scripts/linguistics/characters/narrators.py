"""Who says "I" outside quotation marks: the narrator, or the writer of a letter or a journal."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .story import Entity, Reference, Story
from .turns import NARRATION, block_starts

_DOCUMENTS = frozenset(
    """narrative statement journal diary letter story tale account confession testimony memoir
    memorandum log manuscript""".split()
)
_DIVISIONS = frozenset("chapter book part volume".split())
_SALUTATIONS = frozenset(["dear", "dearest"])
_CLOSINGS = frozenset("yours your sincerely affectionately faithfully regards love ever".split())
_HEADING, _SHORT_TEXT = 14, 3000
_LETTER = 40
"""The most paragraphs that a letter's signature may be from its salutation."""


class Inset(NamedTuple):
    """The tokens `start:end` are a letter or a narrative of their own."""

    start: int
    end: int
    writer: Entity
    reader: Entity | None = None


def settle_narrators(story: Story) -> None:
    """Give each "I" of the narration to its narrator, under the name that others use."""
    own = [r for r in story.references if r.voice == NARRATION and r.mention.kind == "i"]
    if not own:
        return
    taken = set()
    for inset in [*_narratives(story), *_letters(story)]:
        for reference in story.between(inset.start, inset.end):
            if reference.voice == NARRATION and reference.mention.kind == "i":
                reference.entity = inset.writer
                taken.add(reference)
            elif reference.voice == NARRATION and reference.mention.kind == "you" and inset.reader:
                reference.entity = inset.reader
    own = [reference for reference in own if reference not in taken]
    if own and len(story.parse) < _SHORT_TEXT and not (story.turns or story.narrator):
        # The resolver may have told two voices apart.
        [(main, _)] = Counter(reference.chain for reference in own).most_common(1)
        own = [r for r in own if r.chain == main]
    if own:
        narrator = story.narrator or _introduced(story, own) or _answering(story, set(own))
        narrator = narrator or Entity()
        narrator.is_person = narrator.is_narrator = True
        others: dict[int, Entity] = defaultdict(Entity)
        for reference in story.references:
            is_told = reference.voice == NARRATION and reference.entity is narrator
            if is_told and not reference.is_settled and reference.mention.kind != "i":
                other = reference.entity = others[reference.chain]  # A narrator is never "he".
                other.gender = other.gender or reference.gender
                other.is_person |= bool(other.gender)
        for reference in own:
            reference.entity = narrator


def signature(story: Story, start: int, end: int) -> Reference | None:
    """The name that ends these tokens, on a line of its own or after "Yours,"."""
    parse = story.parse
    for reference in story.between(max(start, end - 5), end)[-1:]:
        if reference.naming and reference.entity.is_person:
            first, last, _ = reference.naming
            if any(word[0].isalnum() for word in parse.words[last:end]):
                return None
            before = parse.lower[max(start, first - 7) : first]
            has_line = first - start > 10 and parse.blocks[first - 3] != parse.blocks[first]
            is_closed = not _CLOSINGS.isdisjoint(before) and not before[-1].isalnum()
            is_formal = "Yours" in parse.words[max(start, first - 7) : first]
            if has_line or (is_closed and (is_formal or "\n" in before[-1])):
                return reference
    return None


def _letters(story: Story) -> Iterator[Inset]:
    """A letter without quotation marks runs from "Dear Ada," to a signature."""
    parse, starts = story.parse, story.parse.cached(block_starts)
    for block, start in enumerate(starts[:-1]):
        opening = start + (parse.lower[start] == "my" and start + 1 < len(parse))
        if parse.lower[opening] not in _SALUTATIONS or story.voices[start] != NARRATION:
            continue
        readers = [r.entity for r in story.between(opening + 1, opening + 4) if r.naming]
        for end in starts[block + 1 : block + _LETTER]:
            signed = signature(story, start, end)
            if signed and signed.voice == NARRATION:
                yield Inset(start, end, signed.entity, readers[0] if readers else None)
                break


def _narratives(story: Story) -> Iterator[Inset]:
    """A heading such as "Dr. Grey's Journal" hands the telling to someone.

    If there was a narrator before, the next chapter goes back to them.
    """
    headings = list(_headings(story))
    first = next((start for start, writer in headings if writer), None)
    if first is None:
        return
    frame = sum(r.mention.kind == "i" and r.voice == NARRATION for r in story.between(0, first))
    writer = None
    for (start, named), (end, _) in pairwise([*headings, (len(story.parse), None)]):
        writer = named or (None if frame > 20 else writer)
        told = [r for r in story.between(start, end) if r.voice == NARRATION]
        own = sum(r.mention.kind == "i" for r in told)
        if writer and 3 * (sum(r.entity is writer for r in told if r.naming) - 1) < own:
            yield Inset(start, end, writer)


def _headings(story: Story) -> Iterator[tuple[int, Entity | None]]:
    """Where each chapter starts, and whose narrative it says it is."""
    parse = story.parse
    for start, end in pairwise(parse.cached(block_starts)):
        if not 0 < end - start <= _HEADING or story.voices[start] != NARRATION:
            continue
        lower = parse.lower[start:end]
        words = [word for word in parse.words[start:end] if word.lower() not in _DOCUMENTS]
        if all(len(word) < 5 or not word.islower() for word in words):
            named = [r.entity for r in story.between(start, end) if r.naming and r.entity.is_person]
            if named and not _DOCUMENTS.isdisjoint(lower):
                yield start, named[0]
            elif lower[0] in _DIVISIONS:
                yield start, None


def _introduced(story: Story, own: list[Reference]) -> Entity | None:
    """By "My name is Ada", "I am Ada" or "Call me Ada", unless the narrator goes on about Ada."""
    lower = story.parse.lower
    for reference in own:
        i = reference.mention.head
        if lower[i : i + 3] in (["my", "name", "is"], ["my", "name", "'s"]):
            i += 3
        elif lower[i : i + 2] in (["i", "am"], ["i", "'m"]):
            i += 2
        elif lower[max(i - 1, 0) : i + 1] in (["call", "me"], ["called", "me"]):
            i += 1
        else:
            continue
        named = story.at.get(i)
        if named and named.naming and named.entity.is_person and named.mention.start == i:
            entity = named.entity
            told = (r for r in story.references if r.naming and r.voice == NARRATION)
            return entity if sum(r.entity is entity for r in told) <= 1 + len(own) / 50 else None
    return None


def _answering(story: Story, own: set[Reference]) -> Entity | None:
    """Whoever is called by name where "I" am near, and is not told about."""
    calls: Counter[Entity] = Counter()
    told: Counter[Entity] = Counter()
    answers: Counter[Entity] = Counter()
    for reference in story.references:
        if reference.naming and reference.entity.is_person:
            is_greeted = story.parse.lower[reference.naming.start - 1] in _SALUTATIONS
            told[reference.entity] += reference.voice == NARRATION and not is_greeted
            if reference.is_vocative:
                turn = story.turns[reference.voice]
                calls[reference.entity] += 1
                near = story.between(turn.start - 15, turn.start)
                near += story.between(turn.pieces[0][1], turn.pieces[0][1] + 40)
                answers[reference.entity] += (
                    not own.isdisjoint(near) and story.tag(reference.voice) not in own
                )
    for entity, count in answers.most_common():
        if count and 2 * told[entity] < calls[entity] and 5 * count >= calls[entity]:
            return entity if count > 1 or len(story.turns) < 20 else None
    return None

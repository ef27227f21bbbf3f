"""Find quotations and who speaks them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .parse import Parse

SPEECH_VERBS = frozenset(
    """acknowledge add admit agree announce answer argue ask assert beg begin bellow call claim
    comment complain conclude confess continue cry declare demand describe echo ejaculate enquire
    exclaim explain gasp groan growl inquire insist interpose interrupt laugh moan murmur muse
    mutter note observe order plead proclaim promise protest pursue quoth recall rejoin remark
    repeat reply report respond resume retort return roar say scream shout shriek sigh snap sob
    stammer state suggest tell testify think tweet urge warn whisper wonder write yell""".split()
)

_PHRASAL = frozenset([("go", "on"), ("put", "in"), ("break", "in"), ("burst", "out")])

_DOUBLE = frozenset('"“”«»„')
_SINGLE = frozenset("'‘’`")
MARKS = _DOUBLE | _SINGLE
_STOPS = frozenset(".?!")
_PAUSES = frozenset(",;:—–-…") | _STOPS
_ELIDED = frozenset("em tis twas twere twill twould til cause n".split())
_NOMINAL = ("PROPN", "NOUN", "PRON")
_REACH = 16
"""How many tokens from a quotation its cue may stand."""


class Quote(NamedTuple):
    """The tokens `start:end`, marks included.

    `speaker` heads the speaker's mention and `cue` is the verb of speech. A turn in a
    dialogue may have a speaker and no cue; a title or a term in quotes has neither.
    """

    start: int
    end: int
    speaker: int | None
    cue: int | None


def find_quotes(parse: Parse) -> list[Quote]:
    """Quotations by their start, so an inner one follows the outer. Use `parse.cached`."""
    marks = [i for i, word in enumerate(parse.words) if not MARKS.isdisjoint(word)]
    ranges = sorted([*_double_quoted(parse, marks), *_single_quoted(parse, marks)])
    owner = [-1] * len(parse)
    quotes = []
    for start, end in ranges:
        if start and owner[start] >= 0:
            end = next((i for i in range(start, end) if owner[i] != owner[start]), end)
        quotes.append((start, end, owner[start]))
        owner[start:end] = [start] * (end - start)
    return _share_speakers(parse, [_attribute(parse, owner, *quote) for quote in quotes])


def find_turns(parse: Parse, quotes: list[Quote]) -> list[list[int]]:
    """Group the indices of the outermost utterances by who holds the floor."""
    turns: list[list[int]] = []
    outer_end = 0
    for n, quote in enumerate(quotes):
        if quote.start >= outer_end and is_utterance(parse, quote):
            if turns and same_turn(parse, quotes[turns[-1][-1]], quote):
                turns[-1].append(n)
            else:
                turns.append([n])
        outer_end = max(outer_end, quote.end)
    return turns


def is_utterance(parse: Parse, quote: Quote) -> bool:
    """Whether the quotation is something said, as opposed to a title or a term."""
    last = "".join(parse.words[max(quote.start, quote.end - 2) : quote.end + 1])
    first = _skip_back(parse, quote.start - 1)
    opens_clause = (
        first < 0 or parse.words[first][-1] in _PAUSES or _opens_block(parse, quote.start)
    )
    following = "".join(parse.words[quote.end : quote.end + 1])
    is_broken_off = quote.end - quote.start > 8 or (
        _opens_block(parse, quote.start) and quote.end - quote.start > 2 and not following.isalpha()
    )
    is_whole = is_broken_off or not _PAUSES.isdisjoint(last)
    return quote.cue is not None or (opens_clause and is_whole)


def _double_quoted(parse: Parse, marks: list[int]) -> Iterator[tuple[int, int]]:
    """A quotation that is left open ends with its paragraph, unless the next reopens it."""
    start = latest = None
    for i in marks:
        if _DOUBLE.isdisjoint(parse.words[i]) and parse.words[i] not in ("``", "''"):
            continue
        opens = _opens(parse, i)
        if start is not None and latest is not None:
            gap = parse.blocks[i] - parse.blocks[latest]
            if gap == 1 and opens is not False and _opens_block(parse, i):
                latest = i
                continue
            if not opens and gap <= 1:
                yield start, i + 1
                start = None
                continue
            yield start, _block_end(parse, latest, i)
            start = None
        if opens is not False:
            start = latest = i
    if start is not None and latest is not None:
        yield start, _block_end(parse, latest, len(parse))


def _single_quoted(parse: Parse, marks: list[int]) -> Iterator[tuple[int, int]]:
    """Apostrophes look the same, so only a pair of marks makes a quotation.

    Speech ends after punctuation. A mark after a letter, as in "th' horses", ends it only if
    no better one comes.
    """
    start = latest = fallback = None
    for i in marks:
        if parse.words[i] not in _SINGLE:
            continue
        opens = _opens(parse, i) and "".join(parse.words[i + 1 : i + 2]) not in _ELIDED
        if start is not None and latest is not None:
            gap = parse.blocks[i] - parse.blocks[latest]
            if (
                gap == 1
                and opens
                and _opens_block(parse, i)
                and (fallback is None or i - fallback > _REACH)
            ):
                latest, fallback = i, None
                continue
            if gap or (opens and (_starts_speech(parse, i) or not _starts_speech(parse, start))):
                if not gap and fallback is None and "".join(parse.words[i + 1 : i + 2]).islower():
                    continue  # "well, 'appen so"
                if fallback is not None:
                    yield start, fallback + 1
                start = fallback = None
        if start is None:
            start = latest = i if opens else None
        elif not _opens(parse, i):
            before, after = parse.lower[i - 1], "".join(parse.words[i + 1 : i + 2])
            elides = before.endswith("in") or (parse.tags[i] == "POS" and before.endswith("s"))
            is_term = not (elides or _starts_speech(parse, start))
            if is_term or before[-1] in _PAUSES | _DOUBLE or after[:1] in "—–-":
                yield start, i + 1
                start = fallback = None
            elif fallback is None and not elides and len(before) > 3:
                fallback = i
    if start is not None and fallback is not None:
        yield start, fallback + 1


def _opens(parse: Parse, i: int) -> bool | None:
    """Whether a mark opens or closes, or `None` if neither its shape nor spacing tells."""
    word = parse.words[i]
    if word in ("``", "`") or not {"“", "‘", "«", "„"}.isdisjoint(word):
        return True
    if not {"”", "’", "»"}.isdisjoint(word):
        return False
    if i == 0 or (word != "''" and len(word) > 1):
        return True if i == 0 else None
    free_before = parse.spaces[i - 1] or parse.words[i - 1].isspace() or parse.words[i - 1] in "(["
    free_after = parse.spaces[i] or i + 1 == len(parse) or parse.words[i + 1].isspace()
    return None if free_before == free_after else free_before


def _opens_block(parse: Parse, i: int) -> bool:
    before = _skip_back(parse, i - 1)
    return before < 0 or parse.blocks[before] != parse.blocks[i]


def _skip_back(parse: Parse, i: int) -> int:
    while i >= 0 and parse.words[i].isspace():
        i -= 1
    return i


def _block_end(parse: Parse, start: int, limit: int) -> int:
    block = parse.blocks[start]
    end = next((i for i in range(start, limit) if parse.blocks[i] != block), limit)
    return _skip_back(parse, end - 1) + 1


def _attribute(parse: Parse, owner: list[int], start: int, end: int, outer: int) -> Quote:
    """Look for a cue in the rest of the sentence: after the quotation, then before it."""
    last = parse.words[max(end - 2, 0)][-1]
    following = "".join(parse.words[end : end + 1])
    after = range(end, min(end + _REACH, len(parse)))
    before = range(start - 1, max(start - 1 - _REACH, -1), -1)
    if tag := _plain_tag(parse, owner, end, outer):
        return Quote(start, end, *tag)
    runs_on = last == "," or following == "," or (last in _PAUSES and following.islower())
    sides = [after, before] if runs_on or last in "?!—-" else [before]
    for side in sides if last in _PAUSES or runs_on else [before, after]:
        for i in side:
            if owner[i] != outer or parse.words[i] in _STOPS:
                break
            if parse.blocks[i] != parse.blocks[side.start - side.step] and not _announces(
                parse, start
            ):
                break
            tags_along = side is after and runs_on and i < end + 4 and _starts_speech(parse, start)
            if side is after and parse.lower[i] in ("and", "but") and i < end + 2:
                break
            if parse.lower[i] == "according" and i + 1 < len(parse):
                source = parse.child(i + 1, "pobj")
                if source is not None and owner[source] == outer:
                    return Quote(start, end, source, i)
            if parse.pos[i] == "VERB" and (_is_cue(parse, i) or tags_along):
                speaker = _speaker(parse, owner, i)
                if speaker is not None and _introduces(parse, i, start, end):
                    return Quote(start, end, speaker, i)
    return Quote(start, end, None, None)


def _is_cue(parse: Parse, i: int) -> bool:
    lemma = parse.lemmas[i]
    return lemma in SPEECH_VERBS or (lemma, *parse.lower[i + 1 : i + 2]) in _PHRASAL


def _plain_tag(parse: Parse, owner: list[int], end: int, outer: int) -> tuple[int, int] | None:
    """The speaker and the cue of "said Mr. Grey" after a quotation, which parsers often garble."""
    cue = end + (end < len(parse) and parse.words[end][0] in ",—–-")
    if cue + 1 >= len(parse) or owner[cue] != outer or not parse.words[cue].islower():
        return None
    if parse.lemmas[cue] not in SPEECH_VERBS or parse.tags[cue] == "VBG":
        return None
    head = cue + 1
    if parse.lower[head] in ("he", "she", "i"):
        return head, cue
    while head < len(parse) and owner[head] == outer and parse.words[head].istitle():
        head += 1
    is_name = head > cue + 1 and "".join(parse.lower[head : head + 1]) != "'s"
    is_office = (
        head < len(parse) and parse.deps[head - 1] == "compound" and parse.pos[head] == "NOUN"
    )
    return (head - 1, cue) if is_name and not is_office else None


def _announces(parse: Parse, start: int) -> bool:
    """Whether a colon or a comma leads up to the quotation."""
    before = _skip_back(parse, start - 1)
    return before >= 0 and parse.words[before][0] in ":,"


def _starts_speech(parse: Parse, start: int) -> bool:
    before = _skip_back(parse, start - 1)
    return _opens_block(parse, start) or not parse.words[before][-1].isalnum()


def _introduces(parse: Parse, cue: int, start: int, end: int) -> bool:
    """Tell `she called, "Tom!"` from `a song called "Tom"`."""
    if parse.lemmas[cue] in ("say", "tell") or _starts_speech(parse, start):
        return True
    return cue < start and any(
        parse.tags[i] in ("VBD", "VBZ", "VBP", "MD") for i in range(start, end)
    )


def _speaker(parse: Parse, owner: list[int], cue: int) -> int | None:
    """The cue's subject, which parsers often take for its object in "said Alice"."""
    verb = cue
    for _ in range(4):
        for child in reversed(parse.children[verb]):
            if parse.deps[child] == "nsubj" and owner[child] == owner[cue]:
                if parse.tags[child] in ("WP", "WDT") and parse.deps[verb] == "relcl":
                    return parse.heads[verb]
                return child
        if (
            verb == cue
            and parse.deps[cue] != "conj"
            and _skip_back(parse, cue - 1) >= 0
            and parse.tags[cue] != "VBG"
        ):
            inverted = (
                owner[_skip_back(parse, cue - 1)] != owner[cue] or parse.words[cue - 1] == ","
            )
            for i in range(cue + 1, min(cue + 6, len(parse))) if inverted else ():
                if parse.pos[i] in _NOMINAL and parse.deps[i] not in ("compound", "poss"):
                    return i if owner[i] == owner[cue] else None
        verb = parse.heads[verb]
    return None


def _share_speakers(parse: Parse, quotes: list[Quote]) -> list[Quote]:
    """A turn has one speaker, and in a dialogue two speakers alternate."""
    turns = find_turns(parse, quotes)
    for t, turn in enumerate(turns):
        speaker = next((quotes[n].speaker for n in turn if quotes[n].speaker is not None), None)
        if speaker is None and t > 1 and _adjacent(quotes, turns[t - 2 : t + 1]):
            speaker = quotes[turns[t - 2][-1]].speaker
        for n in turn:
            if quotes[n].speaker is None:
                quotes[n] = quotes[n]._replace(speaker=speaker)
            speaker = quotes[n].speaker
    return quotes


def same_turn(parse: Parse, first: Quote, second: Quote) -> bool:
    """Text that has lost its paragraphs still starts a turn where two marks meet."""
    if parse.blocks[first.end - 1] != parse.blocks[second.start]:
        return False
    if _skip_back(parse, second.start - 1) < first.end:
        return False
    between = parse.words[first.end : second.start]
    stops = sum(word in _STOPS for word in between)
    return stops <= 1 and (second.cue is None or first.cue is None or not stops)


def _adjacent(quotes: list[Quote], turns: list[list[int]]) -> bool:
    gaps = (quotes[b[0]].start - quotes[a[-1]].end for a, b in pairwise(turns))
    return all(gap <= 3 * _REACH for gap in gaps)

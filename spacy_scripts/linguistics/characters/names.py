"""Read names off the words of a text, whatever the parser made of them."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from ..coreference.lexicon import Lexicon
from ..coreference.words import PRONOUNS
from ..parse import Parse
from .words import ADDRESSES, ENDEARMENTS, GENDER_OF, NAME_TITLES, PARTICLES, SPELLINGS, SUFFIXES

_LONGEST = 8
_GLUED = re.compile(r'--|[—"“”!?,;]')
_NOMINAL = frozenset(["PROPN", "NOUN"])
_CLOSED = frozenset("PRON DET ADP CCONJ SCONJ PART PUNCT NUM SYM".split())


class Name(NamedTuple):
    """A name as it is compared: in lower case, with its title apart from its words."""

    title: str
    words: tuple[str, ...]

    @property
    def gender(self) -> str:
        """The bearer's pronoun, "he" or "she", if the title settles it."""
        return GENDER_OF.get(self.title, "")

    @property
    def head(self) -> str:
        """The surname, or the noun of "the March Wind" and "the Duke of York"."""
        words = self.words
        return words[words.index("of") - 1] if "of" in words else words[-1]


class Naming(NamedTuple):
    """The tokens `start:end` spell `name`."""

    start: int
    end: int
    name: Name


def find_names(parse: Parse, lexicon: Lexicon, labels: list[tuple[int, int]]) -> list[Naming]:
    """The speaker labels, and every run of words that the text capitalises as a name."""
    names, labelled = [], {i for label in labels for i in range(*label)}
    for start, end in labels:
        lower = parse.lower[start:end]
        names.append(Naming(start, end, read_name(lower) or Name("", tuple(lower))))
    known = {word for naming in names for word in naming.name.words if len(word) > 2}
    for start, end in _runs(
        parse, [i for i in _name_words(parse, lexicon, known) if i not in labelled]
    ):
        while start < end - 1 and parse.lower[start] in ENDEARMENTS and not _has_the(parse, start):
            start += 1
        start -= start > 0 and parse.words[start - 1] in ("aunt", "uncle")
        if parse.lower[end : end + 1] == ["-"] and parse.heads[end - 1] == end + 1:
            end += 2 * (parse.pos[end + 1] in _NOMINAL and not parse.spaces[end])  # "Tiger-moth"
        if name := read_name(parse.lower[start:end]):
            names.append(Naming(start, end, name))
    return names


def read_name(lower: list[str]) -> Name | None:
    """The name that these words spell, unless they only address someone."""
    words = [word.rstrip(".") for word in lower if word.strip("-.")]
    last = len(words) - 1 - (len(words) > 2 and words[-1] in SUFFIXES)
    titles = [k for k in range(last) if words[k] in NAME_TITLES or (last, words[k]) == (1, "m")]
    if titles and "of" not in words:
        spelt = [SPELLINGS.get(words[k], words[k]) for k in titles]
        title = next((title for title in spelt if title in GENDER_OF), spelt[-1])
        return Name(title, tuple(words[titles[-1] + 1 :]))
    if not words or (len(words) == 1 and (words[0] in ADDRESSES or len(words[0]) < 2)):
        return None
    return Name("", tuple(words))


def _name_words(parse: Parse, lexicon: Lexicon, known: Container[str]) -> list[int]:
    """A capital at the start of a sentence counts if the word has one elsewhere too."""
    words, lower, pos = parse.words, parse.lower, parse.pos
    capitals = [i for i, word in enumerate(words) if word[0].isupper()]
    inside = {
        i
        for i in capitals
        if i
        and not words[i].isupper()
        and (words[i - 1][-1].isalpha() or lower[i - 1] in (",", "mr.", "mrs.", "ms.", "dr."))
    }
    proper, common = Counter(lower[i] for i in inside), Counter(words)
    found = []
    for i in capitals:
        word = lower[i]
        if _GLUED.search(word):
            continue
        if (word.partition("'")[0] in PRONOUNS or is_clipped_i(parse, i)) and (
            words[i] != "US" or pos[i] == "PRON"
        ):
            continue
        is_name = proper[word] > common[word] and (pos[i] not in _CLOSED or proper[word] > 2)
        if i in inside:
            is_name = is_name or pos[i] in _NOMINAL
        else:
            is_cry = "".join(words[i + 1 : i + 2]) in "!," and not proper[word]  # "Aye, so it is"
            is_new = pos[i] == "PROPN" and common[word] <= 1 + proper[word]
            is_name = is_name or (is_new and (not is_cry or lexicon.rate(words[i])[0] > 0.7))
        if is_name or (word in known and pos[i] not in _CLOSED) or _is_title_before_name(parse, i):
            found.append(i)
    return found


def is_clipped_i(parse: Parse, i: int) -> bool:
    """Whether the tokenizer took the end of "said I." for an initial."""
    return parse.words[i] == "I." and i > 0 and parse.words[i - 1].islower()


def _is_title_before_name(parse: Parse, i: int) -> bool:
    following = "".join(parse.words[i + 1 : i + 2])
    return parse.lower[i].rstrip(".") in NAME_TITLES and following.istitle() and len(following) > 1


def _runs(parse: Parse, name_words: list[int]) -> Iterator[tuple[int, int]]:
    start = end = -1
    for i in name_words:
        if start >= 0 and i - start < _LONGEST and _joins(parse, start, end, i):
            end = i + 1
            continue
        if start >= 0:
            yield start, end
        start, end = i, i + 1
    if start >= 0:
        yield start, end


def _joins(parse: Parse, start: int, end: int, i: int) -> bool:
    """Whether the word `i` continues the name `start:end`."""
    last = parse.lower[end - 1].rstrip(".")
    if i == end:
        # In "she gave Ada Tom's hat" and "on Monday Ada left", two names meet.
        is_whole = parse.deps[end - 1] in ("dative", "pobj", "npadvmod") and last not in NAME_TITLES
        return not (is_whole and parse.deps[i] in ("nsubj", "poss", "compound"))
    if i != end + 1:
        return False
    between = parse.lower[end]
    if between == "of":  # "the Duke of York" and "the Bank of Spain", but not "Mr. Grey of Leeds"
        return _has_the(parse, start) or (end - start == 1 and last in NAME_TITLES)
    if between == ".":
        return len(last) == 1 or (last in SPELLINGS and len(last) < 5) or last in ("mr", "mrs")
    if between.isspace():
        return parse.blocks[i] == parse.blocks[start] and (
            last in NAME_TITLES or parse.heads[end - 1] == i
        )
    return between in PARTICLES or (between == "-" and not any(parse.spaces[end - 1 : i]))


def _has_the(parse: Parse, start: int) -> bool:
    return start > 0 and parse.lower[start - 1] == "the"

"""Words that a line's end broke in two."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from functools import cache

from .edits import Edit

# With a space in place of the line break, it is text that was copied from a PDF.
_BROKEN = re.compile(
    r"(?<!\w)(?P<head>\w++)(?P<hyphen>[-‐¬\xad])"
    r"(?P<gap>[ \t]*+(?:\r\n?|\n)[ \t]*+| )(?=(?P<tail>\w+))"
)
_WORD = re.compile(r"\w+(?:-\w+)?")
# As in "pre- and post-war".
_AFTER_SUSPENDED = frozenset({"and", "or", "nor", "to"})


def join_broken_words(text: str) -> Iterator[Edit]:
    """Join "ap-" and "proved" without the hyphen, but "well-" and "known" with it."""
    broken = list(_BROKEN.finditer(text))
    spellings = Counter(_WORD.findall(text.lower())) if broken else Counter()
    for found in broken:
        head, tail = found["head"], found["tail"]
        is_inline = found["gap"] == " "
        if found["hyphen"] in "¬\xad" or _is_one_word(head, tail, spellings, is_inline):
            yield found.start("hyphen"), found.end(), ""
        elif not is_inline:
            yield *found.span("gap"), " " if tail in _AFTER_SUSPENDED else ""


def _is_one_word(head: str, tail: str, spellings: Counter[str], is_inline: bool) -> bool:
    """The text's own spelling elsewhere decides, and then a dictionary."""
    if not (head + tail).isalpha() or (tail[0].isupper() and not (head + tail).isupper()):
        return False
    head, tail = head.lower(), tail.lower()
    solid, hyphenated = spellings[head + tail], spellings[f"{head}-{tail}"]
    if solid != hyphenated and not is_inline:
        return solid > hyphenated
    words = _dictionary()
    is_word = bool(solid) or any(word in words for word in _american(head + tail))
    if is_inline:
        return is_word and tail not in _AFTER_SUSPENDED and min(len(head), len(tail)) > 1
    is_compound = all(part in words or spellings[part] > 1 for part in (head, tail))
    return is_word or not (is_compound or tail in _AFTER_SUSPENDED)


def _american(word: str) -> tuple[str, ...]:
    """The word, and what it may be in the dictionary's spelling."""
    return word, word.replace("our", "or"), re.sub("is(?=e|ing|ation)", "iz", word)


@cache
def _dictionary() -> Container[str]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary

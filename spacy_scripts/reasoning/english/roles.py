"""Mark the roles in sentences, by giving their people the same two names.

"Mary sued Ann" and "She sued me" both become "John sued Tom". An encoder then reads who did
what to whom, and nothing of anyone's name or gender.
"""

import re
from collections.abc import Iterable

from ...linguistics.coreference.words import PRONOUNS
from .participants import is_name, pronoun_of

FIRST, SECOND = "John", "Tom"

OWNED = re.compile(
    r" (?!(?:an?|the|to|at|in|on|for|with|from|of|by|about|and|that|up|out|off|down|away|back\W*$"
    r"|his|her|some|again|because|so|when|if|how|what)\b)\w"
)
"""What follows "her" where it is a possessive."""

_ANYONE = r"(?i:the|an?) (?:man|woman|boy|girl|guy|person|lady)"
_MENTION = rf"{_ANYONE}|(?:(?:Mr|Mrs|Ms|Dr)\.? )?[A-Z][a-z]+(?: [A-Z][a-z]+)?|\w+"
_PATTERN = re.compile(rf"\b(?:{_MENTION})\b")
_POSSESSIVES = frozenset("my our your his their".split())
_SPEAKERS = frozenset("my our your".split())
_UNMARKED = frozenset("them em mine yours hers ours theirs".split())
_OBJECTS = frozenset("me us him her them".split())


class Roles:
    """The people of a story, in the order in which it names them.

    people: further mentions to treat as names, in lower case.
    """

    def __init__(self, story: Iterable[str], people: Iterable[str] = ()) -> None:
        self._people = sorted(people, key=len, reverse=True)
        given = "".join(f"(?i:{re.escape(mention)})|" for mention in self._people)
        self._pattern = re.compile(rf"\b(?:{given}{_MENTION})\b") if given else _PATTERN
        self.names: dict[str, str] = {}
        self.story = [self._mark(sentence, self.names) for sentence in story]

    def mark(self, sentence: str) -> str:
        """A sentence that follows the story, with the story's people under the same names."""
        return self._mark(sentence, dict(self.names))

    def _mark(self, sentence: str, names: dict[str, str]) -> str:
        named_here: list[str] = []

        def name(words: str, role: str) -> str:
            named_here.append(names.setdefault(words, role))
            return named_here[-1]

        def replace(found: re.Match[str]) -> str:
            words = found[0].lower()
            if words in _SPEAKERS and names and names.get(PRONOUNS[words]) != FIRST:
                return f"{name(PRONOUNS[words], SECOND)}'s"  # "she took my bag"
            if words in _POSSESSIVES or (words == "her" and OWNED.match(sentence, found.end())):
                return "his"
            if (family := PRONOUNS.get(words, "it")) != "it" and words not in _UNMARKED:
                if "sel" in words:
                    return "himself"
                role = _antecedent(names, family, named_here if words in _OBJECTS else [])
                return found[0] if family == "they" and role == SECOND else name(family, role)
            named = found[0].istitle() and is_name(words)
            if named or words in self._people or re.fullmatch(_ANYONE, words):
                return name(words, SECOND if names else FIRST)
            first, space, rest = found[0].partition(" ")
            return first + space + self._mark(rest, names) if rest else first

        return self._pattern.sub(replace, sentence)


def _antecedent(names: dict[str, str], family: str, excluded: list[str]) -> str:
    agree = (role for words, role in names.items() if pronoun_of(words) in (family, "they"))
    return next((role for role in agree if role not in excluded), SECOND if names else FIRST)

"""What is known of nouns and names before any text is read."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from .mentions import Mention

_PERSON = {"i": 1.0, "you": 1.0, "we": 1.0, "he": 1.0, "she": 1.0, "it": -1.0}
_FEMININE = {"he": -1.0, "she": 1.0}
_CERTAIN = 0.9


class Lexicon:
    """Nouns in lower case and names with a capital; entry 0 stands for any other word.

    traits: `(words, 2)`, from -1 to 1: a thing or a person, and masculine or feminine.
    vectors: `(n, width)`, unit vectors for the first `n` words.
    """

    def __init__(
        self, words: Sequence[str], traits: NDArray[np.float32], vectors: NDArray[np.float32]
    ) -> None:
        self.words, self.traits, self.vectors = words, traits, vectors
        self._entries = {word: entry for entry, word in enumerate(words)}
        self._person, self._feminine = traits.T.tolist()

    def rate(self, word: str) -> tuple[float, float]:
        """A noun's or a name's two traits, which are 0 for an unknown word."""
        entry = self._entries.get(word, 0)
        return self._person[entry], self._feminine[entry]

    def describe(self, mentions: Iterable[Mention]) -> None:
        """Set each mention's `entry`, `person` and `feminine`.

        A bare surname takes after the last person who was introduced with it.
        """
        bearers: dict[str, Mention] = {}
        for mention in mentions:
            if mention.name:
                self._describe_name(mention, bearers)
            elif mention.kind in ("noun", "other"):
                mention.entry = self._entries.get(mention.word, 0)
                mention.person = self._person[mention.entry]
                mention.feminine = self._feminine[mention.entry] * max(mention.person, 0.0)
            else:
                mention.person = _PERSON.get(mention.kind, 0.0)
            if mention.gender in _FEMININE:
                mention.person, mention.feminine = 1.0, _FEMININE[mention.gender]
            if mention.entry >= len(self.vectors):
                mention.entry = 0

    def _describe_name(self, mention: Mention, bearers: dict[str, Mention]) -> None:
        first = self._entries.get(mention.name[0].capitalize(), 0)
        mention.entry = self._entries.get(mention.word.capitalize(), 0)
        person = (self._person[first] + self._person[mention.entry]) / 2
        mention.person = max(person, 0.8) if mention.title else person
        if len(mention.name) > 1:
            mention.feminine = self._feminine[first] * (mention.person > 0)
            if not mention.gender and min(self._person[first], abs(mention.feminine)) > _CERTAIN:
                mention.gender = "she" if mention.feminine > 0 else "he"
            bearers[mention.word] = mention
        elif mention.gender:
            bearers.setdefault(mention.word, mention)
        elif bearer := bearers.get(mention.word):
            mention.person, mention.feminine = bearer.person, bearer.feminine
        elif not mention.title:
            mention.feminine = self._feminine[first] * (person > -0.5)

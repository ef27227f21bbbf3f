"""A parse that can be corrected."""

from collections.abc import Iterable

from ..parse import Parse
from ..quotes import find_quotes


class Draft(Parse):
    """A copy of a parse to edit. The original, which other steps read, stays as it is."""

    def __init__(self, parse: Parse) -> None:
        vars(self).update(vars(parse))
        self.lemmas, self.pos, self.tags = parse.lemmas[:], parse.pos[:], parse.tags[:]
        self.deps, self.heads, self.children = parse.deps[:], parse.heads[:], parse.children[:]
        self._results = {find_quotes: parse.cached(find_quotes)}

    def attach(self, word: int, head: int, dep: str) -> None:
        """Move `word` under `head`, which must not be below it. A root is its own head."""
        old = self.heads[word]
        if old != head:
            self.children[old] = [i for i in self.children[old] if i != word]
            if head != word:
                self.children[head] = sorted([*self.children[head], word])
        self.heads[word], self.deps[word] = head, dep

    def detach(self, words: Iterable[int]) -> None:
        """Make each of `words` a root, in time that is linear however many share a head."""
        loose = set(words)
        for head in {self.heads[word] for word in loose}:
            self.children[head] = [i for i in self.children[head] if i not in loose]
        for word in loose:
            self.heads[word], self.deps[word] = word, "ROOT"

    def retag(self, word: int, pos: str, tag: str, lemma: str | None = None) -> None:
        """Give `word` another part of speech."""
        self.pos[word], self.tags[word] = pos, tag
        self.lemmas[word] = lemma or self.lemmas[word]

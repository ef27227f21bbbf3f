"""The clauses of a text, and the one that a connective's words attach to."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from ..parse import Parse, subtree_edges
from .lexicon import Match

_NOT_CLAUSAL = frozenset({"aux", "auxpass", "amod", "compound"})
_SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
_NOT_WORDS = frozenset({"PUNCT", "SPACE"})
_NOT_ROOTS = _NOT_WORDS | {"INTJ", "CCONJ"}
_CLAUSAL = frozenset({"advcl", "conj"})

FINITE = frozenset({"VBD", "VBP", "VBZ", "MD"})

REACH = 5
"""How far a search goes up a tree or along siblings, which keeps time linear."""


class Shape(NamedTuple):
    """What a clause looks like. A part that it lacks is the empty string."""

    subject: str
    tense: str
    negated: bool
    marker: str


class Clauses:
    """The tokens that head clauses, and each sentence's root."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.first, self.last = parse.cached(subtree_edges)
        self.is_head = [
            dep not in _NOT_CLAUSAL
            if pos == "VERB" or pos == "AUX"
            else dep == "ROOT" and pos not in _NOT_ROOTS
            for pos, dep in zip(parse.pos, parse.deps, strict=True)
        ]
        for i in [i for i, dep in enumerate(parse.deps) if dep in _SUBJECTS]:
            head = parse.heads[i]
            if parse.deps[head] in _CLAUSAL or parse.tags[head] in FINITE:
                self.is_head[head] = True
        self.heads = [i for i, is_head in enumerate(self.is_head) if is_head]
        self.roots = [i for i in self.heads if parse.heads[i] == i]
        self._shapes: dict[int, Shape] = {}

    def before(self, i: int, count: int) -> list[int]:
        """The heads of the clauses nearest before token `i`, nearest first."""
        end = bisect_left(self.heads, i)
        return self.heads[max(end - count, 0) : end][::-1]

    def after(self, i: int, count: int) -> list[int]:
        """The heads of the clauses nearest after token `i` in its sentence."""
        start, sentences = bisect_right(self.heads, i), self.parse.sentences
        return [h for h in self.heads[start : start + count] if sentences[h] == sentences[i]]

    def roots_before(self, i: int, count: int) -> list[int]:
        """The roots of the sentences before token `i`'s, nearest first."""
        end = bisect_left(self.roots, self.parse.sentence_starts[self.parse.sentences[i]])
        return self.roots[max(end - count, 0) : end][::-1]

    def above(self, i: int) -> list[int]:
        """The nearest ancestors of token `i`, nearest first."""
        heads = self.parse.heads
        found: list[int] = []
        while heads[i] != i and len(found) < REACH:
            i = heads[i]
            found.append(i)
        return found

    def shape(self, head: int) -> Shape:
        """Describe the clause or phrase under `head`."""
        if head not in self._shapes:
            self._shapes[head] = self._describe(head)
        return self._shapes[head]

    def _describe(self, head: int) -> Shape:
        parse = self.parse
        subject = tense = marker = ""
        negated = False
        for child in parse.children[head]:
            dep = parse.deps[child]
            if dep in _SUBJECTS:
                subject = parse.lower[child]
            elif dep == "aux" or dep == "auxpass":
                perfect = parse.lemmas[child] == "have"
                tense = tense or ("perfect" if perfect else parse.tags[child])
            elif dep == "neg":
                negated = True
            elif dep == "mark" or parse.tags[child] == "WRB":
                marker = parse.lower[child]
        return Shape(subject, tense or parse.tags[head], negated, marker)


def is_word(parse: Parse, i: int) -> bool:
    """Whether the token is neither punctuation nor white space."""
    return parse.pos[i] not in _NOT_WORDS


def neighbour(parse: Parse, i: int, step: int) -> tuple[str, str]:
    """The word and tag at `i`, or a step on if that is white space; "" past the sentence."""
    origin = min(i - step, len(parse.lower) - 1)
    if 0 <= i < len(parse.lower) and parse.pos[i] == "SPACE":
        i += step
    if 0 <= i < len(parse.lower) and parse.sentences[i] == parse.sentences[origin]:
        return parse.lower[i], parse.tags[i]
    return "", ""


def top_word(parse: Parse, match: Match) -> int:
    """The last of the connective's words whose head is not one of them."""
    for i in range(match.end - 1, match.start, -1):
        if not match.start <= parse.heads[i] < match.end and not parse.lower[i].isspace():
            return i
    return match.start


def attachment(clauses: Clauses, match: Match) -> int | None:
    """The head of what the connective introduces or modifies, according to the parse."""
    parse = clauses.parse
    top = top_word(parse, match)
    if match.connective.syntax != "adverbial":
        for word in (match.end - 1, top):
            for child in parse.children[word][:REACH]:
                if child >= match.end and (
                    parse.deps[child] in ("pcomp", "pobj") or clauses.is_head[child]
                ):
                    return child
    head = parse.heads[top]
    if head < top and parse.deps[top] == "cc":
        siblings = parse.children[head]
        start = bisect_right(siblings, match.end - 1)
        for sibling in siblings[start : start + REACH]:
            if parse.deps[sibling] == "conj":
                return sibling
        return next(iter(clauses.after(match.end - 1, 1)), None)
    return None if head in match.tokens else head

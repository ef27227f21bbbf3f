"""The words of the noun phrase around a head."""

from ..annotations.records import Phrase
from .parse import Parse, top_down

_NO_WORD = frozenset({"PUNCT", "SPACE"})
_LEADS_ON = _NO_WORD | {"ADP", "CCONJ", "DET", "PART", "SCONJ"}
_ASIDES = frozenset({"(", "[", "--", "—", "–", ";", ":"})
_QUOTES = frozenset('"“”')
_CLAUSAL = frozenset(
    "acl advcl aux auxpass ccomp csubj dep intj mark nsubj nsubjpass parataxis pcomp relcl "
    "xcomp".split()
)


def noun_phrase(parse: Parse, head: int) -> Phrase:
    """The phrase of `head`: "the night nurse" in "the night nurse who found it".

    It stops before a clause of its own, an aside or a blank line, and has a word at each
    edge.
    """
    starts, ends = parse.cached(_phrase_edges)
    return Phrase(starts[head], ends[head], head)


def close_quotes(parse: Parse, phrase: Phrase) -> Phrase:
    """Take in the mark at a phrase's edge whose partner is inside: `a "lonely crane"`."""
    start, end, head = phrase
    words = parse.words
    if end - start > 2 and sum(word in _QUOTES for word in words[start:end]) % 2:
        if end < len(words) and words[end] in _QUOTES and not parse.spaces[end - 1]:
            return Phrase(start, end + 1, head)
        if start and words[start - 1] in _QUOTES:
            return Phrase(start - 1, end, head)
    return phrase


def shorten(parse: Parse, phrase: Phrase, max_length: int) -> Phrase:
    """At most `max_length` tokens of a phrase, its head among them. The end goes first."""
    start, end, head = phrase
    if end - start <= max_length:
        return phrase
    start = max(start, head + 1 - max_length)
    end = start + max_length
    while start < head and parse.pos[start] in _NO_WORD:
        start += 1
    while end - 1 > head and parse.pos[end - 1] in _LEADS_ON:
        end -= 1
    return Phrase(start, end, head)


def _phrase_edges(parse: Parse) -> tuple[list[int], list[int]]:
    """The start and the end of each token's phrase."""
    children, deps, pos, blocks = parse.children, parse.deps, parse.pos, parse.blocks
    starts = list(range(len(parse)))
    ends = list(range(1, len(parse) + 1))
    # A phrase that stopped early also stops every phrase that it is part of.
    cut_left: set[int] = set()
    cut_right: set[int] = set()
    for head in [i for i in reversed(parse.cached(top_down)) if children[i]]:
        for child in reversed(children[head]):
            if child > head or pos[child] in _NO_WORD:
                continue
            if blocks[child] != blocks[head] or deps[child] in _CLAUSAL or deps[child] == "cc":
                cut_left.add(head)
                break
            starts[head] = starts[child]
            if child in cut_left:
                cut_left.add(head)
                break
        for child in children[head]:
            if child < head:
                continue
            if blocks[child] != blocks[head] or _stands_apart(parse, child, starts[child]):
                cut_right.add(head)
                break
            if pos[child] not in _NO_WORD and deps[child] not in ("cc", "case"):
                ends[head] = ends[child]
            if child in cut_right:
                cut_right.add(head)
                break
    return starts, ends


def _stands_apart(parse: Parse, child: int, start: int) -> bool:
    """Whether a dependent after its head, beginning at `start`, is outside the head's phrase."""
    dep, head = parse.deps[child], parse.heads[child]
    if head < parse.heads[head] < child:  # the phrase would swallow its own verb
        return True
    if dep == "punct":
        return parse.lower[child] in _ASIDES
    if parse.lower[start - 1] in ("(", "["):
        return True
    if dep == "conj":
        return parse.pos[child] in ("VERB", "AUX")
    if dep in _CLAUSAL:
        return parse.pos[child] != "SPACE"
    if dep == "prep" and parse.child(child, "pobj", "prep") is None:
        return True
    if dep == "appos" and parse.tags[child] == "PRP":
        return True
    if dep == "cc" or parse.lower[start - 1] != ",":
        return False
    # The parser often takes the second name of a list for an apposition.
    listed = parse.pos[child] == parse.pos[head] == "PROPN"
    is_year = parse.words[child].isdecimal() and len(parse.words[child]) == 4
    return not is_year and not (listed and parse.child(child, "conj") is not None)

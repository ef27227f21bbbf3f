"""Find the noun phrases that may refer to something."""

from bisect import bisect_left
from dataclasses import dataclass
from heapq import merge

from ..parse import Parse, conjuncts, subtree_edges
from .words import GENDERS, HONORIFICS, PRONOUNS, RELATIVE_TAGS, TITLES

_NOMINAL = frozenset(["NOUN", "PROPN", "PRON"])
_MAY_HEAD = _NOMINAL | {"NUM", "ADJ", "DET", "X"}
_ARGUMENTS = frozenset(["nsubj", "nsubjpass", "dobj", "pobj", "dative"])
_MODIFIERS = frozenset(["compound", "nmod", "amod"])
_PREMODIFIERS = _MODIFIERS | {"det", "predet", "poss", "nummod", "quantmod"}
_LONGEST_NAME = 6


@dataclass(slots=True)
class Mention:
    """The tokens `start:end`, headed by `head`.

    kind: "name", "noun", "coordination", "other" ("this", "three"), or a personal pronoun
        in its subject form: "i", "we", "you", "he", "she", "it", "they".
    word: the head's lemma, or for a pronoun its kind.
    gender: "he", "she" or "it" if the words settle it.
    name: the words of a name without its titles, of which `title` is the last.
    entry, person, feminine: what `Lexicon.describe` knows of it.
    """

    start: int
    end: int
    head: int
    kind: str
    word: str
    plural: bool = False
    gender: str = ""
    name: tuple[str, ...] = ()
    title: str = ""
    entry: int = 0
    person: float = 0.0
    feminine: float = 0.0

    @property
    def honorific(self) -> str:
        """The title, if it tells the bearer from others of the same surname."""
        return HONORIFICS.get(self.title, "")


def find_mentions(parse: Parse) -> list[Mention]:
    """Mentions in the order of their heads; a coordination follows its last conjunct."""
    first, _ = parse.cached(subtree_edges)
    pos, deps = parse.pos, parse.deps
    found: dict[int, Mention] = {}
    for i in [i for i, label in enumerate(pos) if label in _MAY_HEAD]:
        if pos[i] == "PRON" and (kind := PRONOUNS.get(parse.lower[i])):
            gender = kind if kind in ("he", "she", "it") else ""
            found[i] = Mention(i, i + 1, i, kind, kind, kind in ("we", "they"), gender)
        elif _heads_phrase(parse, i):
            found[i] = _noun_phrase(parse, i, first)

    groups = {}
    for i in {parse.heads[i] for i in found if deps[i] == "conj"}:
        if i in found and deps[i] != "conj":
            last = max(member for member in conjuncts(parse, i) if member in found)
            if last > i and parse.blocks[i] == parse.blocks[last]:
                opener = found.get(parse.heads[i], found[i]) if _is_listed(parse, i) else found[i]
                word = f"{opener.word} & {found[last].word}"
                end = max(opener.end, found[last].end)
                groups[last] = Mention(opener.start, end, opener.head, "coordination", word, True)
    mentions = []
    for i, mention in found.items():
        mentions.append(mention)
        if i in groups:
            mentions.append(groups[i])
    return mentions


def add_proposals(parse: Parse, mentions: list[Mention]) -> list[Mention]:
    """Add the words that the rules pass over, and that a ranker may yet find to be mentions.

    They are "here", "there", and a modifier that heads a phrase elsewhere, as "Paris" does in
    "the Paris Opera". Their kind is "proposal".
    """
    heads = {mention.head for mention in mentions}
    words = {mention.word for mention in mentions if mention.kind in ("name", "noun")}
    first, _ = parse.cached(subtree_edges)
    proposals = [
        Mention(max(first[i], i - _LONGEST_NAME), i + 1, i, "proposal", parse.lower[i])
        for i, dep in enumerate(parse.deps)
        if i not in heads
        and (
            (dep == "compound" and parse.lower[i] in words and not _is_title(parse, i))
            or (dep == "advmod" and parse.lower[i] in ("here", "there"))
        )
    ]
    return list(merge(mentions, proposals, key=_position))


def _position(mention: Mention) -> int:
    return mention.end - 1 if mention.kind == "coordination" else mention.head


def _is_listed(parse: Parse, i: int) -> bool:
    """Parsers often take the second name of "Emma, Raj and Lou" for an apposition."""
    host = parse.heads[i]
    return parse.deps[i] == "appos" and host < i and parse.pos[host] == parse.pos[i] == "PROPN"


def _heads_phrase(parse: Parse, i: int) -> bool:
    pos, dep = parse.pos[i], parse.deps[i]
    if parse.tags[i] in RELATIVE_TAGS or parse.words[i].isspace():
        return False
    if dep in _MODIFIERS:  # "Boeing" in "a Boeing factory" refers; "steel" would not.
        return pos == "PROPN" and parse.pos[parse.heads[i]] == "NOUN" and not _is_title(parse, i)
    return dep in _ARGUMENTS or (pos in _NOMINAL and dep not in ("det", "predet", "case"))


def _is_title(parse: Parse, i: int) -> bool:
    return parse.lower[i].rstrip(".") in TITLES


def _noun_phrase(parse: Parse, head: int, first: list[int]) -> Mention:
    """A head with what precedes it and any "of" phrase: "the old king of France"."""
    start, end = head, head + 1
    determined = False
    for child in parse.children[head]:
        dep = parse.deps[child]
        if child < head and dep in _PREMODIFIERS:
            start = min(start, first[child])
            determined = determined or dep in ("det", "poss")
        elif child == head + 1 and parse.lower[child] == "of":
            inner = parse.child(child, "pobj")
            if inner is not None and inner > head and parse.blocks[inner] == parse.blocks[head]:
                end = inner + 1
    if parse.blocks[start] != parse.blocks[head]:
        start = bisect_left(parse.blocks, parse.blocks[head], start, head)
    while start < head and parse.pos[start] in ("SPACE", "PUNCT"):
        start += 1

    pos, plural = parse.pos[head], parse.tags[head] in ("NNS", "NNPS")
    if pos == "PROPN" or (not determined and _is_capitalised(parse, head)):
        mention = _name(parse, start, end, head)
        mention.plural = plural and (determined or pos == "NOUN")
        return mention
    lemma = parse.lemmas[head]
    if pos == "NOUN":
        return Mention(
            start, end, head, "noun", lemma, plural, "" if plural else GENDERS.get(lemma, "")
        )
    return Mention(start, end, head, "other", lemma, lemma in ("these", "those", "both"))


def _is_capitalised(parse: Parse, i: int) -> bool:
    """Whether a singular noun has a capital that the start of a sentence does not explain."""
    return (
        parse.tags[i] == "NN"
        and parse.words[i].istitle()
        and i > 0
        and parse.words[i - 1].islower()
    )


def _name(parse: Parse, start: int, end: int, head: int) -> Mention:
    word = parse.lower[head].rstrip(".")
    words, title = [word], ""
    for i in range(head - 1, max(start, head - _LONGEST_NAME) - 1, -1):
        if _is_title(parse, i):
            title = parse.lower[i].rstrip(".")
            break
        if parse.words[i] in ("-", "."):
            continue
        if parse.deps[i] not in _MODIFIERS or not parse.words[i][0].isupper():
            break
        words.insert(0, parse.lower[i].rstrip("."))
    if word in TITLES and not (title in HONORIFICS or len(words) > 1):
        return Mention(start, end, head, "noun", word, gender=GENDERS.get(word, ""))
    if end > head + 1 and parse.pos[end - 1] == "PROPN":
        words.append(parse.lower[end - 1].rstrip("."))
    return Mention(
        start, end, head, "name", word, False, GENDERS.get(title, ""), tuple(words), title
    )

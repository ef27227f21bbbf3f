"""From the head of a participant to its words and its entity chains."""

from collections.abc import Sequence

from ...annotations.records import ArgumentRecord, EntityRecord, Phrase
from ..parse import Parse
from ..phrases import close_quotes, noun_phrase, shorten


class ArgumentBuilder:
    """Builds one Doc's arguments, each once however many events share it."""

    def __init__(self, parse: Parse, entities: Sequence[EntityRecord], max_length: int) -> None:
        self._parse = parse
        self._max_length = max_length
        self._built: dict[int, tuple[Phrase, int | None, tuple[int, ...]]] = {}
        self._mentions: dict[int, list[tuple[int, int]]] = {}  # head -> (end, entity)
        for entity, (mentions, _) in enumerate(entities):
            for _, end, head in mentions:
                self._mentions.setdefault(head, []).append((end, entity))

    def phrase(self, head: int) -> Phrase:
        """The words around `head`, within the length limit."""
        return self._trim(noun_phrase(self._parse, head))

    def argument(self, role: str, head: int) -> ArgumentRecord:
        """The argument that `head` heads."""
        if head not in self._built:
            whole = noun_phrase(self._parse, head)
            self._built[head] = (self._trim(whole), *self._entities(whole))
        return ArgumentRecord(role, *self._built[head])

    def _trim(self, phrase: Phrase) -> Phrase:
        return shorten(self._parse, close_quotes(self._parse, phrase), self._max_length)

    def _entities(self, phrase: Phrase) -> tuple[int | None, tuple[int, ...]]:
        """The chain of the whole phrase, and those of its conjuncts."""
        candidates = self._mentions.get(phrase.head, ())
        later = self._later_conjuncts(phrase)
        if not later:
            return (min(candidates)[1] if candidates else None), ()
        # A coordination and its first conjunct share a head: only the former reaches the second.
        whole = [entity for end, entity in candidates if end > later[0]]
        members = [entity for end, entity in candidates if end <= later[0]][:1]
        members += [min(self._mentions[i])[1] for i in later if i in self._mentions]
        return (whole[0] if whole else None), tuple(dict.fromkeys(members))

    def _later_conjuncts(self, phrase: Phrase) -> list[int]:
        """The heads of the phrase's other members, some of which a list has as appositions."""
        parse = self._parse
        found = [phrase.head]
        for head in found:
            for child in parse.children[head]:
                if head < child < phrase.end and (
                    parse.deps[child] == "conj" or _continues_list(parse, child)
                ):
                    found.append(child)
        return sorted(found[1:])


def _continues_list(parse: Parse, word: int) -> bool:
    return parse.deps[word] == "appos" and parse.child(word, "conj") is not None

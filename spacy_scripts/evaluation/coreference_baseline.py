"""Coreference by two rules, to measure the trained resolver against."""

from collections import defaultdict

from ..annotations.records import EntityRecord
from ..linguistics.coreference.mentions import Mention, find_mentions
from ..linguistics.coreference.naming import name_entities
from ..linguistics.parse import Parse
from ..pipeline.entity_chains import bundled_lexicon

_THIRD_PERSON = ("he", "she", "it", "they")


def match_and_recency(parse: Parse) -> list[EntityRecord]:
    """Link a third-person pronoun to the nearest mention that agrees, the rest by their word.

    Mentions and genders are the resolver's own. A noun needs "the" or the like to link back.
    """
    mentions = find_mentions(parse)
    bundled_lexicon().describe(mentions)
    by_pronoun: dict[str, int] = {}
    by_word: dict[tuple[str, str, bool], int] = {}
    chains: dict[int, list[Mention]] = defaultdict(list)
    for i, mention in enumerate(mentions):
        word = (mention.word, mention.title, mention.plural)
        if mention.kind in _THIRD_PERSON:
            chain = by_pronoun.get(mention.kind, i)
        elif mention.kind in ("noun", "other") and not _is_definite(parse, mention):
            chain = by_word[word] = i
        else:
            chain = by_word.setdefault(word, i)
        chains[chain].append(mention)
        by_pronoun[_pronoun(mention)] = chain
    return name_entities(chains.values())


def _is_definite(parse: Parse, mention: Mention) -> bool:
    first = mention.start
    return first < mention.head and (parse.lemmas[first] == "the" or parse.tags[first] == "PRP$")


def _pronoun(mention: Mention) -> str:
    if mention.kind in ("i", "you", "we"):
        return mention.kind
    if mention.plural:
        return "they"
    return "it" if mention.person <= 0 else "she" if mention.feminine > 0 else "he"

"""Turn chains of mentions into entities, each with the mention that names it best."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ...annotations.records import EntityRecord, Phrase
from .mentions import Mention
from .words import FORMS_OF_ADDRESS

_SPECIFICITY = {"name": 4, "coordination": 3, "noun": 2, "other": 1}
_FULL_NAME = 3
_STRAY = 0.02


def name_entities(chains: Iterable[Sequence[Mention]]) -> list[EntityRecord]:
    """An entity for each chain, in the order of their first mentions."""
    entities = []
    for chain in chains:
        main = 0
        if len(chain) > 1:
            chain = sorted(chain, key=lambda mention: (mention.start, mention.end))
            # In a novel, one wrong link to "Mrs. Ned Grey" must not rename Ned.
            titles = Counter(mention.title for mention in chain if mention.name)
            stray = {title for title, n in titles.items() if title and n < _STRAY * titles.total()}
            ranks = [(mention.title not in stray, *_specificity(mention)) for mention in chain]
            main = ranks.index(max(ranks))
        entities.append(EntityRecord([Phrase(m.start, m.end, m.head) for m in chain], main))
    return sorted(entities, key=lambda entity: entity.mentions[0])


def _specificity(mention: Mention) -> tuple[int, int, bool]:
    """Names beat descriptions, which beat pronouns; "Ada Grey" > "Mrs. Grey" > "Grey"."""
    return (
        -1 if mention.word in FORMS_OF_ADDRESS else _SPECIFICITY.get(mention.kind, 0),
        min(len(mention.name), _FULL_NAME),
        bool(mention.title) and len(mention.name) == 1,
    )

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
    ordered = (sorted(chain, key=lambda mention: (mention.start, mention.end)) for chain in chains)
    return sorted(map(name_entity, ordered), key=lambda entity: entity.mentions[0])


def name_entity(chain: Sequence[Mention], main: int | None = None) -> EntityRecord:
    """The entity of some mentions in text order. Unless given, `main` is the most specific."""
    if main is None and len(chain) > 1:
        # In a novel, one wrong link to "Mrs. Ned Grey" must not rename Ned.
        titles = Counter(mention.title for mention in chain if mention.name)
        stray = {title for title, n in titles.items() if title and n < _STRAY * titles.total()}
        uses = Counter(mention.word for mention in chain if mention.kind == "noun")
        ranks = [(m.title not in stray, *_specificity(m), uses[m.word]) for m in chain]
        main = ranks.index(max(ranks))
    return EntityRecord([Phrase(m.start, m.end, m.head) for m in chain], main or 0)


def _specificity(mention: Mention) -> tuple[int, int, bool]:
    """Names beat descriptions, which beat pronouns; "Ada Grey" > "Mrs. Grey" > "Grey"."""
    return (
        -1 if mention.word in FORMS_OF_ADDRESS else _SPECIFICITY.get(mention.kind, 0),
        min(len(mention.name), _FULL_NAME),
        bool(mention.title) and len(mention.name) == 1,
    )

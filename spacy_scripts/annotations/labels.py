"""The closed sets of labels, and how PDTB senses map to event relations."""

from enum import StrEnum
from typing import NoReturn

from ..errors import ScriptsError


class Modality(StrEnum):
    """Whether the text states that an event happened."""

    ASSERTED = "asserted"
    HYPOTHETICAL = "hypothetical"
    QUESTIONED = "questioned"
    REPORTED = "reported"
    GENERIC = "generic"


class Relation(StrEnum):
    """The 11 relations between events of Lee and Goldwasser (2019)."""

    NEXT = "next"
    COREF_NEXT = "coref_next"
    CONTRAST = "contrast"
    REASON = "reason"
    RESULT = "result"
    CONDITION = "condition"
    RESTATEMENT = "restatement"
    CONJUNCTION = "conjunction"
    INSTANTIATION = "instantiation"
    SYNCHRONY = "synchrony"
    ASYNCHRONOUS = "asynchronous"

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise ScriptsError(f"Unknown relation {value!r}. Use one of: {', '.join(cls)}.")


RELATIONS = tuple(Relation)
DISCOURSE_RELATIONS = RELATIONS[2:]

WINDOW = 5
"""How many events ahead `next` and `coref_next` reach."""

# Sense -> (relation, whether Arg2 is its head). The longest matching prefix decides.
_SENSES = {
    "comparison.concession": (Relation.CONTRAST, False),
    "comparison.contrast": (Relation.CONTRAST, False),
    "contingency.cause.reason": (Relation.REASON, False),
    "contingency.cause.result": (Relation.RESULT, False),
    "contingency.condition": (Relation.CONDITION, False),
    "contingency.condition.arg1-as-cond": (Relation.CONDITION, True),
    "expansion.conjunction": (Relation.CONJUNCTION, False),
    "expansion.equivalence": (Relation.RESTATEMENT, False),
    "expansion.instantiation": (Relation.INSTANTIATION, False),
    "expansion.instantiation.arg1-as-instance": (Relation.INSTANTIATION, True),
    "expansion.level-of-detail": (Relation.RESTATEMENT, False),
    "expansion.level-of-detail.arg1-as-detail": (Relation.RESTATEMENT, True),
    "expansion.restatement": (Relation.RESTATEMENT, False),
    "temporal.asynchronous": (Relation.ASYNCHRONOUS, False),
    "temporal.asynchronous.succession": (Relation.ASYNCHRONOUS, True),
    "temporal.synchronous": (Relation.SYNCHRONY, False),
    "temporal.synchrony": (Relation.SYNCHRONY, False),
}


def relation_of_sense(sense: str) -> tuple[Relation, bool] | None:
    """The relation for a PDTB sense and whether Arg2 is its head, if there is one."""
    levels = [level.partition("+")[0] for level in sense.lower().split(".")]
    return _SENSES.get(".".join(levels[:3])) or _SENSES.get(".".join(levels[:2]))

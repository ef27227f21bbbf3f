"""Closed worlds of candidate events, as in appendix D of Lee and Goldwasser (2019)."""

from collections.abc import Iterable
from itertools import product

from ..annotations.records import EventTuple
from ..errors import ScriptsError


def small_world(predicates: Iterable[str], entities: Iterable[str | None]) -> list[EventTuple]:
    """Every predicate with every subject and object. List `None` to allow no argument."""
    if isinstance(predicates, str) or isinstance(entities, str):
        raise ScriptsError('Give two lists, as in small_world(["shoot", "die"], ["jim", None]).')
    arguments = list(dict.fromkeys(entities))
    return list(product(dict.fromkeys(predicates), arguments, arguments))
